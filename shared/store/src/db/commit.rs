//! The one transaction that stores a call's writes together with its log entries and receipts.

use aws_sdk_dynamodb::operation::transact_write_items::TransactWriteItemsError;
use aws_sdk_dynamodb::types::{
    AttributeValue, CancellationReason, ConditionCheck, Delete, Put, ReturnValuesOnConditionCheckFailure,
    TransactWriteItem,
};
use futures::FutureExt;
use slotkeeper_rules::audit::{CallSummary, Chain, Entry, Head};
use slotkeeper_rules::base::digest::Digest;

use crate::db::access::{BUSINESSES, Partition, Verb};
use crate::db::item::{Attributes, Item, ItemKey};
use crate::db::log;
use crate::db::receipts::{self, Receipt};
use crate::db::write::{Write, Writes};
use crate::{BusinessStore, Fault, Shelf};

#[derive(Debug)]
pub struct Commit<'a> {
    /// The `seq` of the business file that the decision was made under.
    pub file_seq: u64,
    pub writes: &'a Writes,
    pub chain: &'a Chain,
    /// The entry of `chain` that this call's entries follow.
    pub head: &'a Head,
    pub summary: &'a CallSummary,
    /// The digest of the call's id, and that of its idempotency key if it has one.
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
    /// The call may have been committed all the same. If so, committing again meets its receipt.
    Fault(Fault),
}

impl<E: Into<Fault>> From<E> for Rejection {
    fn from(error: E) -> Self {
        Self::Fault(error.into())
    }
}

/// A small item that has the same `seq` as the business file. A change is conditional on this item and not on the file, because
/// DynamoDB bills a condition by the size of the item that it checks.
pub(crate) fn file_revision_key() -> ItemKey {
    Shelf::FileRevision.at("file")
}

impl Commit<'_> {
    pub async fn send(self, store: BusinessStore<'_>) -> Result<(), Rejection> {
        for shelf in [Shelf::Receipts, Shelf::Log] {
            store.store.assert_granted(Verb::Put, Partition::Shelf(shelf));
        }
        // `rejection` relies on this order: the receipts, then the log entries, then everything else.
        let receipts = self.receipt_keys.iter().map(|call| self.put_receipt(store, call));
        let mut actions = receipts.collect::<Result<Vec<_>, _>>()?;
        actions.extend(self.put_entries(store)?);
        let logged = actions.len();
        for (key, write) in &self.writes.items {
            // An item must never get the number of an entry that a later transaction will write.
            let entry = write.entry.min(self.writes.entries.len().saturating_sub(1));
            actions.push(action(store, key, write, self.head.seq + 1 + entry as u64)?);
        }
        if self.writes.registers {
            actions.push(register(store)?);
        }
        if self.writes.changes_anything() && !self.writes.items.contains_key(&file_revision_key()) {
            actions.push(self.check_file_revision(store)?);
        }
        transact(store, actions, logged).await
    }

    fn put_receipt(&self, store: BusinessStore<'_>, call: &Digest) -> Result<TransactWriteItem, Fault> {
        let item = store.item(&receipts::key(call), serde_json::to_string(self.receipt)?);
        let item = Item { expires: Some((self.summary.at + receipts::KEPT_FOR).timestamp()), ..item };
        let mut put = put(store.table(Shelf::Receipts), &item, Some(0))?;
        put.return_values_on_condition_check_failure = Some(ReturnValuesOnConditionCheckFailure::AllOld);
        Ok(put_action(put))
    }

    /// An entry for each change, or one for a call that changes nothing. Each is written only if its number is still free.
    fn put_entries(&self, store: BusinessStore<'_>) -> Result<Vec<TransactWriteItem>, Fault> {
        let changes = self.writes.entries.iter().cloned().map(|draft| {
            let summary = CallSummary {
                booking_id: draft.booking,
                request_id: draft.request,
                phone: draft.phone,
                ..self.summary.clone()
            };
            (summary, Some(draft.change))
        });
        let no_change = (!self.writes.changes_anything()).then(|| (self.summary.clone(), None));
        let mut head = self.head.clone();
        let mut actions = vec![];
        for (summary, change) in changes.chain(no_change) {
            let business = store.business.clone();
            let entry =
                Entry { business, chain: self.chain.clone(), seq: head.seq + 1, prev: head.hash, summary, change };
            let item = log::item(store, &entry, serde_json::to_string(&entry)?);
            head = Head { seq: entry.seq, hash: item.hash.clone().unwrap_or_default() };
            actions.push(put_action(put(store.table(Shelf::Log), &item, Some(0))?));
        }
        Ok(actions)
    }

    /// A diary of format 1 or 2 has no revision item until its file is next written, so until then its file is unchanged.
    fn check_file_revision(&self, store: BusinessStore<'_>) -> Result<TransactWriteItem, Fault> {
        let (unchanged, values) = condition(Some(self.file_seq));
        let expression = unchanged.map(|unchanged| format!("attribute_not_exists(pk) OR {unchanged}"));
        check(store, &file_revision_key(), (expression, values))
    }
}

