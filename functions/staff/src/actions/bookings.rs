//! Listing the diary.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::phone::Phone;
use slotkeeper_store::Position;
use slotkeeper_tools::call::{Failure, Operation, Reach, Turn};

use crate::cursor::Cursor;
use crate::typed::{span, span_from_today};
use crate::view::StaffBooking;

#[derive(Deserialize, JsonSchema)]
pub struct Bookings {
    from: Option<String>,
    to: Option<String>,
    /// Only this customer's, and from their first.
    customer_phone: Option<String>,
    cursor: Option<Cursor<Position>>,
}

#[derive(Serialize)]
pub struct Listing {
    bookings: Vec<StaffBooking>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<Position>>,
}

impl Operation for Bookings {
    const NAME: &str = "bookings";
    const REACH: Reach = Reach::Reads;
    type Output = Listing;

    async fn decide(self, turn: &mut Turn<'_>) -> Result<Listing, Failure> {
        let (from, to, after) = (self.from.as_deref(), self.to.as_deref(), self.cursor.as_ref().map(|it| &it.0));
        let page = match &self.customer_phone {
            Some(phone) => {
                let (span, phone) = (span(turn, from, to)?, Phone::parse(phone, turn.business.country)?);
                turn.account.phone = Some(phone.masked());
                turn.books.history_during(&phone, span, after, super::PAGE).await?
            }
            None => turn.books.agenda(span_from_today(turn, from, to)?, after, super::PAGE).await?,
        };
        let bookings = page.items.iter().map(|booking| StaffBooking::of(booking, turn)).collect();
        Ok(Listing { bookings, cursor: page.next.map(Cursor) })
    }
}
