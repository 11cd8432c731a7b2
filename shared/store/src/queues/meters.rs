//! Rate meters, which count the calls that a key and each of its callers have made this minute.
//!
//! A meter is one item, with an attribute for each minute in which its key was used and for each caller in that minute. For an
//! agent's key, `key` is the digest of its token, so that knowing the key's id is not enough to use up its rate.

use aws_sdk_dynamodb::operation::update_item::builders::UpdateItemFluentBuilder;
use aws_sdk_dynamodb::types::{AttributeValue, ReturnValue};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::time::Instant;

use crate::db::item::Attributes;
use crate::{BusinessStore, Fault, Partition, Shelf, Verb};

/// The attributes of past minutes are removed this many at a time.
const TIDY_AT: usize = 20;
/// Callers are told apart by a hash this small, which names no one and keeps the item within DynamoDB's size. Two callers who
/// share a hash share it for that minute only.
const BUCKETS: u64 = 8192;

/// A key's counts for this minute, including the call that was just counted.
#[derive(Debug, Default)]
pub struct Meter {
    pub calls: u64,
    /// How many of those calls came with this call's number. If this call has no number, how many came with none.
    pub callers_calls: u64,
    pub has_number: bool,
    minute: i64,
    /// Attributes of past minutes, which [`tidy`] removes.
    old: Vec<String>,
}

/// The attribute that counts one minute's calls with no number.
fn unverified(minute: i64) -> String {
    format!("{minute}_none")
}

fn count_in(counts: &Attributes, name: &str) -> Option<u64> {
    Some(counts.get(name)?.as_n().ok()?.parse::<i64>().ok()?.max(0).unsigned_abs())
}

/// Counts a call. A key that has not been `checked` yet may be made up, so no meter is created for it, and `None` means that it
/// has none.
pub async fn count_call(
    store: BusinessStore<'_>,
    key: &Digest,
    caller: Option<&str>,
    now: Instant,
    checked: bool,
) -> Result<Option<Meter>, Fault> {
    let minute = now.timestamp() / 60;
    let bucket = |caller| Digest::of_parts(&[key.as_str(), &minute.to_string(), caller]).bits() % BUCKETS;
    let has_number = caller.is_some();
    let caller = caller.map_or_else(|| unverified(minute), |caller| format!("{minute}_{:x}", bucket(caller)));
    let request = add(store, key, &minute.to_string(), 1)
        .update_expression("ADD #minute :count, #caller :count")
        .expression_attribute_names("#caller", &caller)
        .set_condition_expression((!checked).then(|| "attribute_exists(pk)".into()));
    let counts = match request.return_values(ReturnValue::AllNew).send().await {
        Err(error) if error.as_service_error().is_some_and(|it| it.is_conditional_check_failed_exception()) => {
            return Ok(None);
        }
        result => result?.attributes.unwrap_or_default(),
    };
    let is_old = |name: &&String| {
        name.split('_').next().and_then(|it| it.parse::<i64>().ok()).is_some_and(|other| other.abs_diff(minute) > 1)
    };
    // The SDK gives the attributes in no fixed order, and the oldest must be removed first.
    let mut old: Vec<String> = counts.keys().filter(is_old).cloned().collect();
    old.sort();
    old.truncate(TIDY_AT);
    Ok(Some(Meter {
        calls: count_in(&counts, &minute.to_string()).ok_or_else(|| Fault::permanent("a rate counter has no count"))?,
        callers_calls: count_in(&counts, &caller).unwrap_or(0),
        has_number,
        minute,
        old,
    }))
}

/// Counts a call among those with no number, when the number that it came with turns out to be no one's. Gives their count.
pub async fn count_as_unverified(store: BusinessStore<'_>, key: &Digest, meter: &Meter) -> Result<u64, Fault> {
    let name = unverified(meter.minute);
    let reply = add(store, key, &name, 1).return_values(ReturnValue::AllNew).send().await?;
    Ok(count_in(&reply.attributes.unwrap_or_default(), &name).unwrap_or(0))
}

/// Takes a call off the key's count, and leaves it on its caller's.
pub async fn give_back_call(store: BusinessStore<'_>, key: &Digest, meter: &Meter) -> Result<(), Fault> {
    add(store, key, &meter.minute.to_string(), -1).send().await?;
    Ok(())
}

/// Removes the attributes of past minutes, once there are enough of them to be worth a request.
pub async fn tidy(store: BusinessStore<'_>, key: &Digest, meter: &Meter) -> Result<(), Fault> {
    if meter.old.len() == TIDY_AT {
        let names = meter.old.iter().map(|name| (format!("#m{name}"), name.clone()));
        let list = names.clone().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
        let request = update(store, key).set_expression_attribute_names(Some(names.collect()));
        request.update_expression(format!("REMOVE {list}")).send().await?;
    }
    Ok(())
}

fn add(store: BusinessStore<'_>, key: &Digest, attribute: &str, count: i64) -> UpdateItemFluentBuilder {
    update(store, key)
        .update_expression("ADD #minute :count")
        .expression_attribute_names("#minute", attribute)
        .expression_attribute_values(":count", AttributeValue::N(count.to_string()))
}

fn update(store: BusinessStore<'_>, key: &Digest) -> UpdateItemFluentBuilder {
    store.store.assert_granted(Verb::Update, Partition::Shelf(Shelf::Meters));
    let key = store.key_attributes(&Shelf::Meters.at(key.as_str()));
    store.store.client.update_item().table_name(store.table(Shelf::Meters)).set_key(Some(key))
}