/// Writes all or none of these scratch items, with no log entry. False if another writer changed one of them first.
pub(crate) async fn unlogged(store: BusinessStore<'_>, writes: Vec<(ItemKey, Write)>) -> Result<bool, Fault> {
    let actions = writes.iter().map(|(key, write)| action(store, key, write, 0)).collect::<Result<_, _>>()?;
    match transact(store, actions, 0).await {
        Ok(()) => Ok(true),
        Err(Rejection::Stale) => Ok(false),
        Err(Rejection::Fault(fault)) => Err(fault),
        Err(Rejection::Contended | Rejection::Repeated(_)) => Err(Fault::transient("a transaction was contended")),
    }
}

/// The first `logged` actions are the receipts and the log entries.
async fn transact(store: BusinessStore<'_>, actions: Vec<TransactWriteItem>, logged: usize) -> Result<(), Rejection> {
    let Err(error) = store.store.client.transact_write_items().set_transact_items(Some(actions)).send().boxed().await
    else {
        return Ok(());
    };
    match error.as_service_error() {
        Some(TransactWriteItemsError::TransactionCanceledException(it)) => {
            Err(rejection(it.cancellation_reasons(), logged))
        }
        _ => Err(error.into()),
    }
}

fn rejection(reasons: &[CancellationReason], logged: usize) -> Rejection {
    // Only a receipt's action asks DynamoDB to return the item that stood in its way.
    if let Some(receipt) = reasons.iter().find_map(|reason| reason.item.clone()) {
        return Item::from_attributes(receipt).value().map_or_else(Rejection::Fault, Rejection::Repeated);
    }
    let failed = |reason: &CancellationReason| reason.code() == Some("ConditionalCheckFailed");
    let is_invalid =
        |it: &&CancellationReason| matches!(it.code(), Some("ValidationError" | "ItemCollectionSizeLimitExceeded"));
    match reasons.iter().find(is_invalid) {
        Some(reason) => Fault::permanent(reason.message().unwrap_or("an invalid transaction")).into(),
        None if reasons.iter().skip(logged).any(failed) => Rejection::Stale,
        None => Rejection::Contended,
    }
}

/// Adds a new business to the list of businesses.
fn register(store: BusinessStore<'_>) -> Result<TransactWriteItem, Fault> {
    store.store.assert_granted(Verb::Put, Partition::Businesses);
    let item = Item::new(BUSINESSES.into(), store.business.to_string(), serde_json::to_string(store.business)?);
    put(&store.store.tables.diary, &item, None).map(put_action)
}

/// The action that does `write`, as part of log entry `seq`.
fn action(store: BusinessStore<'_>, key: &ItemKey, write: &Write, seq: u64) -> Result<TransactWriteItem, Fault> {
    if write.only_checks {
        return check(store, key, condition(write.expect));
    }
    let verb = if write.data.is_some() { Verb::Put } else { Verb::Delete };
    store.store.assert_granted(verb, Partition::Shelf(key.shelf));
    let table = store.table(key.shelf);
    if let Some(data) = &write.data {
        let item = Item {
            seq: write.version.unwrap_or(seq),
            expires: write.expires.map(|at| at.timestamp()),
            ..store.item(key, data.clone())
        };
        return put(table, &item, write.expect).map(put_action);
    }
    let (expression, values) = condition(write.expect);
    let delete = Delete::builder().table_name(table).set_key(Some(store.key_attributes(key)));
    let delete = delete.set_condition_expression(expression).set_expression_attribute_values(values);
    Ok(TransactWriteItem::builder().delete(delete.build()?).build())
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

fn check(store: BusinessStore<'_>, key: &ItemKey, (expression, values): Condition) -> Result<TransactWriteItem, Fault> {
    store.store.assert_granted(Verb::Get, Partition::Shelf(key.shelf));
    let check = ConditionCheck::builder().table_name(store.table(key.shelf)).set_key(Some(store.key_attributes(key)));
    let check = check.set_condition_expression(expression).set_expression_attribute_values(values);
    Ok(TransactWriteItem::builder().condition_check(check.build()?).build())
}

fn put(table: &str, item: &Item, expect: Option<u64>) -> Result<Put, Fault> {
    let (expression, values) = condition(expect);
    let put = Put::builder().table_name(table).set_item(Some(serde_dynamo::to_item(item)?));
    Ok(put.set_condition_expression(expression).set_expression_attribute_values(values).build()?)
}

fn put_action(put: Put) -> TransactWriteItem {
    TransactWriteItem::builder().put(put).build()
}
