//! The one transaction that stores a call's writes together with its log entries and receipt.

use aws_sdk_dynamodb::operation::transact_write_items::TransactWriteItemsError;
use aws_sdk_dynamodb::types::{
    AttributeValue, CancellationReason, ConditionCheck, Delete, Put, ReturnValuesOnConditionCheckFailure,
    TransactWriteItem,
};
use slotkeeper_rules::audit::{CallSummary, Chain, Entry, Head};
use slotkeeper_rules::base::digest::Digest;

use crate::db::item::{Attributes, FORMAT, Item, ItemKey, Stored};
use crate::unit_of_work::{Write, Writes};
use crate::records::business_file::REGISTRY;
use crate::db::receipts::RECEIPTS_LAST;
use crate::shelf::Shelf;
use crate::{BusinessStore, Fault, Partition, Receipt, StoredConfig, Verb};

#[derive(Debug)]
pub struct Commit<'a> {
    /// The business file that the decision was made under.
    pub config: &'a Stored<StoredConfig>,
    pub writes: &'a Writes,
    pub chain: &'a Chain,
    pub head: &'a Head,
    pub summary: &'a CallSummary,
    /// The call's own, and that of its idempotency key if it has one.
    pub receipt_keys: &'a [Digest],
    pub receipt: &'a Receipt,
}

/// Why a commit did not, or may not, have happened.
#[derive(Debug)]
pub enum Rejection {
    /// This call was committed before.
    Repeated(Receipt),
    /// Something that the decision rested on has changed.
    Stale,
    /// Another call took the place in the log, or was writing the same items. The decision still stands.
    Contended,
    /// It may have been committed all the same. Committing again tells, by the receipt.
    Fault(Fault),
}

impl<E: Into<Fault>> From<E> for Rejection {
    fn from(error: E) -> Self {
        Self::Fault(error.into())
    }
}

/// A condition's expression, and the values that it names.
type Condition = (Option<String>, Option<Attributes>);

/// The condition that holds an item to a sequence number, or to not existing.
fn condition(expect: Option<u64>) -> Condition {
    match expect {
        None => (None, None),
        Some(0) => (Some("attribute_not_exists(pk)".into()), None),
        Some(seq) => (Some("seq = :seq".into()), Some([(":seq".into(), AttributeValue::N(seq.to_string()))].into())),
    }
}

fn put(table: &str, item: &Item, expect: Option<u64>) -> Result<Put, Fault> {
    let (expression, values) = condition(expect);
    let put = Put::builder().table_name(table).set_item(Some(serde_dynamo::to_item(item)?));
    Ok(put.set_condition_expression(expression).set_expression_attribute_values(values).build()?)
}

fn action(put: Put) -> TransactWriteItem {
    TransactWriteItem::builder().put(put).build()
}

