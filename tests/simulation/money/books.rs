//! The rules about money as the checker states them, to judge each commit.

use std::collections::{BTreeMap, BTreeSet};

use chrono::TimeDelta;
use serde_json::Value;
use slotkeeper_pretend_stripe::{Session, SessionStatus};
use tokio::time::Instant;

use super::bill::{cents, credits, invoice, is_active, net, payments, refunds, secured, shortfall, total};
use crate::shop::list_or_none;
use crate::simulation::callers::{CallRecord, FREE_CHANGE_HOURS};
use crate::simulation::revision::{moment, span, text};
use crate::simulation::rules::broken;
use crate::simulation::transactions::Commit;
use crate::tables::Item;

/// The records that have to do with money, by their ids.
#[derive(Default)]
pub struct Books {
    pub bookings: BTreeMap<String, Value>,
    pub customers: BTreeMap<String, Value>,
}

/// What one commit did.
pub struct Change<'a> {
    pub tool: &'a str,
    /// The call, unless the payments function made the commit.
    pub call: Option<&'a CallRecord>,
    /// Each booking that it wrote, before and after, with its log entry.
    pub bookings: Vec<(Value, Value, &'a Value)>,
    /// Each customer's record that it wrote, before and after.
    pub customers: Vec<(Value, Value)>,
}

impl Change<'_> {
    pub fn asked(&self, argument: &str) -> &Value {
        self.call.map_or(&Value::Null, |call| &call.arguments[argument])
    }

    /// By how much a `figure` grew, over all of its bookings.
    fn growth(&self, figure: impl Fn(&Value) -> i64) -> i64 {
        self.bookings.iter().map(|(old, new, _)| figure(new) - figure(old)).sum()
    }

    /// Whether staff's payments and refunds grew by just what was asked for.
    fn broken_sums(&self) -> Vec<&'static str> {
        let paid =
            self.growth(|it| total(payments(it).filter(|it| it["recorder"] == "staff" && it["is_authorized"] != true)));
        let refunded = self.growth(|it| total(payments(it).flat_map(refunds)));
        let differs = |grown| self.asked("amount").as_i64().is_some_and(|amount| grown != amount * 100);
        broken([
            ("a payment is not what staff took", self.tool == "pay" && differs(paid)),
            (
                "a refund is not what staff gave",
                self.tool == "refund" && self.asked("method") != "pack" && differs(refunded),
            ),
            ("what staff recorded was altered", !["pay", "set_status"].contains(&self.tool) && paid != 0),
        ])
    }
}

impl Books {
    pub fn of(diary: &[Item]) -> Self {
        let shelf =
            |name| diary.iter().filter(|it| it.shelf() == name).map(|it| (it.text("sk").into(), it.data())).collect();
        Self { bookings: shelf("bookings"), customers: shelf("customer_records") }
    }

