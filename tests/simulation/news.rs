//! What receivers must and must not have heard, as the checker states it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::checker::History;
use super::revision::text;
use super::senders::Received;
use super::transactions::Commit;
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
    fn facts(&self, booking: &str) -> impl Iterator<Item = &Value> {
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

    /// Checks that each text was recorded before it was sent, went to its booking's number at most once, and has none
    /// of a caller's words.
    pub fn broken_texts(&self, received: &Received, commits: &[Commit]) -> Vec<String> {
        let puts = commits.iter().flat_map(|commit| commit.actions.iter().map(|action| (commit.ended, &action.item)));
        let mut links: BTreeMap<&str, _> =
            puts.filter(|(_, item)| item.shelf() == "links").map(|(at, item)| (item.text("sk"), (at, item))).collect();
        let (mut sent, mut wrong) = (BTreeMap::<_, usize>::new(), vec![]);
        for (at, fields) in &received.texts {
            let body = text(&fields["Body"]);
            let to = &fields["To"];
            wrong.extend(
                ["Carla", "Davi"].iter().any(|it| body.contains(it)).then(|| format!("a caller's words: {body}")),
            );
            let Some((words, token)) = body.split_once("/b/") else { continue };
            let key = hex::encode(Sha256::digest(format!("4:link{}:{token}", token.len())));
            let Some((_, link)) = links.remove(key.as_str()).filter(|(stored, _)| stored <= at) else {
                wrong.push(format!("not on record, or sent again: {body}"));
                continue;
            };
            let booking = text(&link.data()["booking"]).to_owned();
            let is_theirs =
                self.records[&format!("bookings#{booking}")].iter().any(|it| it.data["customer"]["phone"] == *to);
            // The same words may be sent once for each change that left the booking at the same time.
            let alike = |one: &Value| self.facts(&booking).filter(|it| it["starts_at"] == one["starts_at"]).count();
            let limit = self.facts(&booking).map(alike).max().unwrap_or(0);
            let times = sent.entry((booking.clone(), text(to), words)).or_default();
            *times += 1;
            wrong.extend((!is_theirs || *times > limit).then(|| format!("texted wrongly, or twice: {to} {body}")));
        }
        let accounts = self
            .latest("endpoints")
            .filter(|it| it.data["removed"] != true && it.data.to_string().contains("account_sid"));
        wrong.extend((accounts.count() > 1).then(|| "texts are connected twice".into()));
        wrong
    }
}
