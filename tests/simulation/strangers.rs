//! Errands of an unverified caller, who can type any number, and the check that no reply tells them anything about it.

use std::collections::BTreeSet;

use futures::future::join_all;
use rand::RngExt;
use serde_json::{Value, json};

use super::callers::{Driver, FLOOD};
use crate::shop::{Shop, done, phone, with};

impl Driver<'_> {
    /// Books and waits under invented numbers and under real ones, all at once, through a key with a small allowance.
    pub async fn flood(&mut self) {
        let town = self.town;
        let key = self.pick(&[town.chat.clone(), town.chat.without_a_key()]);
        let mut calls = vec![];
        for _ in 0..FLOOD / 2 {
            let number = if self.rng.random() { self.phone() } else { phone(self.rng.random_range(100..1000)) };
            let wish = with(self.wish(), json!({"customer_phone": number}));
            calls.push(match town.tool(&key, "create_booking", wish.clone()).await["status"].as_str() {
                Some("preview") => ("create_booking", with(wish, json!({"customer_confirmed": true}))),
                _ if self.rng.random() => ("leave_message", json!({"text": town.unique(), "customer_phone": number})),
                _ => ("join_waitlist", waiting_for(&wish)),
            });
        }
        join_all(calls.into_iter().map(|(tool, arguments)| town.tool(&key, tool, arguments))).await;
    }

    /// Holds each of a few conversations twice, under a number that has bookings and under a new one, and returns those
    /// that differ. Call it once all other errands have ended.
    pub async fn probe(&mut self) -> Vec<String> {
        let mut differences = vec![];
        for n in 0..6 {
            let wish = self.wish();
            let to = self.new_time(&Value::Null);
            // Her own booking, made where the probe's would overlap it, is what a refusal could give away.
            let other = if wish["staff"] == "ana" { "bia" } else { "ana" };
            let own = with(wish.clone(), json!({"service": "cut", "staff": other, "extra_services": null}));
            self.town.desk.staff("book", own).await;
            let bar = json!({"customer_phone": wish["customer_phone"], "barred": n % 2 == 0});
            done(self.town.desk.staff("set_customer", bar).await);
            let under_hers = converse(&self.town.desk, &wish, &to).await;
            let invented = with(wish.clone(), json!({"customer_phone": phone(2000 + n)}));
            let under_a_new_one = converse(&self.town.desk, &invented, &to).await;
            if under_hers != under_a_new_one {
                differences.push(format!("a stranger learnt of {wish}: {under_hers} is not {under_a_new_one}"));
            }
        }
        differences
    }
}

fn waiting_for(wish: &Value) -> Value {
    json!({"service": "cut", "date": wish["date"], "customer_name": wish["customer_name"], "customer_phone": wish["customer_phone"]})
}

/// Makes a series of calls as an unverified caller, and returns the replies with their ids left out. The diary is left
/// as it was.
async fn converse(desk: &Shop, wish: &Value, to: &Value) -> String {
    let stranger = desk.as_role(json!({"role": "customer"})).await;
    let number = json!({"customer_phone": wish["customer_phone"]});
    let confirmed = with(wish.clone(), json!({"customer_confirmed": true}));
    let mut replies = vec![];
    for (tool, arguments) in [
        ("create_booking", wish.clone()),
        ("create_booking", confirmed.clone()),
        ("create_booking", confirmed),
        ("find_bookings", number.clone()),
        ("leave_waitlist", number.clone()),
        ("leave_message", with(number.clone(), json!({"text": "Carla is late"}))),
        ("list_services", json!({})),
    ] {
        replies.push(stranger.call(tool, arguments).await);
    }
    let own = with(number, json!({"booking_id": replies[1]["booking"]["id"]}));
    if own["booking_id"].is_string() {
        replies.push(stranger.call("find_bookings", own.clone()).await);
        replies.push(stranger.call("reschedule_booking", with(to.clone(), own.clone())).await);
        let renamed = with(own.clone(), json!({"customer_name": "Davi"}));
        replies.push(stranger.call("reschedule_booking", renamed).await);
        done(desk.staff("cancel", json!({"booking_id": own["booking_id"]})).await);
    }
    // An exact repeat of an entry is told that it is one, so the hour is one that no one else asks for.
    replies.push(stranger.call("join_waitlist", with(waiting_for(wish), json!({"after": "18:01"}))).await);
    let entry = json!({"customer_phone": wish["customer_phone"], "wish_id": replies[replies.len() - 1]["wish"]["id"]});
    replies.push(stranger.call("leave_waitlist", entry).await);

    // A preview says back the number that was typed.
    let text =
        Value::from(replies).to_string().replace(wish["customer_phone"].as_str().unwrap_or_default(), "the number");
    let is_id = |word: &&str| ["BK-", "RQ-", "WL-"].iter().any(|prefix| word.starts_with(prefix));
    let ids: BTreeSet<&str> = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(is_id).collect();
    ids.iter().fold(text.clone(), |text, id| text.replace(id, "an id"))
}
