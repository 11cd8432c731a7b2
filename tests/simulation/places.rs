//! Errands that book Cleo at both of her places, and the rule that she has time to get from one to the other.

use chrono::TimeDelta;
use rand::RngExt;
use serde_json::{Value, json};

use super::callers::{Driver, TRAVEL_MINUTES};
use super::checker::History;
use super::revision::{RecordState, overlap};
use crate::shop::with;

impl Driver<'_> {
    /// Books her last half hour at one place and her first at the other, at once. Midnight in UTC lies between them, so the two
    /// share no day item. No other errand uses the date.
    pub async fn book_at_both_places(&mut self) -> Value {
        let date = format!("2029-{:02}-{:02}", self.rng.random_range(1..=12), self.rng.random_range(1..=28));
        let book = |time: &str, name: &str| {
            self.town.staff("book", json!({"service": "wax", "date": date, "time": time, "customer_name": name}))
        };
        futures::join!(book("20:30", "Lena"), book("21:00", "Nina")).0
    }

    /// Books at one place, and moves to the other just as staff take the time next to it.
    pub async fn book_and_change_place(&mut self) -> Value {
        let town = self.town;
        let wish =
            with(self.wish(), json!({"service": "wax", "staff": null, "extra_services": null, "time": self.time()}));
        let key = self.key(&wish["customer_phone"]);
        town.tool(&key, "create_booking", wish.clone()).await;
        let made = town.tool(&key, "create_booking", with(wish.clone(), json!({"customer_confirmed": true}))).await;
        let (place, time, next_to_it) = if made["booking"]["place_id"] == "south" {
            ("north", "20:30", "21:00")
        } else {
            ("south", "21:00", "20:30")
        };
        let to = json!({"booking_id": made["booking"]["id"], "customer_phone": wish["customer_phone"], "new_time": time, "place": place});
        let to = with(to, json!({"new_date": wish["date"]}));
        town.tool(&key, "reschedule_booking", to.clone()).await;
        let confirm = town.tool(&key, "reschedule_booking", with(to, json!({"customer_confirmed": true})));
        let rival = with(wish, json!({"time": next_to_it, "customer_phone": self.phone()}));
        futures::join!(confirm, town.staff("book", rival)).0
    }
}

impl History {
    pub fn has_places(&self) -> bool {
        self.current("business#file").is_some_and(|file| file.data["config"]["places"].is_array())
    }
}

/// Whether two bookings have the same person at different places, with too little time between them.
pub fn is_too_near(one: &RecordState, other: &RecordState) -> bool {
    let [(here, who), (there, whom)] =
        [one, other].map(|it| (&it.data["plan"]["place"]["id"], &it.data["plan"]["first"]["staff_id"]));
    let (travel, (start, end)) = (TimeDelta::minutes(TRAVEL_MINUTES), one.span());
    who == whom
        && here.is_string()
        && there.is_string()
        && here != there
        && overlap((start - travel, end + travel), other.span())
}
