//! What webhooks must and must not have heard, as the checker states it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::checker::History;
use super::revision::text;
use super::senders::Received;
use crate::shop::list_or_none;

fn event_type(event: &Value) -> &'static str {
    match text(&event["kind"]) {
        "created" => "booking.created",
        "rescheduled" => "booking.rescheduled",
        "cancelled" => "booking.cancelled",
        "status_changed" => "booking.status_changed",
        "requested" => "request.created",
        _ => "request.decided",
    }
}

impl History {
    /// What the log says of each change to a booking, oldest first.
    pub fn facts(&self, booking: &str) -> impl Iterator<Item = &Value> {
        self.changes.get(booking).into_iter().flatten().map(|entry| &entry["change"]["booking"])
    }

    /// Checks that each event came at least once, under one id, and in its booking's order. Erasing a customer drops
    /// all their unsent events but cancellations.
    pub fn broken_events(&self, received: &Received) -> Vec<String> {
        let (mut ids, mut delivered) = (BTreeSet::new(), BTreeMap::<&str, Vec<&str>>::new());
        for event in received.events.iter().filter(|event| ids.insert(text(&event["id"]))) {
            if event["data"]["by"].is_string() {
                delivered.entry(text(&event["data"]["booking"]["id"])).or_default().push(text(&event["type"]));
            }
        }
        let wrong = self.latest("bookings").filter_map(|booking| {
            let id = text(&booking.data["id"]);
            let logged: Vec<&str> = self.facts(id).flat_map(|it| list_or_none(&it["events"])).map(event_type).collect();
            let delivered = delivered.remove(id).unwrap_or_default();
            let cancellations = |types: &[&str]| types.iter().filter(|it| **it == "booking.cancelled").count();
            let mut rest = logged.iter();
            let is_a_part = delivered.iter().all(|it| rest.any(|logged| logged == it));
            let is_erased = booking.data["customer"]["name"] == "(erased)";
            let is_right =
                delivered == logged || (is_erased && is_a_part && cancellations(&delivered) == cancellations(&logged));
            (!is_right).then(|| format!("{id} had {logged:?}, but the webhook heard {delivered:?}"))
        });
        wrong.collect()
    }
}
