//! What agents do: for customers, the front desk and the owner.

use futures::future::join_all;
use rand::RngExt;
use serde_json::{Value, json};

use super::callers::Driver;
use crate::shop::{Shop, with};

impl Driver<'_> {
    pub async fn as_agent(&mut self) {
        let town = self.town;
        let (id, phone) = self.booking();
        let key = self.key(&phone);
        let owner = &town.owner;
        match self.errand(38) {
            0..=4 => return self.book().await,
            21 | 22 => return self.flood().await,
            23 | 24 => return self.book_while_barring().await,
            25 => return self.book_while_losing_the_prerequisite().await,
            29 | 30 => return self.use_the_page(id, phone).await,
            31 | 32 => self.act_for_a_customer().await,
            33 => self.book_in_two_spellings().await,
            34 => self.correct_a_name().await,
            35 => return self.book_a_course().await,
            36 | 37 => self.book_and_change_place().await,
            26 | 27 => {
                let instead = json!({"booking_id": id, "customer_phone": phone, "service": self.pick(&["cut", "colour", "nails", "tint"])});
                town.tool(&key, "find_slots", json!({"booking_id": id, "until": self.date()})).await;
                town.tool(&key, "reschedule_booking", instead.clone()).await;
                town.tool(&key, "reschedule_booking", with(instead, json!({"customer_confirmed": true}))).await
            }
            28 => {
                let late = json!({"text": "Carla is late", "booking_id": id, "customer_phone": phone});
                futures::join!(town.tool(&key, "leave_message", late.clone()), town.tool(&key, "leave_message", late)).0
            }
            5..=7 => {
                town.tool(&key, "reschedule_booking", with(self.new_time(&id), json!({"customer_phone": phone}))).await
            }
            8..=10 => town.tool(&key, "cancel_booking", json!({"booking_id": id, "customer_phone": phone})).await,
            17 => {
                let booking =
                    town.tool(&key, "cancel_booking", json!({"booking_id": id, "customer_phone": phone})).await;
                let own_time = json!({"booking_id": id, "customer_phone": phone, "new_date": booking["booking"]["date"], "new_time": booking["booking"]["start"]});
                town.tool(self.pick(&[&key, &key, owner]), "reschedule_booking", own_time).await
            }
            18 | 19 => {
                let to =
                    with(self.new_time(&id), json!({"customer_phone": phone, "staff": self.pick(&["ana", "bia"])}));
                town.tool(&key, "reschedule_booking", to.clone()).await;
                town.tool(&key, "reschedule_booking", with(to, json!({"customer_confirmed": true}))).await
            }
            20 if self.rng.random() => town.tool(owner, "reschedule_booking", self.new_time(&id)).await,
            20 => town.tool(owner, "cancel_booking", json!({"booking_id": id})).await,
            11 => town.tool(&key, "find_slots", json!({"service": "cut", "date": self.date()})).await,
            12 => town.tool(&key, "find_bookings", json!({"customer_phone": phone, "include_past": true})).await,
            13 | 14 => {
                let status = self.pick(&["confirmed", "confirmed", "rejected", "completed"]);
                let payment = self.pick(&["none", "captured"]);
                let change =
                    json!({"appointmentId": id, "professionalId": "ana", "status": status, "paymentStatus": payment});
                town.tool(owner, "update_appointment_status", change).await
            }
            15 => {
                let mut join = || {
                    let wish = json!({"service": "cut", "date": self.date(), "customer_name": "Carla", "customer_phone": phone});
                    town.tool(&key, "join_waitlist", wish)
                };
                futures::future::join(join(), join()).await;
                town.tool(&key, "leave_waitlist", json!({"customer_phone": phone})).await
            }
            _ => {
                let look_ups = [
                    ("list_services", json!({})),
                    ("get_appointments_today", json!({})),
                    ("get_customer_by_phone", json!({"phone": self.phone()})),
                    ("find_customers", json!({"notSeenSince": "2027-01-01"})),
                    ("get_report", json!({"from": "2027-01-10", "to": "2027-01-12", "by": "staff"})),
                    ("get_revenue_summary", json!({"period": "week"})),
                ];
                let (tool, arguments) = self.pick(&look_ups);
                town.tool(owner, tool, arguments).await
            }
        };
    }

    /// Picks how to call: with the front desk's key, as a verified or an unverified customer, or with no key.
    pub fn key(&mut self, phone: &Value) -> Shop {
        let customer = &self.town.customer;
        let verified = customer.called_from(phone.as_str().unwrap_or_default());
        self.pick(&[self.town.desk.clone(), verified.clone(), verified, customer.clone(), customer.without_a_key()])
    }

    /// Asks for up to three previews for one phone, and confirms them all at once. The first is sometimes confirmed
    /// twice.
    async fn book(&mut self) {
        let town = self.town;
        let phone = json!(self.phone());
        let key = self.key(&phone);
        let mut shown = vec![];
        for _ in 0..self.rng.random_range(1..=3) {
            let mut wish = with(self.wish(), json!({"customer_phone": phone}));
            if self.rng.random_bool(0.25) {
                wish = with(
                    wish,
                    json!({"also_for": ["Nina"], "extra_services": null, "notes": "Carla's note", "language": "en"}),
                );
            }
            if town.tool(&key, "create_booking", wish.clone()).await["status"] == "preview" {
                shown.push(with(wish, json!({"customer_confirmed": true})));
            }
        }
        shown.extend(shown.first().filter(|_| self.rng.random_bool(0.3)).cloned());
        join_all(shown.into_iter().map(|wish| town.tool(&key, "create_booking", wish))).await;
    }

    /// Confirms a course twice at once, just as staff book its second date.
    async fn book_a_course(&mut self) {
        let town = self.town;
        let single = self.wish();
        let wish = with(single.clone(), json!({"repeat_times": self.rng.random_range(2..=3)}));
        let key = self.key(&wish["customer_phone"]);
        let shown = town.tool(&key, "create_booking", wish.clone()).await;
        let confirm = || town.tool(&key, "create_booking", with(wish.clone(), json!({"customer_confirmed": true})));
        let rival = json!({"date": shown["dates"][1]["date"], "customer_phone": self.phone()});
        futures::join!(confirm(), confirm(), town.staff("book", with(single, rival)));
    }

    /// Books under a misheard name and corrects it, just as staff note something about that customer or book her again.
    async fn correct_a_name(&mut self) -> Value {
        let town = self.town;
        let who = json!({"customer_name": self.pick(&["Shawn", "Carla"]), "customer_phone": self.phone()});
        let wish = with(self.wish(), who.clone());
        let key = self.key(&who["customer_phone"]);
        town.tool(&key, "create_booking", wish.clone()).await;
        let made = town.tool(&key, "create_booking", with(wish, json!({"customer_confirmed": true}))).await;
        let mut change = json!({"booking_id": made["booking"]["id"]});
        if self.rng.random_bool(0.3) {
            change = self.new_time(&made["booking"]["id"]);
        }
        let change = with(with(change, who.clone()), json!({"customer_name": self.pick(&["Sian", "Davi", "Carla"])}));
        let rivals = [("set_customer", json!({"note": "Early"})), ("book", self.wish())];
        let (action, fields) = self.pick(&rivals);
        let rival = async {
            town.wire.delay(150).await;
            town.staff(action, with(fields, who)).await
        };
        futures::join!(town.tool(&key, "reschedule_booking", change), rival).0
    }
}
