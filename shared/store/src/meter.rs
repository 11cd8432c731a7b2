//! The count of calls that a key has made this minute.

use aws_sdk_dynamodb::operation::update_item::builders::UpdateItemFluentBuilder;
use aws_sdk_dynamodb::types::{AttributeValue, ReturnValue};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::time::Instant;

use crate::shelf::Shelf;
use crate::{BusinessStore, Fault};

/// A counter has an attribute for each minute in which its key was used. Old ones are removed this many at a time.
const TIDY_AT: usize = 20;

/// A key's count of calls, after one more.
#[derive(Debug, Default)]
pub struct Meter {
    pub calls: u64,
    old_minutes: Vec<String>,
}

impl BusinessStore<'_> {
    /// Counts a call. Until the caller is `checked`, no counter is created, and `None` means that there is none.
    pub async fn count_call(&self, key: &Digest, now: Instant, checked: bool) -> Result<Option<Meter>, Fault> {
        let minute = now.timestamp() / 60;
        let request = self
            .meter(key)
            .update_expression("ADD #minute :one")
            .set_condition_expression((!checked).then(|| "attribute_exists(pk)".into()))
            .expression_attribute_names("#minute", minute.to_string())
            .expression_attribute_values(":one", AttributeValue::N("1".into()))
            .return_values(ReturnValue::AllNew);
        let counts = match request.send().await {
            Err(error) if error.as_service_error().is_some_and(|it| it.is_conditional_check_failed_exception()) => {
                return Ok(None);
            }
            result => result?.attributes.unwrap_or_default(),
        };
        let calls = counts.get(&minute.to_string()).and_then(|count| count.as_n().ok()?.parse().ok());
        let is_old = |name: &String| name.parse::<i64>().is_ok_and(|other| other.abs_diff(minute) > 1);
        Ok(Some(Meter {
            calls: calls.ok_or_else(|| Fault::lasting("a rate counter has no count"))?,
            old_minutes: counts.into_keys().filter(is_old).take(TIDY_AT).collect(),
        }))
    }

    /// Keeps the counter small. Usually there is nothing to do.
    pub async fn tidy_meter(&self, key: &Digest, meter: &Meter) -> Result<(), Fault> {
        if meter.old_minutes.len() == TIDY_AT {
            let names = meter.old_minutes.iter().map(|minute| (format!("#m{minute}"), minute.clone()));
            let list = names.clone().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
            let request = self.meter(key).set_expression_attribute_names(Some(names.collect()));
            request.update_expression(format!("REMOVE {list}")).send().await?;
        }
        Ok(())
    }

    /// For a key, `key` is its token's digest, so that knowing its id is not enough to use up its rate.
    fn meter(&self, key: &Digest) -> UpdateItemFluentBuilder {
        let key = self.key(&Shelf::Meters.at(key.as_str()));
        self.store.client.update_item().table_name(self.table(Shelf::Meters)).set_key(Some(key))
    }
}
