//! What must stay true of customers through merges, new numbers, erasure and the upgrade, as the checker states it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::callers::CallRecord;
use super::checker::History;
use super::note_lines;
use super::record_changes::PRIVATE_NAME;
use super::revision::{RecordState, name_key, text};
use super::rules::broken;
use crate::shop::list_or_none;
use crate::tables::Item;

/// A customer's main name, followed by her other names.
pub fn names(customer: &Value) -> impl Iterator<Item = &str> {
    [&customer["name"]].into_iter().chain(list_or_none(&customer["other_names"])).filter_map(Value::as_str)
}

fn has_name(customer: &Value, name: &str) -> bool {
    names(customer).any(|own| name_key(own) == name_key(name))
}

/// Whether the customer's note has everything that was joined to make `note`.
fn has_note(customer: &Value, note: &Value) -> bool {
    let own: Vec<&str> = note_lines::parts(&customer["note"]).collect();
    note_lines::parts(note).all(|part| part.is_empty() || own.contains(&part))
}

fn is_bare(customer: &Value) -> bool {
    ["note", "email", "other_phones", "wants_texts"].iter().all(|field| customer[field].is_null())
}

/// The id and the number that a booking's contact, a customer's record or a place that she has left is under.
fn place(it: &Value) -> (&str, &str) {
    (text(&it["id"]), text(&it["phone"]))
}

impl History {
    /// The customers who have been neither erased nor merged into another.
    pub fn customers(&self) -> impl Iterator<Item = &Value> {
        self.latest("customer_records").map(|it| &it.data).filter(|it| it["name"].is_string())
    }

    /// The record that an id leads to, through any merges.
    pub fn customer(&self, id: &Value) -> &Value {
        let record = |id: &Value| Some(&self.current(&format!("customer_records#{}", id.as_str()?))?.data);
        // Without a guard, two records can be merged into each other.
        std::iter::successors(record(id), |it| record(&it["merged_into"])).take(100).last().unwrap_or(&Value::Null)
    }

    pub fn is_barred(&self, phone: &Value) -> bool {
        self.latest("phone_records").any(|it| it.data["is_barred"] == true && it.data["phone"] == *phone)
    }

    /// The record of a number as it was before the commit that wrote the records called `written`.
    fn number_before(&self, phone: &Value, written: &[String]) -> &Value {
        let records = self.shelf("phone_records");
        let mut before = records.filter_map(|(name, it)| it.iter().rev().nth(usize::from(written.contains(name))));
        before.find(|it| phone.is_string() && it.data["phone"] == *phone).map_or(&Value::Null, |it| &it.data)
    }

    /// Whether a booking is where neither its customer nor her unfinished changes lead.
    pub fn has_a_stray_booking(&self) -> bool {
        let left = self.customers().flat_map(|it| list_or_none(&it["left_behind"])).map(|left| &left["under"]);
        let places: BTreeSet<_> = self.customers().chain(left).map(place).collect();
        let mut contacts = self.latest("bookings").map(|it| &it.data["customer"]);
        contacts.any(|contact| contact["id"].is_string() && !places.contains(&place(contact)))
    }

