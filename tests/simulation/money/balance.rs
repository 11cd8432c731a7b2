//! The end of a run: the timer catches up, and the books are compared with Stripe's ledger and with what staff are shown.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use slotkeeper_pretend_stripe::SessionStatus;

use super::bill::{cents, credits, invoice, net, payments, refunds, total};
use super::books::Books;
use super::credits::packs;
use super::stripe::is_disputed;
use super::{Cashier, HOLD_MINUTES, MARK};
use crate::shop::{done, each, list, list_or_none};
use crate::simulation::Tally;
use crate::simulation::callers::CallRecord;
use crate::simulation::revision::text;
use crate::tables::{Item, scan};

/// A refund that Stripe has not taken is listed after this long.
const PATIENCE_MINUTES: i64 = 15;

impl Cashier {
    /// Call it once the faults have stopped. It returns every violation, and adds to `outcomes` what the run came to.
    pub async fn balance(&self, calls: &[CallRecord], outcomes: &mut Tally) -> Vec<String> {
        self.check_sessions(&self.after(0).await);
        self.check_pending(&self.after(60 * (HOLD_MINUTES + PATIENCE_MINUTES + 1)).await).await;
        // By then Stripe has forgotten the keys that it answered with a 500, and no refund can still fail.
        let books = self.after(31 * 24 * 3600).await;
        self.check_pending(&books).await;
        self.check_refunds(&books);
        self.check_report(&books).await;
        self.check_packs(&books).await;

        let bills = || books.bookings.values().map(|it| &it["bill"]);
        let ended = |ending: &str| bills().filter(|it| it["ending"] == ending).count();
        let counts = [
            ("paid by card", self.sessions().iter().filter(|it| it.status == SessionStatus::Paid).count()),
            ("refunded by card", self.stripe.pretend.ledger().refunds.len()),
            ("hold lapsed", ended("lapsed")),
            ("deposit passed on", ended("passed_on")),
            ("credit returned", ended("credit_returned")),
            ("credit spent", books.bookings.values().flat_map(credits).count()),
            ("deposit overdue", bills().filter(|it| it["invoice"]["is_overdue"] == true).count()),
        ];
        outcomes.extend(counts.into_iter().filter(|(_, count)| *count > 0).map(|(name, count)| (name.into(), count)));
        let violations = Books::replay(&self.wire.commits(), calls, &self.sessions(), &self.stripe.expired());
        violations.into_iter().chain(self.violations.take()).map(|violation| format!("{MARK}{violation}")).collect()
    }

    /// Lets time pass, and runs the timer twice, since a payment that it takes in may need a refund.
    async fn after(&self, seconds: i64) -> Books {
        self.shop.advance(seconds);
        self.run_timer().await;
        self.run_timer().await;
        Books::of(&scan(&self.shop.database, "diary"))
    }

    fn require(&self, holds: bool, violation: impl FnOnce() -> String) {
        self.violations.borrow_mut().extend((!holds).then(violation));
    }

    /// Each session that was paid is recorded, and each that can be paid asks for just what is due.
    fn check_sessions(&self, books: &Books) {
        for session in self.sessions() {
            let found = match session.status {
                SessionStatus::Paid => total(books.parts_of(&session)),
                SessionStatus::Open => books.due(|invoice| session.cancel_url.ends_with(invoice)),
                SessionStatus::Expired => continue,
            };
            self.require(found == session.amount.cast_signed(), || format!("the books have {found} for {session:?}"));
        }
    }

    /// No hold is left, and staff are shown just the money that waits for them or for Stripe.
    async fn check_pending(&self, books: &Books) {
        let listed = self.shop.all("pending", "money", json!({})).await;
        let listed: BTreeSet<&str> = list(&listed).iter().map(|it| text(&it["booking"]["id"])).collect();
        for (id, booking) in &books.bookings {
            let is_unsent = |refund: &Value| refund["at_stripe"].is_object() && refund["at_stripe"]["id"].is_null();
            let waits = cents(&booking["bill"]["refund_owed"]) > 0
                || booking["bill"]["is_undecided"] == true
                || payments(booking).flat_map(refunds).any(is_unsent);
            self.require(waits == listed.contains(id.as_str()), || format!("pending is wrong about {booking}"));
            self.require(invoice(booking).is_none(), || format!("a hold never ended: {booking}"));
        }
    }

