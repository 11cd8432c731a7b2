//! One or more days of the diary, laid out for drawing, with all that waits for staff.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::diary::day::{self, LaidOut};
use slotkeeper_engine::diary::layout::DayLayout;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, pending, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::{BookingId, PackId, PlaceId, ServiceId, StaffId};
use slotkeeper_rules::base::parse;
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, StaffAction};
use crate::pending::list::PendingLists;
use crate::view::StaffBooking;

/// Lay out a day or a week for the desk to draw.
#[derive(Deserialize, JsonSchema)]
pub struct ShowDay {
    date: Option<String>,
    /// The seven days from the Monday of that date's week.
    #[serde(default)]
    week: bool,
    /// The id of the one person to lay out.
    staff: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Sheet {
    business: String,
    currency: &'static str,
    decimals: usize,
    slot_minutes: u32,
    /// The length of the shortest service, whoever does it.
    shortest_minutes: i64,
    /// Those whose diaries the caller reaches, and what they offer.
    team: Vec<Member>,
    services: Vec<Service>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    places: Vec<Place>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    packs: Vec<Pack>,
    pages: Vec<DayLayout>,
    bookings: BTreeMap<BookingId, StaffBooking>,
    pending: PendingLists,
}

#[derive(Serialize, JsonSchema)]
struct Member {
    id: StaffId,
    name: String,
}

#[derive(Serialize, JsonSchema)]
struct Service {
    id: ServiceId,
    name: String,
    staff: Vec<StaffId>,
    /// What to find out, and put in the notes.
    #[serde(skip_serializing_if = "Option::is_none")]
    ask: Option<String>,
    /// Such as "50.00 BRL" or "30%".
    #[serde(skip_serializing_if = "Option::is_none")]
    deposit: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Pack {
    id: PackId,
    name: String,
    services: Vec<ServiceId>,
    count: u32,
    /// Without its currency, which is how actions take an amount.
    price: String,
    valid_days: u32,
}

#[derive(Serialize, JsonSchema)]
struct Place {
    id: PlaceId,
    name: String,
}

impl StaffAction for ShowDay {
    const COMMAND: CommandLine = CommandLine::None;
    const EXAMPLE: &str = r#"{"date": "2027-01-13"}"#;
}

impl Operation for ShowDay {
    const NAME: &str = "day";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::READ_PENDING.lists(&[Shelf::Agenda, Shelf::Blocks, Shelf::PastHours]);
    type Output = Sheet;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Sheet, Failure> {
        let business = context.business;
        let date = self.date.as_deref().map_or(Ok(business.business_day_of(context.now)), parse::diary_date)?;
        let LaidOut { team, days, bookings } = day::lay_out(context, date, self.week, self.staff.as_deref()).await?;

        let services = business.services.iter().map(|service| Service {
            id: service.id.clone(),
            name: service.name.clone(),
            staff: team.iter().filter(|it| it.services.contains(&service.id)).map(|it| it.id.clone()).collect(),
            ask: service.ask.clone(),
            deposit: service.deposit.map(|deposit| deposit.to_string()),
        });
        let packs = business.packs.iter().map(|pack| Pack {
            id: pack.id.clone(),
            name: pack.name.clone(),
            services: pack.services.clone(),
            count: pack.count,
            price: pack.price.decimal(),
            valid_days: pack.valid_days,
        });
        let own_lengths = business.staff.iter().flat_map(|it| it.overrides.values()).filter_map(|it| it.length);
        let shortest = business.services.iter().map(|it| it.length).chain(own_lengths).min().unwrap_or_default();
        Ok(Sheet {
            business: business.name.clone(),
            currency: business.currency.code(),
            decimals: business.currency.decimals(),
            slot_minutes: business.rules.slot_minutes,
            shortest_minutes: shortest.num_minutes(),
            services: services.filter(|it| !it.staff.is_empty()).collect(),
            team: team.iter().map(|it| Member { id: it.id.clone(), name: it.name.clone() }).collect(),
            places: business.places.iter().map(|it| Place { id: it.id.clone(), name: it.name.clone() }).collect(),
            packs: packs.collect(),
            pages: days,
            bookings: bookings.iter().map(|booking| (booking.id.clone(), StaffBooking::of(booking, context))).collect(),
            pending: PendingLists::of(pending::list(context, None).await?, context),
        })
    }
}
