//! What a booking costs, what is still owed for it, and how its money is shared among its services and staff.

use std::borrow::Cow;

use crate::base::id::StaffId;
use crate::base::money::Money;
use crate::base::status::{PaymentStatus, Status};
use crate::booking::Booking;
use crate::booking::bill::{Bill, Credit};
use crate::booking::plan::{Plan, Segment};
use crate::booking::request::{Asks, ChangeRequest};

impl Booking {
    /// So many minor units of the booking's currency.
    pub fn money(&self, minor: u64) -> Money {
        self.plan.price().currency.amount(minor)
    }

    /// Each of the booking's services, with the credit that pays for it.
    pub fn segments_with_credits(&self) -> Vec<(&Segment, Option<&Credit>)> {
        let mut unused: Vec<&Credit> = self.bill.credits.iter().collect();
        let mut take =
            |segment: &Segment| Some(unused.remove(unused.iter().position(|it| it.service == segment.service_id)?));
        self.plan.segments().map(|segment| (segment, take(segment))).collect()
    }

    /// The services that are paid for with money.
    pub fn charged_segments(&self) -> impl Iterator<Item = &Segment> {
        self.segments_with_credits().into_iter().filter_map(|(segment, credit)| credit.is_none().then_some(segment))
    }

    /// The price of the services that no credit pays for.
    pub fn charge(&self) -> u64 {
        self.charged_segments().map(|segment| segment.price.minor).sum()
    }

    /// The money that was received and not refunded, and the value of any credits.
    pub fn paid(&self) -> Money {
        self.money(self.bill.received() + self.bill.credit_value())
    }

    /// What is still to pay. Nothing is owed for a booking that was called off or missed.
    pub fn balance(&self) -> Money {
        let is_owed = self.status.is_active() || self.status == Status::Completed;
        self.money(if is_owed { self.charge().saturating_sub(self.bill.received()) } else { 0 })
    }

    /// The money that the business has and may keep.
    pub fn money_kept(&self) -> u64 {
        if self.bill.is_undecided { 0 } else { self.bill.received().saturating_sub(self.bill.refund_owed) }
    }

    /// Each service's share of the revenue, in order. Returns `None` unless payment is captured, and the business may keep it.
    pub fn revenue(&self) -> Option<Vec<u64>> {
        let is_all_owed = self.bill.refund_owed > 0 && self.money_kept() == 0 && self.bill.credits.is_empty();
        if self.bill.status() != PaymentStatus::Captured || self.bill.is_undecided || is_all_owed {
            return None;
        }
        let credits = self.segments_with_credits().into_iter().map(|(_, credit)| credit.map_or(0, |it| it.value));
        Some(self.shares(self.money_kept()).into_iter().zip(credits).map(|(money, credit)| money + credit).collect())
    }

    /// Shares an `amount` among the services by their prices. A service that was marked as a no-show, or that a credit pays for, gets no
    /// share unless every service is so.
    pub fn shares(&self, amount: u64) -> Vec<u64> {
        if self.plan.segments().count() == 1 {
            return vec![amount];
        }
        let is_missed =
            |it: &Segment| !self.bill.is_just_the_price() && self.part_marks.get(&it.staff_id) == Some(&Status::NoShow);
        let segments = self.segments_with_credits();
        let has_no_share = |(segment, credit): &(&Segment, Option<&Credit>)| is_missed(segment) || credit.is_some();
        let is_true_of_all = segments.iter().all(has_no_share);
        let weighted = segments.iter().map(|it| Segment {
            price: if has_no_share(it) && !is_true_of_all { self.money(0) } else { it.0.price },
            ..it.0.clone()
        });
        let mut plan = Plan::new(self.plan.promised, None, weighted).unwrap_or_else(|| self.plan.clone());
        plan.set_price(self.money(amount));
        plan.segments().map(|segment| segment.price.minor).collect()
    }

    /// The sum of those of the services' `shares` that are `staff`'s or, with no one named, of them all.
    pub fn sum_for(&self, staff: Option<&StaffId>, shares: Vec<u64>) -> u64 {
        let is_hers = |segment: &Segment| staff.is_none_or(|staff| segment.staff_id == *staff);
        self.plan.segments().zip(shares).filter(|(segment, _)| is_hers(segment)).map(|(_, share)| share).sum()
    }

    /// The booking as `staff` is shown it: only their services, with the times, prices, status and share of the payments
    /// of those.
    ///
    /// Returns the whole booking if no one is named, and `None` if `staff` has no part in it.
    pub fn part_for(&self, staff: Option<&StaffId>) -> Option<Cow<'_, Self>> {
        let Some(staff) = staff.filter(|staff| self.plan.is_shared_by(staff)) else { return Some(Cow::Borrowed(self)) };
        let her_part_of = |mut request: ChangeRequest| {
            if let Asks::Reschedule { to, .. } = &mut request.asks {
                **to = to.only(staff)?;
            }
            Some(request)
        };
        Some(Cow::Owned(Self {
            plan: self.plan.only(staff)?,
            status: self.status_of(Some(staff)),
            bill: self.bill_for(staff),
            request: self.request.clone().and_then(her_part_of),
            part_marks: Default::default(),
            ..self.clone()
        }))
    }

    fn bill_for(&self, staff: &StaffId) -> Bill {
        let mut bill = self.bill.clone();
        let hers = self.segments_with_credits().into_iter().filter(|(segment, _)| segment.staff_id == *staff);
        bill.credits = hers.filter_map(|(_, credit)| credit.cloned()).collect();
        let mut amounts: Vec<&mut u64> = bill.deposit.iter_mut().chain([&mut bill.refund_owed]).collect();
        for payment in &mut bill.payments {
            amounts.extend([&mut payment.amount, &mut payment.tip]);
            amounts.extend(payment.refunds.iter_mut().map(|refund| &mut refund.amount));
        }
        for amount in amounts {
            *amount = self.sum_for(Some(staff), self.shares(*amount));
        }
        bill
    }
}
