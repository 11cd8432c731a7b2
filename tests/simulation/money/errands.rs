//! The errands that hold, pay for and refund bookings, and that sell and spend packs.

use chrono::TimeDelta;
use futures::future::join_all;
use futures::join;
use rand::RngExt;
use serde_json::{Value, json};

use self::MoneyErrand::{Deposit, Other, Pack, Refunds, Revisit};
use super::{Cashier, HOLD_MINUTES};
use crate::shop::{list_or_none, phone, with};
use crate::simulation::callers::Driver;
use crate::simulation::revision::{moment, text};

#[derive(Clone, Copy, Debug)]
pub enum MoneyErrand {
    Deposit,
    Pack,
    /// Changes a recent booking in several ways at once, and pays any deposit that it then waits for.
    Revisit,
    Refunds,
    /// One of the errands in `agents` and `staff`.
    Other,
}

/// Every kind, each as often as it is to be picked.
pub const MONEY_ERRANDS: &[MoneyErrand] =
    &[Deposit, Deposit, Deposit, Deposit, Deposit, Deposit, Pack, Revisit, Revisit, Refunds, Other];

/// One of the things that may happen to a booking while its money is on its way.
enum Rival {
    Staff(&'static str, Value),
    /// Staff send the same call twice, under one idempotency key.
    Repeated(&'static str, Value),
    Owner(&'static str, Value),
    /// The customer's agent calls a tool, and agrees to any preview.
    Agent(&'static str, Value),
    Seconds(i64),
}

impl Driver<'_> {
    pub async fn handle_money(&mut self, errands: &[MoneyErrand], cashier: &Cashier) {
        match self.pick(errands) {
            Deposit => self.pay_a_deposit(cashier).await,
            Pack => self.spend_a_pack().await,
            Revisit => {
                let id = self.booking().0;
                let bookings = [self.look_up(&id).await];
                self.meddle(&bookings, 3, 100).await;
                self.check_out(cashier, &self.look_up(&id).await).await;
            }
            Refunds => self.clear_the_refunds().await,
            Other if self.rng.random() => self.as_staff().await,
            Other => self.as_agent().await,
        }
    }

    /// Staff's view of a booking.
    async fn look_up(&self, id: &Value) -> Value {
        self.town.staff("booking", json!({"booking_id": id})).await["booking"].take()
    }

    /// A date in the late window or, more often, one that has room.
    fn roomy_date(&mut self) -> String {
        if self.rng.random_bool(0.3) { self.date() } else { format!("2027-01-{}", self.rng.random_range(16..=31)) }
    }

    fn roomy_wish(&mut self) -> Value {
        let number = phone(self.rng.random_range(0..24));
        with(self.wish(), json!({"date": self.roomy_date(), "customer_phone": number}))
    }

    /// Calls a tool as the agent of whoever has the number in `arguments`, and agrees to any preview.
    async fn agree(&mut self, tool: &str, arguments: Value) -> Value {
        let key = self.key(&arguments["customer_phone"]);
        let reply = self.town.tool(&key, tool, arguments.clone()).await;
        if reply["status"] != "preview" {
            return reply;
        }
        self.town.tool(&key, tool, with(arguments, json!({"customer_confirmed": true}))).await
    }

    /// Books for one, a party, a course or a series, and gives staff's view of the first few bookings.
    async fn hold(&mut self) -> Vec<Value> {
        let wish = self.roomy_wish();
        let party = json!({"also_for": ["Nina"], "extra_services": null, "staff": null, "service": "cut"});
        let reply = match self.rng.random_range(0..8) {
            0 | 1 => self.agree("create_booking", with(wish, party)).await,
            2 => self.agree("create_booking", with(wish, json!({"repeat_times": 3}))).await,
            3 | 4 => {
                let repeat = self.pick(&[None, Some(2), Some(3), Some(3), Some(3), Some(14)]);
                let asks = json!({"deposit": true, "repeat": repeat.map(|count| json!({"count": count}))});
                self.town.staff("book", with(wish, asks)).await
            }
            _ => self.agree("create_booking", wish).await,
        };
        let others = ["party", "dates", "booked"].iter().flat_map(|list| list_or_none(&reply[list]));
        let others = others.map(|it| &it["id"]).filter(|id| **id != reply["booking"]["id"]).take(1);
        let ids = [&reply["booking"]["id"]].into_iter().chain(others).filter(|id| id.is_string());
        join_all(ids.map(|id| self.look_up(id))).await
    }

    /// Holds a time and goes to pay for it, while other things happen to the booking. More may happen afterwards.
    async fn pay_a_deposit(&mut self, cashier: &Cashier) {
        let bookings = self.hold().await;
        let Some(first) = bookings.first() else { return };
        let (mut rival, during, after) = (self.another(), self.rng.random_range(0..3), self.rng.random_range(0..3));
        join!(self.check_out(cashier, first), rival.meddle(&bookings, during, 900));
        self.meddle(&bookings, after, 200).await;
        if self.rng.random_bool(0.3) {
            let id = self.pick(&bookings)["id"].take();
            self.check_out(cashier, &self.look_up(&id).await).await;
        }
    }

    /// Presses Pay on one phone or two, and most often pays whatever each was sent to.
    async fn check_out(&mut self, cashier: &Cashier, booking: &Value) {
        let Some(url) = booking["pay_url"].as_str() else { return };
        let wire = &self.town.wire;
        let last_moment = moment(text(&booking["pay_by"])) - TimeDelta::minutes(2);
        let is_last_moment = self.rng.random_bool(0.25);
        while is_last_moment && self.town.desk.engine.world.now() < last_moment {
            wire.delay(100).await;
        }
        let phones = self.pick(&[0, 1, 1, 1, 2, 2]);
        let visits = (0..phones).map(|_| {
            let (hesitation, pays, comes_back) = (
                if is_last_moment { 200 } else { self.pick(&[50, 400, 1500]) },
                self.rng.random_bool(0.85),
                self.rng.random_bool(0.6),
            );
            async move {
                wire.delay(hesitation).await;
                let session = cashier.press(url).await;
                wire.delay(hesitation).await;
                if let Some(session) = session.filter(|_| pays) {
                    cashier.pay(&session, comes_back).await;
                }
            }
        });
        join_all(visits.collect::<Vec<_>>()).await;
    }

    /// Has `count` things happen to any of `bookings`, each within so many milliseconds.
    async fn meddle(&mut self, bookings: &[Value], count: usize, within: u64) {
        let mut rivals = vec![];
        for _ in 0..count {
            let booking = self.pick(bookings);
            rivals.extend(booking.is_object().then(|| (self.another(), self.rival(&booking))));
        }
        join_all(rivals.into_iter().map(|(driver, rival)| driver.act(rival, within))).await;
    }

    fn rival(&mut self, booking: &Value) -> Rival {
        let on = |fields| with(json!({"booking_id": booking["id"]}), fields);
        let hers = |fields| on(with(json!({"customer_phone": booking["customer_phone"]}), fields));
        let amount = self.pick(&[None, Some(5), Some(20), Some(40)]);
        let time = json!({"new_date": self.roomy_date(), "new_time": self.time()});
        match self.rng.random_range(0..24) {
            0..=2 => Rival::Repeated("pay", on(json!({"amount": amount, "method": "pix", "tip": self.pick(&[0, 3])}))),
            3 => Rival::Staff("pay", on(json!({"method": "pack"}))),
            4..=6 => {
                let method = self.pick(&[None, None, Some("cash"), Some("pack")]);
                Rival::Repeated("refund", on(json!({"amount": amount, "method": method})))
            }
            7 => Rival::Staff("set_status", on(json!({"status": "confirmed"}))),
            8 => {
                let marks = [
                    json!({"status": self.pick(&["cancelled", "rejected", "no_show", "completed"])}),
                    json!({"paid": amount}),
                    json!({"payment_status": self.pick(&["none", "authorized", "captured", "refunded"])}),
                ];
                Rival::Staff("set_status", on(self.pick(&marks)))
            }
            9 | 10 => {
                let whose = self.pick(&[None, Some("customer"), Some("business")]);
                let rest = booking["series_id"].is_string() && self.rng.random_bool(0.3);
                Rival::Staff("cancel", on(json!({"whose": whose, "rest_of_series": rest})))
            }
            11..=13 => Rival::Agent("cancel_booking", hers(json!({}))),
            14 => Rival::Agent("reschedule_booking", hers(time)),
            15 | 16 => {
                Rival::Agent("reschedule_booking", hers(json!({"service": self.pick(&["cut", "colour", "nails"])})))
            }
            17 => Rival::Agent("reschedule_booking", hers(json!({"customer_name": self.pick(&["Carla", "Sian"])}))),
            18 => Rival::Staff("move", on(time)),
            19 | 20 => {
                let status = self.pick(&["confirmed", "pending_confirmation", "cancelled", "completed"]);
                let payment = self.pick(&["none", "captured", "captured", "refunded"]);
                let mark = json!({"appointmentId": booking["id"], "status": status, "paymentStatus": payment});
                Rival::Owner("update_appointment_status", with(mark, json!({"professionalId": "ana"})))
            }
            21 | 22 => {
                let other = self.town.calls.borrow().iter().rev().find_map(|call| {
                    call.reply
                        .get("booking")
                        .filter(|it| it["customer_id"].is_string() && it["id"] != booking["id"])
                        .cloned()
                });
                let kind = self.pick(&[0, 0, 1, 3, 4]);
                let (action, fields) = self.change_to(kind, booking, other.as_ref().unwrap_or(booking));
                Rival::Staff(action, fields)
            }
            _ => Rival::Seconds(self.pick(&[HOLD_MINUTES * 30, HOLD_MINUTES * 60, 3 * 3600])),
        }
    }

    async fn act(mut self, rival: Rival, within: u64) {
        let town = self.town;
        town.wire.delay(within).await;
        match rival {
            Rival::Staff(action, fields) => _ = town.staff(action, fields).await,
            Rival::Repeated(action, fields) => {
                let fields = with(fields, json!({"idempotency_key": town.unique()}));
                let again = async {
                    town.wire.delay(200).await;
                    town.staff(action, fields.clone()).await
                };
                join!(town.staff(action, fields.clone()), again);
            }
            Rival::Owner(tool, arguments) => _ = town.tool(&town.owner, tool, arguments).await,
            Rival::Agent(tool, arguments) => _ = self.agree(tool, arguments).await,
            Rival::Seconds(seconds) => town.desk.advance(seconds),
        }
    }

    /// Sells a pack to a customer who has two bookings. Those and new ones then take its credits all at once, while staff adjust it.
    async fn spend_a_pack(&mut self) {
        let town = self.town;
        let who = json!({"customer_name": "Carla", "customer_phone": self.roomy_wish()["customer_phone"]});
        let mut wish = || with(with(self.roomy_wish(), who.clone()), json!({"service": "cut", "staff": null}));
        let [first, second, third, fourth] = [wish(), wish(), wish(), wish()];
        let booked = join_all([first, second].map(|wish| town.staff("book", wish))).await;
        let first = &booked[0]["booking"];
        let pack = json!({"customer_id": first["customer_id"], "pack": self.pick(&["pair", "brief"])});
        if pack["customer_id"].is_null() {
            return;
        }
        self.another().act(Rival::Repeated("sell_pack", with(pack.clone(), json!({"method": "card"}))), 1).await;
        let spend =
            |reply: &Value| Rival::Staff("pay", json!({"booking_id": reply["booking"]["id"], "method": "pack"}));
        let mut rivals: Vec<Rival> = booked.iter().map(spend).collect();
        let adjustment = json!({"left": self.rng.random_range(0..2), "refund": self.pick(&[None, Some(30)])});
        let others = [
            Rival::Staff("book", third),
            Rival::Agent("create_booking", fourth),
            Rival::Staff("set_pack", with(pack.clone(), adjustment)),
            Rival::Staff("sell_pack", pack),
            self.rival(first),
        ];
        rivals.extend(others.into_iter().filter(|_| self.rng.random_bool(0.6)));
        join_all(rivals.into_iter().map(|rival| self.another().act(rival, 100)).collect::<Vec<_>>()).await;

        let made = self.town.bookings.borrow().iter().rfind(|(_, number)| *number == who["customer_phone"]).cloned();
        if let Some((id, _)) = made {
            self.meddle(&[self.look_up(&id).await], 2, 100).await;
        }
    }

    /// Two of the staff see to the same item under `money` in `pending`.
    async fn clear_the_refunds(&mut self) {
        let town = self.town;
        let pending = town.staff("pending", json!({})).await;
        let Some(item) = list_or_none(&pending["money"]).last() else { return };
        let id = &item["booking"]["id"];
        let choices = [
            ("refund", json!({"booking_id": id})),
            ("refund", json!({"booking_id": id, "method": "cash"})),
            ("dismiss", json!({"id": id})),
        ];
        join_all([self.pick(&choices), self.pick(&choices)].map(|(action, fields)| town.staff(action, fields))).await;
    }
}