    /// Returns the violations in `commits`. `sessions` are those that were given out, and `expired` says when each was first known to have expired.
    pub fn replay(
        commits: &[Commit],
        calls: &[CallRecord],
        sessions: &[Session],
        expired: &BTreeMap<String, Instant>,
    ) -> Vec<String> {
        let (mut books, mut violations) = (Self::default(), vec![]);
        // The series and invoices of the bookings that have been paid for or waived. Staff who restore a booking waive its deposit.
        let mut honoured = BTreeSet::new();
        for commit in commits {
            let puts = |shelf: &'static str| {
                let puts = commit.actions.iter().filter(move |it| it.kind == "Put" && it.item.shelf() == shelf);
                puts.map(|it| (it.item.text("sk").to_owned(), it.item.data()))
            };
            if puts("bookings").chain(puts("customer_records")).next().is_none() {
                continue;
            }
            let entries: Vec<Value> = puts("log").map(|(_, entry)| entry).collect();
            let first = &entries[0];
            let call = calls.iter().find(|call| call.id.as_deref() == text(&first["call"]).split('.').next());
            let mut change = Change { tool: text(&first["tool"]), call, bookings: vec![], customers: vec![] };
            for (id, new) in puts("bookings") {
                let entry = entries.iter().find(|it| it["change"]["record"] == format!("bookings#{id}"));
                let old = books.bookings.insert(id, new.clone()).unwrap_or_default();
                change.bookings.push((old, new, entry.unwrap_or(first)));
            }
            for (id, new) in puts("customer_records") {
                change.customers.push((books.customers.insert(id, new.clone()).unwrap_or_default(), new));
            }

            let of_the_commit = [change.broken_sums(), books.broken_credits(&change)].concat();
            violations.extend(of_the_commit.iter().map(|rule| format!("{rule}: {first} {call:?}")));
            let has_expired = |session: &Session| expired.get(&session.id).is_some_and(|at| *at <= commit.began);
            let live: Vec<&Session> = sessions.iter().filter(|it| !has_expired(it)).collect();
            for (old, new, entry) in &change.bookings {
                let is_restored = old.is_object() && !is_active(old) && is_active(new);
                if is_restored || (is_let_stand(old, new) && entry["change"]["event"] != "released") {
                    honoured.extend([&old["series"], &old["bill"]["invoice"]["id"]].map(|id| text(id).to_owned()));
                    honoured.remove("");
                }
            }
            for (old, new, entry) in &change.bookings {
                let is_honoured =
                    [&old["series"], &old["bill"]["invoice"]["id"]].iter().any(|id| honoured.contains(text(id)));
                let rules = [
                    books.broken_at_stripe(old, new, &live),
                    books.broken_hold(old, new, entry, &live),
                    broken_settlement(old, new, entry, &change),
                    broken([(
                        "a series stands with no deposit",
                        entry["change"]["event"] == "released" && !is_honoured,
                    )]),
                ];
                let (tool, at) = (change.tool, &entry["at"]);
                violations
                    .extend(rules.concat().iter().map(|rule| format!("{rule}: {tool} at {at} made {new} of {old}")));
            }
        }
        violations
    }

    pub fn payments(&self) -> impl Iterator<Item = &Value> {
        self.bookings.values().flat_map(payments)
    }

    /// The entries for one payment at Stripe. Each member of a party has her own.
    pub fn parts_of(&self, session: &Session) -> impl Iterator<Item = &Value> {
        let id = session.payment_intent();
        self.payments().filter(move |it| it["stripe_id"] == id)
    }

    /// What the bookings that wait for this invoice owe.
    pub fn due(&self, is_it: impl Fn(&str) -> bool) -> i64 {
        self.bookings.values().filter(|it| invoice(it).is_some_and(&is_it)).map(shortfall).sum()
    }

    fn broken_at_stripe(&self, old: &Value, new: &Value, sessions: &[&Session]) -> Vec<&'static str> {
        let is_recorded_once = |payment: &Value| {
            let session = sessions.iter().find(|it| payment["stripe_id"] == it.payment_intent());
            session.is_some_and(|it| {
                it.status == SessionStatus::Paid && total(self.parts_of(it)) == it.amount.cast_signed()
            })
        };
        let mut by_card = payments(old).chain(payments(new)).filter(|it| it["recorder"] == "stripe");
        broken([
            ("a card payment is not recorded just once", !by_card.all(is_recorded_once)),
            ("more was refunded than paid", payments(new).any(|it| total(refunds(it)) > cents(&it["amount"]))),
            ("more is owed back than the business has", cents(&new["bill"]["refund_owed"]) > secured(new)),
        ])
    }

    fn broken_hold(&self, old: &Value, new: &Value, entry: &Value, sessions: &[&Session]) -> Vec<&'static str> {
        let by_staff = entry["change"]["booking"]["by"] == "staff";
        let is_by_the_function = entry["tool"] == "settle";
        let id = invoice(old).unwrap_or("no invoice");
        let was_freed = is_by_the_function && is_active(old) && !is_active(new);
        let is_or_may_be_paid = |session: &&Session| {
            session.cancel_url.ends_with(id) && (self.parts_of(session).count() == 0 || net(self.parts_of(session)) > 0)
        };
        let is_early = moment(text(&entry["at"])) < moment(text(&old["bill"]["invoice"]["due_at"]));
        let is_let_stand = is_let_stand(old, new);
        let is_a_later_date = old["bill"]["invoice"]["kind"] == "later_date";
        let is_paid_by_card = is_by_the_function && entry["change"]["event"] == "paid";
        let most = if is_active(old) { secured(old) + shortfall(old) } else { secured(old) };
        broken([
            ("the timer freed a time that was paid for", was_freed && (secured(old) > 0 || invoice(old).is_none())),
            (
                "the timer freed a time whose session was paid or payable",
                was_freed && sessions.iter().any(is_or_may_be_paid),
            ),
            ("the timer freed a time early", was_freed && is_early),
            ("a hold was confirmed unpaid", is_let_stand && !by_staff && shortfall(new) > 0),
            (
                "a later date stands before its first is paid",
                is_let_stand && is_by_the_function && is_a_later_date && self.due(|it| it == id) > 0,
            ),
            ("a card payment was kept that was not due", is_paid_by_card && secured(new) > most),
            (
                "a booking waits for a deposit, and is not pending",
                invoice(new).is_some() && new["status"] != "pending_confirmation",
            ),
        ])
    }
}

