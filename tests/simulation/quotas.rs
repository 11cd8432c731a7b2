//! The allowances and daily counts as the checker states them.

use chrono::TimeDelta;
use serde_json::Value;

use super::callers::PUBLIC_PER_DAY;
use super::checker::History;
use super::revision::{moment, text};
use super::transactions::Commit;

const CHANGES_PER_DAY: u64 = 20;

impl History {
    /// The record of the key that an entry's call was made with.
    pub fn key_of(&self, entry: &Value) -> Option<&Value> {
        let id = text(&entry["actor"]).strip_prefix("key:")?;
        Some(&self.current(&format!("keys#{id}"))?.data)
    }

    pub fn is_from_a_customer(&self, entry: &Value) -> bool {
        entry["actor"] == "public" || self.key_of(entry).is_some_and(|key| key["role"] == "customer")
    }

    /// The quotas that `commit` breaks. `entry` is its first log entry.
    pub fn broken_quotas(&mut self, commit: &Commit, entry: &Value) -> Vec<&'static str> {
        let actor = text(&entry["actor"]);
        let allowance = self.key_of(entry).map_or(Some(PUBLIC_PER_DAY), |key| key["unverified_per_day"].as_u64());
        let is_customer = self.is_from_a_customer(entry);

        let puts = |shelf: &'static str| {
            commit
                .actions
                .iter()
                .filter(move |action| action.kind == "Put" && action.item.shelf() == shelf)
                .map(|action| action.item.data())
        };
        let put = |shelf| puts(shelf).next();
        let added = match text(&entry["tool"]) {
            "create_booking" => puts("bookings").filter(|it| it["pool"] == "unverified").count(),
            "leave_message" => puts("messages").filter(|it| it["verification"] == "unverified").count(),
            "join_waitlist" => puts("waiters").filter(Value::is_object).count(),
            _ => 0,
        };
        let today = (moment(text(&entry["at"])).to_utc() - TimeDelta::hours(3)).date_naive();
        let used = self.allowances_used.entry(format!("{actor} {today}")).or_default();
        *used += added as u64;

        let is_change =
            ["create_booking", "reschedule_booking"].contains(&text(&entry["tool"])) && put("bookings").is_some();
        let count = put("callers").and_then(|it| it.as_u64());
        [
            ("over the allowance", allowance.is_some_and(|limit| *used > limit)),
            ("over a caller's day", count.is_some_and(|it| it > CHANGES_PER_DAY)),
            ("uncounted", is_customer && is_change && added == 0 && count.is_none()),
        ]
        .into_iter()
        .filter_map(|(rule, is_broken)| is_broken.then_some(rule))
        .collect()
    }
}
