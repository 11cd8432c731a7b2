//! Listing the diary.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::notes::RoomForNotes;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::phone::PhoneLookup;
use slotkeeper_rules::booking::Booking;
use slotkeeper_store::{Page, Position};

use crate::cursor::Cursor;
use crate::parse::{span, span_from_today};
use crate::view::StaffBooking;

#[derive(Deserialize, JsonSchema)]
pub struct Bookings {
    from: Option<String>,
    to: Option<String>,
    /// Only this customer's, and from their first.
    customer_phone: Option<String>,
    cursor: Option<Cursor<Position>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    bookings: Vec<StaffBooking>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<Position>>,
}

impl Bookings {
    async fn page(&self, context: &mut CallContext<'_>, limit: usize) -> Result<Page<Booking>, Failure> {
        let (from, to, after) = (self.from.as_deref(), self.to.as_deref(), self.cursor.as_ref().map(|it| &it.0));
        Ok(match &self.customer_phone {
            Some(phone) => {
                let (span, lookup) = (span(context, from, to)?, PhoneLookup::parse(phone, context.business.country)?);
                context.summary.phone = Some(lookup.phone.masked());
                context.store.history_during(&lookup, span, after, limit).await?
            }
            None => context.store.agenda(span_from_today(context, from, to)?, after, limit).await?,
        })
    }
}

impl Operation for Bookings {
    const NAME: &str = "bookings";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    type Output = Listing;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Listing, Failure> {
        // An export is made of these pages, so they are made shorter until none of their notes has to be.
        let mut limit = crate::action::PAGE;
        loop {
            let page = self.page(context, limit).await?;
            let room = RoomForNotes::default();
            limit = page.items.iter().take_while(|booking| room.take(booking)).count();
            if limit == page.items.len() || page.items.len() == 1 {
                let bookings = page.items.iter().map(|booking| StaffBooking::of(booking, context)).collect();
                return Ok(Listing { bookings, cursor: page.next.map(Cursor) });
            }
            limit = limit.max(1);
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct One {
    booking_id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Shown {
    booking: StaffBooking,
}

impl Operation for One {
    const NAME: &str = "booking";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = Shown;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Shown, Failure> {
        let booking = context.booking(&self.booking_id, |_| true).await?;
        Ok(Shown { booking: StaffBooking::of(&booking, context) })
    }
}