/// Whether a booking has ceased to wait for a deposit, and keeps its time.
fn is_let_stand(old: &Value, new: &Value) -> bool {
    old["bill"]["invoice"].is_object() && new["bill"]["invoice"].is_null() && is_active(new)
}

/// What is wrong with the money of a booking that has just been called off, or that an assistant has marked.
fn broken_settlement(old: &Value, new: &Value, entry: &Value, change: &Change) -> Vec<&'static str> {
    let is_called_off = is_active(old) && ["cancelled", "rejected"].contains(&text(&new["status"]));
    let notice = span(&old["plan"]["first"]["during"]).0 - moment(text(&entry["at"]));
    let is_in_time = notice >= TimeDelta::hours(FREE_CHANGE_HOURS);
    let is_the_businesss = change.asked("whose") == "business" || change.tool == "erase" || new["status"] == "rejected";
    let goes_back = is_called_off && (is_the_businesss || (is_in_time && old["bill"]["late_move"].is_null()));
    let is_hers = change.asked("whose") == "customer" || entry["change"]["booking"]["by"] == "customer";
    let is_kept = is_called_off && is_hers && !is_in_time && old["bill"]["invoice"].is_null();
    // A total that was only stated is a record, unless the booking has a deposit.
    let is_at_stake =
        |it: &&Value| it["recorder"] != "tool" && (it["stated"].is_null() || old["bill"]["deposit"].is_u64());
    let kept = |it: &Value| net(payments(it).filter(is_at_stake)) - cents(&it["bill"]["refund_owed"]);
    let forfeit = old["bill"]["deposit"].as_i64().map_or(kept(old), |deposit| deposit.min(kept(old)));
    let is_only_marked = change.tool == "update_appointment_status"
        && old["status"] == new["status"]
        && entry["change"]["event"] != "deposit_passed";
    let others = |it: &Value| {
        let refunds = payments(it).filter(|it| it["recorder"] != "tool").map(|it| list_or_none(&it["refunds"]).len());
        (secured(it), refunds.sum::<usize>(), cents(&it["bill"]["refund_owed"]), it["bill"]["is_undecided"] == true)
    };
    broken([
        ("a timely cancellation kept something", goes_back && (kept(new) != 0 || !credits(new).is_empty())),
        (
            "a late cancellation kept the wrong amount",
            is_kept && (kept(new) != forfeit || credits(new) != credits(old)),
        ),
        ("an assistant started or settled a refund", is_only_marked && others(old) != others(new)),
    ])
}