    /// The rules that one commit of `call` broke. It wrote the records called `written`, and `entry` is its first log entry.
    pub fn broken_identities(&self, written: &[String], entry: &Value, call: Option<&CallRecord>) -> Vec<&'static str> {
        let asked = call.map_or(&Value::Null, |call| &call.arguments);
        let mut found = vec![];
        for name in written {
            let mut states = self.records[name].iter().rev();
            let new = states.next().expect("a state");
            let old = states.next().map_or(&Value::Null, |old| &old.data);
            match new.item.shelf() {
                "customer_records" => {
                    found.extend(self.broken_names(old, &new.data));
                    found.extend(self.lost_by_a_customer(old, written, entry, asked));
                    if entry["tool"] == note_lines::TOOL {
                        found.extend(note_lines::broken_by_a_line(old, &new.data));
                    }
                    if entry["tool"] == "reschedule_booking" {
                        found.extend(self.broken_by_a_new_name(old, &new.data, asked, call));
                    }
                    let is_a_strangers = self.is_from_a_customer(entry) && call.is_some_and(|it| it.number.is_none());
                    found.extend(broken([("a stranger changed a record", is_a_strangers && old.is_object())]));
                }
                "phone_records" => found.extend(self.lost_by_a_number(old, &new.data, entry, asked)),
                "bookings" => found.extend(self.broken_by_a_caller(old, new, entry, call)),
                _ => {}
            }
        }
        found
    }

    fn broken_names(&self, old: &Value, new: &Value) -> Vec<&'static str> {
        let Some(name) = new["name"].as_str() else {
            let mut kept = new.as_object().into_iter().flatten().map(|(field, _)| field.as_str());
            return broken([("a blank record holds something", kept.any(|it| !["id", "merged_into"].contains(&it)))]);
        };
        let mut others = self.customers().filter(|it| it["id"] != new["id"] && it["phone"] == new["phone"]);
        // A merge may give someone another name that is a neighbour's main one, but a name that leads to someone is never new.
        let is_taken_by =
            |it: &Value| if old.is_null() { has_name(it, name) } else { name_key(text(&it["name"])) == name_key(name) };
        broken([
            ("two records of one name on a number", others.any(is_taken_by)),
            ("a blank record came back", old.is_object() && old["name"].is_null()),
        ])
    }

    /// An agent renames a record only for a caller on its number, and only if it holds nothing but the booking.
    fn broken_by_a_new_name(
        &self,
        old: &Value,
        new: &Value,
        asked: &Value,
        call: Option<&CallRecord>,
    ) -> Vec<&'static str> {
        if old["name"].is_null() || new["name"].is_null() || has_name(new, text(&old["name"])) {
            return vec![];
        }
        let mut hers = self.latest("bookings").map(|it| &it.data).filter(|it| it["customer"]["id"] == old["id"]);
        let holds_more = !is_bare(old) || hers.any(|it| it["id"] != asked["booking_id"]);
        let is_from_elsewhere = call.is_some_and(|call| call.number.as_deref() != old["phone"].as_str());
        broken([("an agent renamed a record that it may not", holds_more || is_from_elsewhere)])
    }

    /// What the customer whose record was `old` no longer has, wherever her id now leads.
    fn lost_by_a_customer(&self, old: &Value, written: &[String], entry: &Value, asked: &Value) -> Vec<&'static str> {
        let new = self.customer(&old["id"]);
        if old.is_null() || new["name"].is_null() {
            // A correction may remove a record that holds only a mistaken name.
            let is_a_correction = entry["tool"] == "edit" || entry["tool"] == "reschedule_booking";
            let may_go = entry["tool"] == "erase" || (is_a_correction && is_bare(old));
            return broken([("a customer vanished", old["name"].is_string() && !may_go)]);
        }
        // An edit says that the old number was never hers.
        let has_moved = old["phone"] != new["phone"] && entry["tool"] != "edit";
        let number = self.number_before(&old["phone"], written);
        let has_its_notes = list_or_none(&number["notes"]).iter().all(|note| has_note(new, &note["text"]));
        let is_still_barred = new["phone"].is_null() || self.is_barred(&new["phone"]);
        broken([
            ("a note was lost", !has_note(new, &old["note"]) && asked["note"].is_null()),
            ("her number's note was left behind", has_moved && !has_its_notes),
            ("her bar was left behind", has_moved && number["is_barred"] == true && !is_still_barred),
        ])
    }

    /// What the record of a number no longer has, although no one asked for that and a customer still needs it.
    fn lost_by_a_number(&self, old: &Value, new: &Value, entry: &Value, asked: &Value) -> Vec<&'static str> {
        let on_number = || self.customers().filter(|it| it["phone"] == old["phone"]);
        // An erasure blanks her record after her number's.
        let is_in_use = entry["tool"] != "erase" && on_number().next().is_some();
        let is_lost = |note: &Value| match text(&note["name"]) {
            _ if list_or_none(&new["notes"]).contains(note) => false,
            "" => is_in_use && asked["note"].is_null(),
            name => !on_number().any(|it| has_name(it, name) && has_note(it, &note["text"])),
        };
        let is_lifted = old["is_barred"] == true && new["is_barred"] != true && asked["barred"] != false;
        broken([
            ("a number's note was lost", list_or_none(&old["notes"]).iter().any(is_lost)),
            ("a bar was lost", is_lifted && is_in_use),
        ])
    }

    /// A verified caller changes only the bookings under her own number, and those of a customer who lists it.
    fn broken_by_a_caller(
        &self,
        old: &Value,
        new: &RecordState,
        entry: &Value,
        call: Option<&CallRecord>,
    ) -> Vec<&'static str> {
        let contact = old.get("customer").unwrap_or(&new.data["customer"]);
        let number = call.and_then(|call| call.number.as_deref()).filter(|number| contact["phone"] != *number);
        let Some(number) = number.map(Value::from) else { return vec![] };
        let is_placed = ["booked", "rescheduled"].contains(&text(&entry["change"]["event"]));
        let is_listed = list_or_none(&self.customer(&contact["id"])["other_phones"]).contains(&number);
        broken([
            ("a number acted for a customer who does not list it", !is_listed),
            ("a barred number acted for a customer", (is_placed || old.is_null()) && self.is_barred(&number)),
        ])
    }

    /// What is wrong once the upgrade and every interrupted change have been finished. `diary` is all that the table holds.
    pub fn unsettled(&self, diary: &[Item]) -> Vec<String> {
        let places: BTreeSet<_> = self.customers().map(place).collect();
        let bookings = self.latest("bookings").map(|it| &it.data);
        let astray =
            bookings.filter(|it| it["customer"]["name"] != "(erased)" && !places.contains(&place(&it["customer"])));
        let mut found: Vec<String> = astray.map(|it| format!("not under its customer's id and number: {it}")).collect();

        let unfinished = self.customers().filter(|it| it["left_behind"].is_array());
        found.extend(unfinished.map(|it| format!("a change was never finished: {it}")));
        let notes = self.latest("phone_records").flat_map(|it| list_or_none(&it.data["notes"]));
        found.extend(notes.filter(|note| note["name"] != "").map(|note| format!("the upgrade left a note: {note}")));

        let ever = self.shelf("customer_records").flat_map(|(_, states)| states).flat_map(|it| names(&it.data));
        let mut erased: BTreeSet<&str> = ever.filter(|name| name.starts_with(PRIVATE_NAME)).collect();
        erased.retain(|name| !self.customers().any(|it| has_name(it, name)));
        let erased: Vec<String> = erased.into_iter().map(str::to_lowercase).collect();
        for item in diary {
            let words = format!("{} {}", item.text("sk"), item.text("data")).to_lowercase();
            let is_of_format_2 =
                item.shelf() == "terms" || (item.shelf() == "customers" && !item.text("sk").contains('#'));
            if is_of_format_2 || erased.iter().any(|name| words.contains(name)) {
                found.push(format!("an erasure or the upgrade left this in {}: {words}", item.shelf()));
            }
        }
        found
    }
}
