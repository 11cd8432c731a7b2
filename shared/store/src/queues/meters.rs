//! The count of calls that a key, and each of its callers, has made this minute.

use aws_sdk_dynamodb::operation::update_item::builders::UpdateItemFluentBuilder;
use aws_sdk_dynamodb::types::{AttributeValue, ReturnValue};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::time::Instant;

use crate::db::item::Attributes;
use crate::shelf::Shelf;
use crate::{BusinessStore, Fault};

/// A counter has an attribute for each minute in which its key was used, and for each caller in that minute. Old ones
/// are removed this many at a time.
const TIDY_AT: usize = 20;
/// Callers are told apart by a hash this small, which names no one and keeps the item within DynamoDB's size. Two
/// that share one do so for that minute only.
const BUCKETS: u64 = 8192;

/// A key's count of calls, after one more.
#[derive(Debug, Default)]
pub struct Meter {
    pub calls: u64,
    /// How many of them came with this call's number or, if it has none, with none.
    pub callers_calls: u64,
    pub has_number: bool,
    minute: i64,
    old: Vec<String>,
}

/// The attribute that counts one minute's calls with no number.
fn unverified(minute: i64) -> String {
    format!("{minute}_none")
}

fn count_in(counts: &Attributes, name: &str) -> Option<u64> {
    Some(counts.get(name)?.as_n().ok()?.parse::<i64>().ok()?.max(0).unsigned_abs())
}

impl BusinessStore<'_> {
    /// Counts a call. Until the key is `checked`, no counter is created, and `None` means that there is none.
    pub async fn count_call(
        &self,
        key: &Digest,
        caller: Option<&str>,
        now: Instant,
        checked: bool,
    ) -> Result<Option<Meter>, Fault> {
        let minute = now.timestamp() / 60;
        let bucket = |caller| Digest::of_parts(&[key.as_str(), &minute.to_string(), caller]).bits() % BUCKETS;
        let has_number = caller.is_some();
        let caller = caller.map_or_else(|| unverified(minute), |caller| format!("{minute}_{:x}", bucket(caller)));
        let request = self
            .add(key, minute, 1)
            .update_expression("ADD #minute :count, #caller :count")
            .expression_attribute_names("#caller", &caller);
        let request = request.set_condition_expression((!checked).then(|| "attribute_exists(pk)".into()));
        let counts = match request.return_values(ReturnValue::AllNew).send().await {
            Err(error) if error.as_service_error().is_some_and(|it| it.is_conditional_check_failed_exception()) => {
                return Ok(None);
            }
            result => result?.attributes.unwrap_or_default(),
        };
        let count = |name: &str| count_in(&counts, name);
        let is_old = |name: &&String| {
            name.split('_').next().and_then(|it| it.parse::<i64>().ok()).is_some_and(|other| other.abs_diff(minute) > 1)
        };
        // The oldest go first. The SDK gives the attributes in no fixed order.
        let mut old: Vec<String> = counts.keys().filter(is_old).cloned().collect();
        old.sort();
        old.truncate(TIDY_AT);
        Ok(Some(Meter {
            calls: count(&minute.to_string()).ok_or_else(|| Fault::permanent("a rate counter has no count"))?,
            callers_calls: count(&caller).unwrap_or(0),
            has_number,
            minute,
            old,
        }))
    }

    /// Counts a call among those with no number, when the number that it came with turns out to be no one's. Gives their count.
    pub async fn count_as_unverified(&self, key: &Digest, meter: &Meter) -> Result<u64, Fault> {
        let name = unverified(meter.minute);
        let request = self.add(key, meter.minute, 1).expression_attribute_names("#minute", &name);
        let counts = request.return_values(ReturnValue::AllNew).send().await?.attributes.unwrap_or_default();
        Ok(count_in(&counts, &name).unwrap_or(0))
    }

    /// Takes a call off the key's count, and leaves it on its caller's.
    pub async fn give_back_call(&self, key: &Digest, meter: &Meter) -> Result<(), Fault> {
        Ok(self.add(key, meter.minute, -1).send().await.map(drop)?)
    }

    /// Keeps the counter small. Usually there is nothing to do.
    pub async fn tidy_meter(&self, key: &Digest, meter: &Meter) -> Result<(), Fault> {
        if meter.old.len() == TIDY_AT {
            let names = meter.old.iter().map(|name| (format!("#m{name}"), name.clone()));
            let list = names.clone().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
            let request = self.meter(key).set_expression_attribute_names(Some(names.collect()));
            request.update_expression(format!("REMOVE {list}")).send().await?;
        }
        Ok(())
    }

    fn add(&self, key: &Digest, minute: i64, count: i64) -> UpdateItemFluentBuilder {
        self.meter(key)
            .update_expression("ADD #minute :count")
            .expression_attribute_names("#minute", minute.to_string())
            .expression_attribute_values(":count", AttributeValue::N(count.to_string()))
    }

    /// For a key, `key` is its token's digest, so that knowing its id is not enough to use up its rate.
    fn meter(&self, key: &Digest) -> UpdateItemFluentBuilder {
        self.store.assert_allowed(crate::Verb::Update, &self.partition(Shelf::Meters));
        let key = self.key(&Shelf::Meters.at(key.as_str()));
        self.store.client.update_item().table_name(self.table(Shelf::Meters)).set_key(Some(key))
    }
}
