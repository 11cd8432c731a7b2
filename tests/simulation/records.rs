//! Customers' histories, search terms, bars and prerequisites, as the checker states them.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use serde_json::Value;

use super::callers::HOURS_BEFORE;
use super::checker::History;
use super::identities::names;
use super::revision::{Moment, RecordState, moment, name_key, text};
use super::transactions::Commit;
use crate::shop::list_or_none;

/// The end of a number, which is the same in a record and in a key.
fn last_digits(phone: &str) -> &str {
    &phone[phone.len().saturating_sub(4)..]
}

/// The words and digits by which staff can find a customer.
fn search_terms(customer: &Value) -> BTreeSet<String> {
    let mut terms = BTreeSet::new();
    for word in names(customer).flat_map(|name| name.split(' ')).map(name_key) {
        terms.extend(word.split('-').map(String::from));
        terms.insert(word.replace('-', ""));
    }
    let further = ["other_phones", "spare_phones"].into_iter().flat_map(|list| list_or_none(&customer[list]));
    terms.extend(further.chain(customer.get("phone")).map(|phone| format!("#{}", last_digits(text(phone)))));
    terms
}

impl History {
    /// The name and the states of each record on a shelf.
    pub fn shelf(&self, shelf: &str) -> impl Iterator<Item = (&String, &Vec<RecordState>)> + use<'_> {
        self.records.range(format!("{shelf}#")..format!("{shelf}$"))
    }

    pub fn latest(&self, shelf: &str) -> impl Iterator<Item = &RecordState> + use<'_> {
        self.shelf(shelf).filter_map(|(_, states)| states.last())
    }

    /// What is wrong with the customers' histories and the search terms, once `commit` has been applied.
    pub fn broken_records(&mut self, commit: &Commit) -> Vec<&'static str> {
        let mut written = BTreeSet::new();
        for action in commit.actions.iter().filter(|action| action.kind != "ConditionCheck") {
            written.insert(action.item.shelf());
            let items = match action.item.shelf() {
                "customers" => &mut self.histories,
                "customer_terms" => &mut self.terms,
                _ => continue,
            };
            if action.kind == "Put" {
                items.insert(action.item.text("sk").into(), action.item.data());
            } else {
                items.remove(action.item.text("sk"));
            }
        }
        let wrote = |shelves: [&str; 2]| shelves.iter().any(|shelf| written.contains(shelf));
        let mut numbers = BTreeSet::new();
        let mut phones = self.latest("phone_records").filter_map(|it| it.data["phone"].as_str());
        super::rules::broken([
            ("a history is untrue", wrote(["bookings", "customers"]) && !self.are_histories_true()),
            (
                "a booking is out of its customer's reach",
                wrote(["bookings", "customer_records"]) && self.has_a_stray_booking(),
            ),
            ("a search would go wrong", wrote(["customer_records", "customer_terms"]) && !self.are_terms_true()),
            ("two records of one number", !phones.all(|phone| numbers.insert(phone))),
        ])
    }

    /// Whether the histories list each booking as it is, under its customer's id and number. One that the upgrade has yet to
    /// link may be listed as format 2 did, or not at all.
    fn are_histories_true(&self) -> bool {
        let mut booked = BTreeSet::new();
        for RecordState { data, .. } in self.latest("bookings") {
            let contact = &data["customer"];
            let under = contact["id"].as_str().map(|id| (id, last_digits(text(&contact["phone"]))));
            booked.insert((under, [&data["id"], &data["status"], &data["plan"]["first"]["during"]["start"]].map(text)));
        }
        let mut listed = BTreeSet::new();
        for (key, history) in &self.histories {
            let under = key.split_once('#').map(|(phone, id)| (id, last_digits(phone)));
            for it in list_or_none(&history["bookings"]) {
                listed.insert((under, [&it["id"], &it["status"], &it["parts"][0]["start"]].map(text)));
            }
        }
        listed.is_subset(&booked) && booked.difference(&listed).all(|(under, _)| under.is_none())
    }

    fn are_terms_true(&self) -> bool {
        let wanted = self.customers().flat_map(|it| search_terms(it).into_iter().map(|term| (term, text(&it["id"]))));
        let found = self
            .terms
            .iter()
            .flat_map(|(term, it)| list_or_none(&it["customers"]).iter().map(|id| (term.clone(), text(id))));
        wanted.collect::<BTreeSet<_>>() == found.collect()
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
        let is_barred = self.is_barred(&new.data["customer"]["phone"]);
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
