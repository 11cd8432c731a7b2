//! What staff do, often two of them at once.

use rand::RngExt;
use serde_json::{Value, json};

use super::callers::{Driver, business};
use crate::shop::{TODAY, list_or_none, with};

impl Driver<'_> {
    fn row(&mut self) -> Value {
        let mut row = self.wish();
        if let Some(extra) = row.as_object_mut().and_then(|fields| fields.remove("extra_services")) {
            row["service"] = format!("{} + {}", row["service"], extra[0]).replace('"', "").into();
        }
        row
    }

    /// Seats a pupil in a class that has met, and changes its mind about whether they came.
    async fn take_the_register(&mut self) -> Value {
        let seat =
            json!({"service": "yoga", "staff": "bia", "date": "2027-01-10", "time": "22:00", "customer_name": "Pupil"});
        let mut reply = self.town.staff("book", seat).await;
        for status in [self.pick(&["completed", "no_show"]), self.pick(&["completed", "confirmed"]), "no_show"] {
            reply =
                self.town.staff("set_status", json!({"booking_id": reply["booking"]["id"], "status": status})).await;
        }
        reply
    }

    /// Ana and Bia mark their parts of one visit at once, and one of them then changes her mind.
    async fn mark_a_shared_visit(&mut self) -> Value {
        let town = self.town;
        let date = format!("2026-10-{}", self.rng.random_range(10..30));
        let visit = json!({"service": "cut", "extra_services": ["nails"], "staff": "ana + bia", "date": date, "time": self.time()});
        let id = town.staff("book", with(visit, json!({"customer_name": "Lena"}))).await["booking"]["id"].take();
        let mut mark = |who: usize| {
            let status = self.pick(&["completed", "completed", "no_show", "confirmed", "cancelled"]);
            let marked = json!({"appointmentId": id, "professionalId": (["ana", "bia"][who]), "status": status});
            town.tool(&town.professionals[who], "update_appointment_status", marked)
        };
        futures::join!(mark(0), mark(1));
        mark(0).await
    }

    /// Two owners save over the same settings at once, and a file then takes their edits back.
    pub async fn edit_the_settings(&self) {
        let town = self.town;
        let seen = town.staff("config", json!({})).await;
        let edit = |about: &str| json!({"config": with(seen["config"].clone(), json!({"about": about})), "if_revision": seen["revision"]});
        futures::join!(town.staff("apply", edit("Parking")), town.staff("apply", edit("No parking")));
        town.staff("apply", json!({"config": with(seen["config"].clone(), json!({"about": null})), "overwrite": true}))
            .await;
    }

    pub async fn as_staff(&mut self) {
        let town = self.town;
        let (id, phone) = self.booking();
        let twice = async |action, fields: Value| {
            futures::join!(town.staff(action, fields.clone()), town.staff(action, fields)).0
        };
        match self.errand(64) {
            0 | 1 => {
                town.staff("book", with(self.wish(), json!({"customer_phone": self.pick(&[phone, Value::Null])}))).await
            }
            2 => {
                let how = json!({"staff": self.pick(&[None, Some("ana"), Some("bia + bia")]), "strict": self.rng.random_bool(0.3), "if_revision": self.pick(&[None, Some(1), Some(2)])});
                town.staff("move", with(self.new_time(&id), how)).await
            }
            21 | 22 => {
                let cancelled = town.staff("cancel", json!({"booking_id": id})).await;
                let undo =
                    json!({"booking_id": id, "status": "confirmed", "if_revision": cancelled["booking"]["revision"]});
                twice("set_status", undo).await
            }
            27 | 28 => {
                let pending = town.staff("pending", json!({})).await;
                let Some(flagged) =
                    list_or_none(&pending["conflicts"]).last().or(list_or_none(&pending["doubtful"]).last())
                else {
                    return;
                };
                twice("dismiss", json!({"id": flagged["booking"]["id"]})).await
            }
            29 => {
                let mut flood = json!({"since": TODAY, "key_id": self.pick(&[None, Some("public")])});
                flood["cursor"] = town.staff("cancel_unverified", flood.clone()).await["cursor"].take();
                twice("cancel_unverified", flood).await
            }
            30..=35 => self.mind_the_customers().await,
            36 | 37 => {
                let message = json!({"text": town.unique(), "customer_name": "Carla", "customer_phone": self.phone()});
                town.tool(&town.desk, "leave_message", message).await;
                let pending = town.staff("pending", json!({})).await;
                twice("dismiss", json!({"id": pending["messages"][0]["id"]})).await
            }
            38..=40 => self.block_widely().await,
            41 | 42 => self.arrange_a_session().await,
            43 => self.add_two_sessions().await,
            44 if self.rng.random_bool(0.4) => self.arrange_a_full_class().await,
            45 => self.follow_a_calendar().await,
            46..=48 => self.take_time_while_it_is_blocked().await,
            49 => self.mark_a_shared_visit().await,
            kind @ 50..=59 => self.change_a_customer(kind % 5).await,
            60 | 61 => self.erase_without_a_trace().await,
            62 => self.book_at_both_places().await,
            63 => self.rearrange_a_series().await,
            23 | 24 => self.take_the_register().await,
            25 => {
                let standing = json!({"customer_name": format!("Standing {}", town.unique()), "customer_phone": null, "repeat": {"count": 3}});
                let standing = with(self.wish(), standing);
                town.staff("book", standing.clone()).await;
                town.staff("book", standing).await
            }
            3 | 4 => town.staff("cancel", json!({"booking_id": id})).await,
            5 => town.staff("set_status", json!({"booking_id": id, "price": self.rng.random_range(1..100)})).await,
            6..=8 => {
                let pending = town.staff("pending", json!({})).await;
                let Some(request) = list_or_none(&pending["requests"]).last() else { return };
                twice(self.pick(&["approve", "approve", "reject"]), json!({"request_id": request["id"]})).await
            }
            9 | 10 => {
                let block = json!({"staff": self.pick(&["ana", "bia"]), "date": self.date(), "start": self.time(), "end": self.pick(&["22:00", "23:00"]), "reason": self.pick(&[None, Some("Lunch")])});
                twice("unblock", json!({"block_id": town.staff("block", block).await["block_id"]})).await
            }
            11 | 12 => {
                let mut close_a_day = || town.staff("apply", json!({"config": business(&[self.date()])}));
                futures::future::join(close_a_day(), close_a_day()).await.0
            }
            13 => {
                twice(
                    "revoke_key",
                    json!({"key_id": town.staff("create_key", json!({"role": "owner"})).await["key_id"]}),
                )
                .await
            }
            14 => self.erase_as_she_stops_her_texts().await,
            15 => twice("import", json!({"rows": [self.row(), self.row()]})).await,
            19 => {
                let repeat = json!({"repeat": {"every_weeks": 1, "count": self.pick(&[3, 20])}});
                let series = town.staff("book", with(self.wish(), repeat)).await;
                town.staff("cancel", json!({"booking_id": series["booked"][1]["id"], "rest_of_series": true})).await
            }
            // Reading the whole log takes long, so this is done while it is short.
            16 | 17 if town.calls.borrow().len() < 200 => town.staff("verify", json!({})).await,
            18 => town.staff("audit", json!({"booking_id": id})).await,
            _ => town.staff(self.pick(&["bookings", "keys", "blocks"]), json!({})).await,
        };
    }
}
