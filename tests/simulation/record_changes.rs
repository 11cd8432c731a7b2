//! The errands that merge, renumber, rename and erase customers, and that let another number act for one.

use futures::future::join_all;
use futures::join;
use rand::RngExt;
use serde_json::{Value, json};

use super::callers::{Driver, Town};
use super::revision::text;
use crate::shop::{Shop, list_or_none, phone, with};

/// How the names start that only one errand uses, so that any trace of one can be searched for once she is erased.
pub const PRIVATE_NAME: &str = "Zelia";
/// How many kinds of change [`Driver::change_to`] has. Each of the first five is also an errand of its own.
const CHANGES: u32 = 8;

/// A staff action, and its fields.
type Change = (&'static str, Value);

impl Town {
    async fn after_a_moment(&self, (action, fields): Change) -> Value {
        self.wire.delay(60).await;
        self.staff(action, fields).await
    }

    /// Confirms a `wish` that has been previewed, while staff make `changes`.
    async fn confirm_during(&self, key: &Shop, wish: Value, changes: Vec<Change>) -> Value {
        let confirm = async {
            self.wire.delay(60).await;
            self.tool(key, "create_booking", with(wish, json!({"customer_confirmed": true}))).await
        };
        join!(confirm, join_all(changes.into_iter().map(|change| self.after_a_moment(change)))).0
    }

    /// Finishes each merge and new number that `pending` lists as interrupted.
    pub async fn finish_changes_to_customers(&self) {
        for customer in list_or_none(&self.staff("pending", json!({})).await["unfinished_customers"]) {
            let mut fields = json!({"customer_id": customer["customer_id"]});
            loop {
                fields["cursor"] = self.staff("set_customer", fields.clone()).await["cursor"].take();
                if fields["cursor"].is_null() {
                    break;
                }
            }
        }
    }
}

impl Driver<'_> {
    /// Staff's view of one of the latest bookings. Half the time it is a new one, which may have made its customer's record.
    async fn someones_booking(&mut self) -> Value {
        let mut reply = if self.rng.random() {
            self.town.staff("booking", json!({"booking_id": self.booking().0})).await
        } else {
            let wish = with(self.wish(), json!({"customer_name": self.name(), "date": self.quiet_date()}));
            self.town.staff("book", wish).await
        };
        reply["booking"].take()
    }

    fn name(&mut self) -> &'static str {
        self.pick(&["Carla", "CÁRLA", "Carla Dias", "Dias, Carla", "Davi", "Davi Luz", "Olga"])
    }

    /// A date that is bookable, and that few other errands use.
    fn quiet_date(&mut self) -> String {
        format!("2027-02-{:02}", self.rng.random_range(1..=20))
    }

    fn quiet_wish(&mut self, name: &Value, number: &Value) -> Value {
        json!({"service": "cut", "date": self.quiet_date(), "time": self.time(), "customer_name": name, "customer_phone": number})
    }

    /// One `kind` of change to the customer of the booking `hers`. A merge is with the customer of `other`.
    pub fn change_to(&mut self, kind: u32, hers: &Value, other: &Value) -> Change {
        let id = &hers["customer_id"];
        let set = |fields| ("set_customer", with(json!({"customer_id": id}), fields));
        match kind {
            0 => {
                let ids = [id, &other["customer_id"]];
                let keep = self.rng.random_range(0..2);
                ("merge_customers", json!({"keep": ids[keep], "merge": ids[1 - keep]}))
            }
            1 if self.rng.random_bool(0.1) => set(json!({"no_phone": true})),
            1 => set(json!({"customer_phone": self.phone()})),
            2 => set(json!({"customer_name": self.name()})),
            3 => ("erase", json!({"customer_id": id})),
            4 => {
                let name = json!({"customer_name": self.name()});
                let number = json!({"customer_phone": self.phone()});
                let correction = self.pick(&[name.clone(), number.clone(), with(name, number)]);
                ("edit", with(correction, json!({"booking_id": hers["id"]})))
            }
            5 => set(json!({"note": self.town.unique()})),
            6 => ("set_customer", json!({"customer_phone": hers["customer_phone"], "note": self.town.unique()})),
            _ => set(json!({"barred": true})),
        }
    }

    /// Makes one `kind` of change to a customer, just as she books and someone else makes another change. Assistants may be
    /// adding to her note too.
    pub async fn change_a_customer(&mut self, kind: u32) -> Value {
        let town = self.town;
        let hers = self.someones_booking().await;
        let other = if kind == 0 { self.someones_booking().await } else { hers.clone() };
        if hers["customer_id"].is_null() {
            return Value::Null;
        }
        let note_or_bar = self.rng.random_range(5..CHANGES);
        let (action, fields) = self.change_to(note_or_bar, &hers, &other);
        town.staff(action, fields).await;

        let key = self.key(&hers["customer_phone"]);
        let wish = self.quiet_wish(&hers["customer_name"], &hers["customer_phone"]);
        town.tool(&key, "create_booking", wish.clone()).await;
        let rival = self.rng.random_range(0..CHANGES);
        let changes = vec![self.change_to(kind, &hers, &other), self.change_to(rival, &other, &hers)];
        let mut numbers = vec![hers["customer_phone"].clone(), other["customer_phone"].clone()];
        numbers.extend(changes.iter().map(|(_, fields)| fields["customer_phone"].clone()).filter(Value::is_string));
        let is_noted = self.rng.random_bool(0.4);
        let lines = join_all(is_noted.then(|| town.add_note_lines(&hers["customer_id"])));
        let (reply, _) = join!(town.confirm_during(&key, wish, changes), lines);

        // Otherwise every number would soon be barred.
        if note_or_bar.max(rival) == CHANGES - 1 {
            numbers.dedup();
            let lift = |number| town.staff("set_customer", json!({"customer_phone": number, "barred": false}));
            join_all(numbers.into_iter().map(lift)).await;
        }
        reply
    }

    /// A carer books, moves or cancels for a customer, just as staff take the carer's number off her record or bar it.
    pub async fn act_for_a_customer(&mut self) -> Value {
        let town = self.town;
        let hers = self.someones_booking().await;
        if hers["customer_id"].is_null() {
            return Value::Null;
        }
        let number = phone(self.rng.random_range(50..54));
        let carer = town.customer.called_from(&number);
        let allow = |numbers: &[&str]| json!({"customer_id": hers["customer_id"], "other_phones": numbers});
        let bar = |barred| json!({"customer_phone": number, "barred": barred});
        join!(town.staff("set_customer", allow(&[&number])), town.staff("set_customer", bar(false)));

        let stop = ("set_customer", self.pick(&[allow(&[]), allow(&[]), bar(true)]));
        let booking = json!({"booking_id": hers["id"]});
        let (tool, arguments) = match self.rng.random_range(0..3) {
            0 => ("cancel_booking", booking),
            1 => ("reschedule_booking", with(booking, json!({"new_date": self.quiet_date(), "new_time": self.time()}))),
            _ => {
                let wish = self.quiet_wish(&hers["customer_name"], &json!(number));
                town.tool(&carer, "create_booking", wish.clone()).await;
                return town.confirm_during(&carer, wish, vec![stop]).await;
            }
        };
        join!(town.tool(&carer, tool, arguments), town.after_a_moment(stop)).0
    }

    /// Makes a customer's first bookings at once, in different spellings. A near name follows, which one of the staff dismisses
    /// as another merges it.
    pub async fn book_in_two_spellings(&mut self) -> Value {
        let town = self.town;
        let number = json!(phone(self.rng.random_range(100..1000)));
        let key = self.key(&number);
        let [first, second, near] =
            ["Carla Dias", "DIAS, Cárla", "Carla"].map(|name| self.quiet_wish(&json!(name), &number));
        town.tool(&key, "create_booking", first.clone()).await;
        town.confirm_during(&key, first, vec![("book", second)]).await;

        let booked = town.staff("book", near).await["booking"].take();
        let Some(other) = list_or_none(&booked["possible_duplicates"]).first() else { return booked };
        let merge = self.change_to(0, &booked, other);
        join!(town.after_a_moment(("dismiss", json!({"id": booked["customer_id"]}))), town.after_a_moment(merge)).0
    }

    /// Erases someone who has bookings, a message and a place on the waitlist, just as she books again, gets a new number or is merged.
    pub async fn erase_without_a_trace(&mut self) -> Value {
        let town = self.town;
        let mut records = vec![];
        for _ in 0..2 {
            let name = json!(format!("{PRIVATE_NAME}{}x", town.unique().replace("staff-", "")));
            let number = json!(phone(self.rng.random_range(60..64)));
            let who = json!({"customer_name": name, "customer_phone": number});
            let entry = with(who.clone(), json!({"service": "cut", "date": self.quiet_date()}));
            let (booked, message, waiting) = join!(
                town.staff("book", self.quiet_wish(&name, &number)),
                town.tool(&town.desk, "leave_message", with(who, json!({"text": format!("From {}", text(&name))}))),
                town.tool(&town.desk, "join_waitlist", entry),
            );
            // A call that had no answer may yet be stored, after the erasure.
            if [&booked, &message, &waiting].iter().any(|reply| reply["ok"] != true) {
                return booked;
            }
            records.push(booked["booking"].clone());
        }
        let hers = &records[0];
        let rival = match self.rng.random_range(0..3) {
            0 => self.change_to(0, hers, &records[1]),
            1 => {
                let number = phone(self.rng.random_range(60..64));
                ("set_customer", json!({"customer_id": hers["customer_id"], "customer_phone": number}))
            }
            _ => ("book", self.quiet_wish(&hers["customer_name"], &hers["customer_phone"])),
        };
        let erase = async {
            town.wire.delay(300).await;
            town.staff("erase", json!({"customer_id": hers["customer_id"]})).await
        };
        join!(erase, town.after_a_moment(rival)).0
    }
}
