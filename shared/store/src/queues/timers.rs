//! Timers that say when each business next has notices to send.

use aws_sdk_dynamodb::types::AttributeValue;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::time::Instant;

use crate::db::access::TIMERS;
use crate::db::item::{Item, end_of, sortable};
use crate::db::range::Range;
use crate::{Fault, Partition, Store, Verb};

/// A time at which to send a business's notices. The timer stays until that has been done, so a crash loses nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timer {
    pub business: BusinessId,
    /// How many runs have been started for this timer without succeeding.
    #[serde(default)]
    pub attempts: u32,
    /// The id of the invocation that set the timer. A timer that format 1 stored has none.
    #[serde(default)]
    by: String,
    key: String,
}

impl Timer {
    pub fn new(business: BusinessId, at: Instant, attempts: u32, by: &str) -> Self {
        Self { key: format!("{}#{business}", sortable(at)), business, attempts, by: by.into() }
    }
}

/// Stores `timer`, in place of any other for the same business and time.
pub async fn set(store: &Store, timer: &Timer) -> Result<(), Fault> {
    store.assert_granted(Verb::Put, Partition::Timers);
    let item = Item::new(TIMERS.into(), timer.key.clone(), serde_json::to_string(timer)?);
    let request = store.client.put_item().table_name(&store.tables.scratch);
    request.set_item(Some(serde_dynamo::to_item(item)?)).send().await?;
    Ok(())
}

/// The timers whose time has come.
pub async fn due(store: &Store, now: Instant) -> Result<Vec<Timer>, Fault> {
    let range = Range::whole(&store.tables.scratch, TIMERS.into()).between("0", end_of(sortable(now)));
    store.query(range, usize::MAX).await?.iter().map(Item::value).collect()
}

/// Removes `timer`, unless another invocation has replaced it, since the replacement may be for a later change.
pub async fn clear(store: &Store, timer: &Timer) -> Result<(), Fault> {
    store.assert_granted(Verb::Delete, Partition::Timers);
    let text = |text: &str| AttributeValue::S(text.into());
    // Every timer's data holds its own key, so a timer that names no invocation is always removed.
    let mark = if timer.by.is_empty() { &timer.key } else { &timer.by };
    let request = store
        .client
        .delete_item()
        .table_name(&store.tables.scratch)
        .key("pk", text(TIMERS))
        .key("sk", text(&timer.key))
        .condition_expression("contains(#data, :by)")
        .expression_attribute_names("#data", "data")
        .expression_attribute_values(":by", text(mark));
    match request.send().await {
        Err(error) if error.as_service_error().is_some_and(|it| it.is_conditional_check_failed_exception()) => Ok(()),
        result => Ok(result.map(drop)?),
    }
}
