//! Paying for a booking's services with credits from its customer's packs.

use super::{Actor, Lifecycle};
use crate::booking::Booking;
use crate::booking::bill::{Credit, Ending};
use crate::booking::plan::Segment;
use crate::customer::packs::OwnedPack;

/// The packs that this step may spend from. A stranger must learn nothing of them.
fn packs<'d>(lifecycle: &Lifecycle<'_, 'd>) -> &'d [OwnedPack] {
    // While a merge or a new number is bringing her bookings over, her history does not show all that she has spent.
    let record = lifecycle.customer.record.filter(|it| it.left_behind.is_empty() && lifecycle.actor != Actor::STRANGER);
    record.map_or(&[], |record| &record.packs)
}

/// Gives a credit to each service that has none and that `may_have_one`, from the pack that ends first.
pub(super) fn spend(lifecycle: &Lifecycle, booking: &mut Booking, may_have_one: impl Fn(&Segment) -> bool) {
    let date = lifecycle.business.zone.date(booking.plan.start());
    let wanted: Vec<_> =
        booking.charged_segments().filter(|it| may_have_one(it)).map(|it| it.service_id.clone()).collect();
    for service in wanted {
        let others = lifecycle.customer.bookings().filter(|listed| listed.id != booking.id);
        let spent = others.flat_map(|listed| &listed.credits).chain(booking.bill.credits.iter().map(|it| &it.pack));
        let can_pay = |pack: &&OwnedPack| {
            date <= pack.until && pack.services(lifecycle.business).contains(&service) && pack.left(spent.clone()) > 0
        };
        if let Some(pack) = packs(lifecycle).iter().filter(can_pay).min_by_key(|pack| pack.until) {
            let OwnedPack { id, name, credit_value, until, .. } = pack.clone();
            booking.bill.credits.push(Credit { pack: id, name, service, value: credit_value, until });
        }
    }
}

/// Brings the credits of `booking` into line with its services, date and customer, which were those of `before`.
///
/// A credit that no longer fits goes back to its pack. A service that had money paid for it, or was left to be, takes no credit.
pub(super) fn reassign(lifecycle: &Lifecycle, before: &Booking, booking: &mut Booking) {
    let date = lifecycle.business.zone.date(booking.plan.start());
    let is_anothers = booking.customer.id != before.customer.id;
    let is_hers = |credit: &Credit| {
        !is_anothers || lifecycle.customer.record.is_some_and(|it| it.packs.iter().any(|pack| pack.id == credit.pack))
    };
    let is_moved = date != lifecycle.business.zone.date(before.plan.start());
    let on_its_services = booking.segments_with_credits().into_iter().filter_map(|(_, credit)| credit);
    booking.bill.credits =
        on_its_services.filter(|it| is_hers(it) && (!is_moved || date <= it.until)).cloned().collect();
    if booking.bill.received() == 0 && !booking.status.is_called_off() {
        let was_charged = |segment: &Segment| before.charged_segments().any(|it| it.service_id == segment.service_id);
        spend(lifecycle, booking, |segment| is_anothers || !was_charged(segment));
    }
}

pub(super) fn give_back(booking: &mut Booking) {
    if !std::mem::take(&mut booking.bill.credits).is_empty() && !booking.status.is_active() {
        booking.bill.ending = Some(Ending::CreditReturned);
    }
}
