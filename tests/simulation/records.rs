//! Customers' records, bars and prerequisites, as the checker states them.

use std::collections::{BTreeMap, BTreeSet};

use chrono::TimeDelta;
use serde_json::Value;

use super::callers::HOURS_BEFORE;
use super::checker::History;
use super::revision::{Moment, RecordState, moment, text};
use super::transactions::Commit;
use crate::shop::list_or_none;

/// A customer's name and number. The simulation spells each in only one way, so they need no folding.
type Who<'a> = (&'a str, &'a str);

fn who(contact: &Value) -> Who<'_> {
    (text(&contact["name"]), text(&contact["phone"]))
}

impl History {
    pub fn latest<'a>(&'a self, shelf: &'a str) -> impl Iterator<Item = &'a RecordState> {
        self.records.values().filter_map(|it| it.last()).filter(move |it| it.item.shelf() == shelf)
    }

    /// What is wrong with the customers' records and the search terms, once `commit` has been applied.
    pub fn broken_records(&mut self, commit: &Commit) -> Vec<&'static str> {
        let mut actions = commit.actions.iter().filter(|action| action.kind != "ConditionCheck");
        if !actions.any(|action| ["bookings", "business", "customers", "phone_records"].contains(&action.item.shelf()))
        {
            return vec![];
        }
        for action in &commit.actions {
            let items = match action.item.shelf() {
                "customers" => &mut self.customers,
                "terms" => &mut self.terms,
                _ => continue,
            };
            match action.kind.as_str() {
                "Put" => _ = items.insert(action.item.text("sk").into(), action.item.data()),
                "Delete" => _ = items.remove(action.item.text("sk")),
                _ => {}
            }
        }
        let booked = self.latest("bookings").filter(|it| it.data["customer"]["name"] != "(erased)").map(|it| {
            (
                who(&it.data["customer"]),
                text(&it.data["id"]),
                text(&it.data["status"]),
                text(&it.data["plan"]["first"]["during"]["start"]),
            )
        });
        let listed = self.customers.values().flat_map(|customer| {
            list_or_none(&customer["bookings"]).iter().map(|it| {
                (who(&customer["person"]), text(&it["id"]), text(&it["status"]), text(&it["parts"][0]["start"]))
            })
        });
        let (booked, listed): (BTreeSet<_>, BTreeSet<_>) = (booked.collect(), listed.collect());
        let is_upgraded = self.current("business#file").is_some_and(|file| file.data["has_customers"] == true);
        let mut wanted = BTreeSet::new();
        for (key, (name, phone)) in self.customers.iter().map(|(key, it)| (key.as_str(), who(&it["person"]))) {
            let digits = phone.get(10..).map(|digits| format!("#{digits}"));
            let words = name.split([' ', '-']).filter(|word| !word.is_empty()).map(str::to_lowercase);
            wanted.extend(words.chain(digits).map(|term| (term, key)));
        }
        let found = self
            .terms
            .iter()
            .flat_map(|(term, it)| list_or_none(&it["people"]).iter().map(|key| (term.clone(), text(key))));
        let mut records = BTreeMap::<&str, usize>::new();
        self.latest("phone_records")
            .filter_map(|it| it.data["phone"].as_str())
            .for_each(|it| *records.entry(it).or_default() += 1);
        super::rules::broken([
            ("a record lists what is not so", !listed.is_subset(&booked)),
            ("a record lacks a booking", is_upgraded && !booked.is_subset(&listed)),
            ("a search would go wrong", wanted != found.collect()),
            ("two records of one number", records.values().any(|count| *count > 1)),
        ])
    }

    /// Whether `booking` is a tint whose prerequisite staff have not waived, and whose customer has no cut early
    /// enough.
    fn lacks_its_cut(&self, booking: &RecordState) -> bool {
        let is_a_cut_in_time = |segment: &Value| {
            segment["service_id"] == "cut"
                && moment(text(&segment["during"]["start"])) + TimeDelta::hours(HOURS_BEFORE) <= booking.start()
        };
        let mut theirs = self
            .latest("bookings")
            .filter(|it| it.is_for_the_same_customer(booking) && it.data["id"] != booking.data["id"]);
        booking.data["plan"]["first"]["service_id"] == "tint"
            && booking.data["waived"] != true
            && !theirs
                .any(|it| (it.is_active() || it.data["status"] == "completed") && it.segments().any(is_a_cut_in_time))
    }

    /// The bars and prerequisites that an agent broke by making or moving the booking `name`.
    pub fn broken_customer_rules(&self, name: &str, entry: &Value) -> Vec<&'static str> {
        let is_placed = ["booked", "rescheduled"].contains(&text(&entry["change"]["event"]));
        let Some(new) = self.current(name).filter(|_| is_placed && entry["change"]["booking"]["by"] != "staff") else {
            return vec![];
        };
        let is_barred = self
            .latest("phone_records")
            .any(|it| it.data["is_barred"] == true && it.data["phone"] == new.data["customer"]["phone"]);
        let is_tint = new.data["plan"]["first"]["service_id"] == "tint";
        let is_confirmed = new.data["status"] == "confirmed";
        super::rules::broken([
            ("under a barred number", is_barred && new.data["doubt"] != "barred"),
            ("without its prerequisite", is_confirmed && self.lacks_its_cut(new)),
            (
                "a stranger's tint did not wait",
                is_tint && is_confirmed && new.data["changes"] == 0 && new.data["pool"] == "unverified",
            ),
        ])
    }

    /// The upcoming bookings that have lost their prerequisite, and are not among those listed as `doubtful`.
    pub fn unlisted(&self, doubtful: &Value, now: Moment) -> Vec<String> {
        // A stale file that was forced through can take the rule away again, and then no booking lacks anything.
        let services =
            self.current("business#file").map_or(&[][..], |file| list_or_none(&file.data["config"]["services"]));
        if !services.iter().any(|service| service["requires"].is_object()) {
            return vec![];
        }
        let is_listed =
            |it: &RecordState| list_or_none(doubtful).iter().any(|listed| listed["booking"]["id"] == it.data["id"]);
        let upcoming = self.latest("bookings").filter(|it| it.is_active() && it.start() > now);
        upcoming
            .filter(|it| self.lacks_its_cut(it) && !is_listed(it))
            .map(|it| format!("staff were not told of {}", it.data))
            .collect()
    }
}