    /// Stripe has made just the refunds that are recorded, and the books know which of them failed.
    fn check_refunds(&self, books: &Books) {
        let mut recorded = vec![];
        for payment in books.payments() {
            let intent = text(&payment["stripe_id"]);
            for refund in list_or_none(&payment["refunds"]).iter().filter(|it| it["method"] == "stripe") {
                let at_stripe = &refund["at_stripe"];
                let has_failed = at_stripe["failure"].is_string();
                if !(has_failed && is_disputed(intent)) {
                    recorded.push((text(&at_stripe["key"]), intent, cents(&refund["amount"]), has_failed));
                }
            }
        }
        let made = self.stripe.pretend.ledger().refunds.clone();
        for refund in &made {
            let wanted =
                (&*refund.key, &*refund.payment_intent, refund.amount.cast_signed(), refund.status == "failed");
            let found = recorded.iter().position(|it| *it == wanted).map(|n| recorded.remove(n));
            self.require(found.is_some(), || format!("the books lack {refund:?}"));
        }
        self.require(recorded.is_empty(), || format!("Stripe never made {recorded:?}"));
    }

    async fn check_report(&self, books: &Books) {
        let mut takings = BTreeMap::<&str, i64>::new();
        for payment in books.payments().filter(|it| it["is_authorized"] != true) {
            *takings.entry(text(&payment["method"])).or_default() += cents(&payment["amount"]) + cents(&payment["tip"]);
            for refund in refunds(payment) {
                *takings.entry(text(&refund["method"])).or_default() -= cents(&refund["amount"]);
            }
        }
        let diary = scan(&self.shop.database, "diary");
        let sales: Vec<Value> = diary.iter().filter(|it| it.shelf() == "pack_sales").map(Item::data).collect();
        let signed = |sale: &Value| cents(&sale["amount"]["minor"]) * if sale["is_a_refund"] == true { -1 } else { 1 };
        for sale in &sales {
            *takings.entry(text(&sale["method"])).or_default() += signed(sale);
        }
        let revenue = books.bookings.values().filter(|it| it["bill"]["is_undecided"] != true).map(|it| {
            let of_credits: i64 = credits(it).iter().map(|credit| cents(&credit["value"])).sum();
            net(payments(it)) - cents(&it["bill"]["refund_owed"]) + of_credits
        });
        let report = done(self.shop.staff("report", json!({"from": "2026-10-01", "to": "2027-12-31"})).await);
        let figures = [
            ("revenueCents", &report["total"], revenue.sum()),
            ("refundsCents", &report["total"], total(books.payments().flat_map(refunds))),
            ("tipsCents", &report["total"], books.payments().map(|it| cents(&it["tip"])).sum()),
            ("packsSoldCents", &report, sales.iter().map(signed).sum()),
        ];
        let by_method = takings.into_iter().map(|(method, sum)| (method, &report["takingsCents"], sum));
        for (name, part, sum) in figures.into_iter().chain(by_method) {
            self.require(cents(&part[name]) == sum, || {
                format!("the report has {} for {name}, and not {sum}", part[name])
            });
        }
    }

    /// Staff are shown each credit that no booking has.
    async fn check_packs(&self, books: &Books) {
        for (id, customer) in books.customers.iter().filter(|(_, it)| !packs(it).is_empty()) {
            let shown = done(self.shop.staff("customer", json!({"customer_id": id})).await)["packs"].take();
            for pack in packs(customer) {
                let n = each(&shown, "id").iter().position(|id| pack["id"] == *id);
                let is_true = n.is_some_and(|n| shown[n]["left"] == books.left(pack));
                self.require(is_true, || format!("{pack} has {} left, and staff see {shown}", books.left(pack)));
            }
        }
    }
}
