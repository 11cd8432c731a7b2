//! Listing bookings for staff, a page at a time.

use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Interval;
use slotkeeper_rules::booking::Booking;
use slotkeeper_store::{Fault, Position, ResultPage, bookings};

use crate::CallContext;
use crate::cursor::PAGE_SIZE;
use crate::notes::RoomForNotes;

/// One page of the bookings that start in `span`: everyone's, or only those under one `phone`.
///
/// An export is made of these pages, so a page is shortened until the reply has room for all its bookings' notes.
pub async fn page(
    context: &mut CallContext<'_>,
    span: Interval,
    phone: Option<&Phone>,
    after: Option<&Position>,
) -> Result<ResultPage<Booking>, Fault> {
    context.summary.phone = phone.map(Phone::masked);
    let mut limit = PAGE_SIZE;
    loop {
        let page = match phone {
            Some(phone) => bookings::history_during(context.store, phone, span, after, limit).await?,
            None => bookings::agenda(context.store, span, after, limit).await?,
        };
        let room = RoomForNotes::default();
        let fitting = page.items.iter().take_while(|booking| room.take(booking)).count();
        if fitting == page.items.len() || page.items.len() == 1 {
            return Ok(page);
        }
        limit = fitting.max(1);
    }
}