impl BusinessStore<'_> {
    pub async fn commit(&self, commit: Commit<'_>) -> Result<(), Rejection> {
        for shelf in [Shelf::Receipts, Shelf::Log] {
            self.store.assert_granted(Verb::Put, Partition::Shelf(shelf));
        }
        // The order is what `rejection` relies on: the receipts, the entries, the rest.
        let receipts = commit.receipt_keys.iter().map(|key| self.put_receipt(key, &commit));
        let mut actions = receipts.collect::<Result<Vec<_>, _>>()?;
        actions.extend(self.put_entries(&commit)?);
        let logged = actions.len();
        for (place, write) in &commit.writes.items {
            actions.push(self.write_item(place, write, commit.head.seq + 1 + write.step as u64)?);
        }
        if commit.writes.registers {
            self.store.assert_granted(Verb::Put, Partition::Businesses);
            let data = serde_json::to_string(self.business)?;
            let item =
                Item { pk: REGISTRY.into(), sk: self.business.to_string(), format: FORMAT, data, ..Item::default() };
            actions.push(action(put(&self.store.tables.diary, &item, None)?));
        }
        if commit.writes.changes_anything() && !commit.writes.items.contains_key(&ItemKey::config()) {
            actions.push(self.check_file_revision(commit.config)?);
        }
        self.transact(actions, logged).await
    }

    /// The first `logged` actions are the receipts and the entries.
    pub(crate) async fn transact(&self, actions: Vec<TransactWriteItem>, logged: usize) -> Result<(), Rejection> {
        let Err(error) = self.store.client.transact_write_items().set_transact_items(Some(actions)).send().await else {
            return Ok(());
        };
        match error.as_service_error() {
            Some(TransactWriteItemsError::TransactionCanceledException(it)) => {
                Err(rejection(it.cancellation_reasons(), logged))
            }
            _ => Err(error.into()),
        }
    }

    fn item(&self, place: &ItemKey, data: String) -> Item {
        Item { pk: self.partition(place.shelf), sk: place.sk.clone(), format: FORMAT, data, ..Item::default() }
    }

    fn put_receipt(&self, key: &Digest, commit: &Commit) -> Result<TransactWriteItem, Fault> {
        let item = self.item(&Shelf::Receipts.at(key.as_str()), serde_json::to_string(commit.receipt)?);
        let item = Item { expires: Some((commit.summary.at + RECEIPTS_LAST).timestamp()), ..item };
        let mut put = put(self.table(Shelf::Receipts), &item, Some(0))?;
        put.return_values_on_condition_check_failure = Some(ReturnValuesOnConditionCheckFailure::AllOld);
        Ok(action(put))
    }

    /// An entry for each change, or one for a call that changes nothing. Each must be the first with its number.
    fn put_entries(&self, commit: &Commit) -> Result<Vec<TransactWriteItem>, Fault> {
        let changes = commit.writes.steps.iter().map(|step| {
            let (booking_id, request_id, phone) = (step.booking.clone(), step.request.clone(), step.phone.clone());
            (CallSummary { booking_id, request_id, phone, ..commit.summary.clone() }, Some(step.change.clone()))
        });
        let no_change = (!commit.writes.changes_anything()).then(|| (commit.summary.clone(), None));
        let mut head = commit.head.clone();
        let append = |(summary, change)| {
            let (business, chain) = (self.business.clone(), commit.chain.clone());
            let entry = Entry { business, chain, seq: head.seq + 1, prev: head.hash.clone(), summary, change };
            let item = self.log_item(&entry, serde_json::to_string(&entry)?);
            head = Head { seq: entry.seq, hash: item.hash.clone().unwrap_or_default() };
            put(self.table(Shelf::Log), &item, Some(0)).map(action)
        };
        changes.chain(no_change).map(append).collect()
    }

    pub(crate) fn write_item(&self, place: &ItemKey, write: &Write, seq: u64) -> Result<TransactWriteItem, Fault> {
        if write.only_checks {
            return self.check(place, condition(write.expect));
        }
        let verb = if write.data.is_some() { Verb::Put } else { Verb::Delete };
        self.store.assert_granted(verb, Partition::Shelf(place.shelf));
        let table = self.table(place.shelf);
        if let Some(data) = &write.data {
            let item = Item {
                seq: write.version.unwrap_or(seq),
                expires: write.expires.map(|at| at.timestamp()),
                ..self.item(place, data.clone())
            };
            return put(table, &item, write.expect).map(action);
        }
        let (expression, values) = condition(write.expect);
        let delete = Delete::builder().table_name(table).set_key(Some(self.key(place)));
        let delete = delete.set_condition_expression(expression).set_expression_attribute_values(values);
        Ok(TransactWriteItem::builder().delete(delete.build()?).build())
    }

    /// A diary of format 1 or 2 has no revision item until its file is next written, so until then its file is unchanged.
    fn check_file_revision(&self, config: &Stored<StoredConfig>) -> Result<TransactWriteItem, Fault> {
        let (unchanged, values) = condition(Some(config.revision.seq));
        let expression = unchanged.map(|unchanged| format!("attribute_not_exists(pk) OR {unchanged}"));
        self.check(&ItemKey::file_revision(), (expression, values))
    }

    fn check(&self, place: &ItemKey, (expression, values): Condition) -> Result<TransactWriteItem, Fault> {
        self.store.assert_granted(Verb::Get, Partition::Shelf(place.shelf));
        let check = ConditionCheck::builder().table_name(self.table(place.shelf)).set_key(Some(self.key(place)));
        let check = check.set_condition_expression(expression).set_expression_attribute_values(values);
        Ok(TransactWriteItem::builder().condition_check(check.build()?).build())
    }
}

fn rejection(reasons: &[CancellationReason], logged: usize) -> Rejection {
    let failed = |reason: &CancellationReason| reason.code() == Some("ConditionalCheckFailed");
    // Only receipts ask for the item that stood in their way.
    if let Some(receipt) = reasons.iter().find_map(|reason| reason.item.clone()) {
        return Item::from_attributes(receipt).value().map_or_else(Rejection::Fault, Rejection::Repeated);
    }
    let is_invalid =
        |it: &&CancellationReason| matches!(it.code(), Some("ValidationError" | "ItemCollectionSizeLimitExceeded"));
    match reasons.iter().find(is_invalid) {
        Some(reason) => Fault::permanent(reason.message().unwrap_or("an invalid transaction")).into(),
        None if reasons.iter().skip(logged).any(failed) => Rejection::Stale,
        None => Rejection::Contended,
    }
}
