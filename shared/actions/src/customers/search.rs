//! Finding and listing customers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::{Cursor, that_fit};
use slotkeeper_engine::customer::search::{self, CustomerFilter, CustomerMatches, Everyone, MAX_SEARCH_BYTES, Place};
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::limits::MAX_QUERY;
use slotkeeper_rules::customer::search::Search;
use slotkeeper_store::{Access, Shelf};

use super::view::CustomerView;
use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};

/// The most that one page of the list of everyone takes.
const MAX_PAGE_BYTES: usize = 512 * 1024;

/// Find customers by part of a name, a number or its last four digits, or an id. With no query, list everyone.
#[derive(Deserialize, JsonSchema)]
pub struct SearchCustomers {
    #[schemars(length(max = MAX_QUERY))]
    query: Option<String>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct CustomerList {
    total: usize,
    customers: Personal<Vec<CustomerView>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

impl StaffAction for SearchCustomers {
    const COMMAND: CommandLine =
        CommandLine::Derived(HelpGroup::Customers, &[Usage::Positional(&["query"]), Usage::Words("query")]);
    const EXAMPLE: &str = r#"{"query": "carla"}"#;
}

impl Operation for SearchCustomers {
    const NAME: &str = "customers";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access = shelves::SEARCH_CUSTOMERS.lists(&[Shelf::CustomersByPhone]).gets(&[Shelf::Texted]);
    type Output = CustomerList;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CustomerList, Failure> {
        match &self.query {
            Some(query) => matching(context, query, self.cursor).await,
            None => everyone(context, self.cursor).await,
        }
    }
}

async fn matching(context: &CallContext<'_>, query: &str, cursor: Option<Cursor>) -> Result<CustomerList, Failure> {
    let given: usize = cursor.map(|cursor| cursor.read(SearchCustomers::NAME)).transpose()?.unwrap_or_default();
    let filter = CustomerFilter { search: Some(Search::parse(query, context.business.country)?), ..Default::default() };
    let CustomerMatches { total, mut batch } = search::find(context, &filter, given.min(u32::MAX as usize)).await?;
    search::note_opt_outs(context, &mut batch).await?;
    let shown = that_fit(batch.into_iter().map(|it| CustomerView::of(it, &context.business.zone)), MAX_SEARCH_BYTES);
    let next = Some(given.saturating_add(shown.len())).filter(|next| !shown.is_empty() && *next < total);
    let cursor = next.map(|next| Cursor::new(SearchCustomers::NAME, &next)).transpose()?;
    Ok(CustomerList { total, customers: Personal::once(shown), cursor })
}

async fn everyone(context: &CallContext<'_>, cursor: Option<Cursor>) -> Result<CustomerList, Failure> {
    let earlier: Option<(usize, Place)> = cursor.map(|cursor| cursor.read(SearchCustomers::NAME)).transpose()?;
    let (earlier_total, from) = earlier.unzip();
    let Everyone { total, page, is_last } = search::everyone(context, from).await?;
    let total = total.or(earlier_total).unwrap_or_default();
    let (mut page, places): (Vec<_>, Vec<_>) = page.into_iter().unzip();
    search::note_opt_outs(context, &mut page).await?;
    let shown = that_fit(page.into_iter().map(|it| CustomerView::of(it, &context.business.zone)), MAX_PAGE_BYTES);
    let next = places[..shown.len()].last().filter(|_| !is_last || shown.len() < places.len());
    let cursor = next.map(|place| Cursor::new(SearchCustomers::NAME, &(total, place))).transpose()?;
    Ok(CustomerList { total, customers: Personal::once(shown), cursor })
}
