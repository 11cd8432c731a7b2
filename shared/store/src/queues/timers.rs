//! When each business next has news to send.

use aws_sdk_dynamodb::types::AttributeValue;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::time::Instant;

use crate::db::item::{FORMAT, Item, past, sortable};
use crate::db::store::Range;
use crate::{Fault, Store, Verb};

/// Like the registry, it belongs to no business. One query then tells that an idle deployment has nothing to do.
pub(crate) const DUE: &str = "#due";

/// A promise to look at a business. It stands until that has been done, so a crash loses nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Due {
    pub business: BusinessId,
    /// The runs that have been started for it and have not ended well.
    #[serde(default)]
    pub attempts: u32,
    /// The invocation that made it.
    #[serde(default)]
    by: String,
    key: String,
}

impl Due {
    /// It takes the place of any other for the same business and time.
    pub fn new(business: BusinessId, at: Instant, attempts: u32, by: &str) -> Self {
        Self { key: format!("{}#{business}", sortable(at)), business, attempts, by: by.into() }
    }
}

impl Store {
    pub async fn promise(&self, due: &Due) -> Result<(), Fault> {
        self.assert_allowed(Verb::Put, DUE);
        let item = Item {
            pk: DUE.into(),
            sk: due.key.clone(),
            format: FORMAT,
            data: serde_json::to_string(due)?,
            ..Item::default()
        };
        self.client
            .put_item()
            .table_name(&self.tables.scratch)
            .set_item(Some(serde_dynamo::to_item(item)?))
            .send()
            .await?;
        Ok(())
    }

    pub async fn due(&self, now: Instant) -> Result<Vec<Due>, Fault> {
        let range = Range::whole(&self.tables.scratch, DUE.into()).between("0", past(sortable(now)));
        self.query(range, usize::MAX).await?.iter().map(Item::value).collect()
    }

    /// Takes away `due`, unless another has taken its place: that one may be for a later change.
    pub async fn keep_promise(&self, due: &Due) -> Result<(), Fault> {
        self.assert_allowed(Verb::Delete, DUE);
        let text = |text: &str| AttributeValue::S(text.into());
        let request = self.client.delete_item().table_name(&self.tables.scratch).key("pk", text(DUE));
        let request = request.key("sk", text(&due.key)).condition_expression("contains(#data, :by)");
        let request = request.expression_attribute_names("#data", "data");
        // Each holds its own key, if it names no invocation.
        let by = if due.by.is_empty() { &due.key } else { &due.by };
        match request.expression_attribute_values(":by", text(by)).send().await {
            Err(error) if error.as_service_error().is_some_and(|it| it.is_conditional_check_failed_exception()) => {
                Ok(())
            }
            kept => Ok(kept.map(drop)?),
        }
    }
}
