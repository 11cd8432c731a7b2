//! Errands that change a whole series, and the check on the item that has each one's dates.

use std::collections::BTreeMap;

use rand::RngExt;
use serde_json::{Value, json};

use super::callers::Driver;
use super::checker::History;
use super::revision::{Moment, text};
use crate::shop::{list_or_none, with};
use crate::tables::Item;

impl Driver<'_> {
    /// Books a series, and then moves, extends or dismisses it just as one of its dates is cancelled.
    pub async fn rearrange_a_series(&mut self) -> Value {
        let town = self.town;
        let series = town.staff("book", with(self.wish(), json!({"repeat": {"count": self.pick(&[3, 3, 12])}}))).await;
        let id = |n: usize| &series["booked"][n]["id"];
        let (action, mut fields) = match self.rng.random_range(0..4) {
            0 => ("extend", json!({"booking_id": id(0), "count": 2})),
            1 => ("dismiss", json!({"id": series["series_id"]})),
            _ => ("move", with(self.new_time(id(0)), json!({"rest_of_series": true}))),
        };
        let cancel = town.staff("cancel", json!({"booking_id": id(2)}));
        let mut reply = futures::join!(town.staff(action, fields.clone()), cancel).0;
        while reply["cursor"].is_string() && self.rng.random_bool(0.8) {
            fields["cursor"] = reply["cursor"].take();
            reply = town.staff(action, fields.clone()).await;
        }
        reply
    }
}

impl History {
    /// Staff learn that a series is about to end from the dates in its item, so those must be the dates that it has to come.
    pub fn wrong_series_dates(&self, scratch: &[Item], now: Moment) -> Vec<String> {
        let today = now.date_naive().to_string();
        let mut booked = BTreeMap::<&str, Vec<&str>>::new();
        for booking in self.latest("bookings").filter(|it| it.is_active() && it.date() > today.as_str()) {
            booked.entry(text(&booking.data["series"])).or_default().push(booking.date());
        }
        booked.remove("");
        let mut wrong = vec![];
        for item in scratch.iter().filter(|item| item.shelf() == "series_dates") {
            let data = item.data();
            let noted = list_or_none(&data["dates"]).iter().map(text).filter(|date| *date > today.as_str());
            let mut dates = booked.remove(item.text("sk")).unwrap_or_default();
            dates.sort();
            wrong.extend((!noted.eq(dates.clone())).then(|| format!("a series has {dates:?}, and not {data}")));
        }
        wrong.into_iter().chain(booked.keys().map(|series| format!("the dates of {series} are not noted"))).collect()
    }
}
