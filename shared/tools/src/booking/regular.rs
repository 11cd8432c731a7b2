//! Who is on a verified caller's number, so that "my usual" needs no other call.

use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_engine::booking::needs_change::Suspected;
use slotkeeper_engine::customer::pack_view::PackView;
use slotkeeper_engine::customer::regulars::{self, Regular};
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::{CallContext, Failure, view};
use slotkeeper_rules::business::{Business, Sold};
use slotkeeper_rules::customer::history::ListedService;

use super::telling::Told;

#[derive(Serialize, JsonSchema)]
pub struct Caller {
    #[serde(flatten)]
    only: Option<Person>,
    /// In place of the rest, if the number is shared or acts for someone. Ask whom the call is for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    people: Vec<Person>,
}

#[derive(Serialize, JsonSchema)]
struct Person {
    /// Book for them under exactly this name. Someone else may be speaking.
    name: Personal,
    #[serde(skip_serializing_if = "Option::is_none")]
    usual: Option<Usual>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_visit: Option<view::Booking>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    earlier_that_day: Vec<view::Booking>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_booking: Option<Told>,
    /// A booking spends their credits by itself.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    packs: Vec<PackView>,
}

/// As the arguments of a search.
#[derive(Serialize, JsonSchema)]
struct Usual {
    service: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    extra_services: Vec<String>,
    /// Left out if that person no longer offers it.
    #[serde(skip_serializing_if = "Option::is_none")]
    staff: Option<String>,
}

impl Usual {
    /// Gives `None` if the business no longer has one of the services, or agents may not book it.
    fn of(parts: &[ListedService], business: &Business) -> Option<Self> {
        let name = |part: &ListedService| {
            Some(business.service_by_id(&part.service).filter(|it| it.sold != Sold::StaffOnly)?.name.clone())
        };
        let mut services: Vec<String> = parts.iter().map(name).collect::<Option<_>>()?;
        let first = parts.first()?;
        let staff = business.member_by_id(&first.staff).filter(|staff| staff.services.contains(&first.service));
        Some(Self { service: services.remove(0), extra_services: services, staff: staff.map(|it| it.name.clone()) })
    }
}

impl Person {
    fn of(regular: &Regular, context: &CallContext) -> Self {
        let mut visits: Vec<_> = regular.last_visits.iter().map(|visit| context.shown(visit)).collect();
        Self {
            name: Personal::once(regular.customer.name.clone()),
            usual: regular.usual.as_ref().and_then(|parts| Usual::of(parts, context.business)),
            last_visit: visits.pop(),
            earlier_that_day: visits,
            packs: regular.packs.clone(),
            next_booking: regular.next_booking.as_ref().map(|it| Told::of(it, Some(&regular.customer), context)),
        }
    }
}

impl Caller {
    /// Gives `None` unless the caller is verified, and someone is known on her number.
    pub async fn find(context: &mut CallContext<'_>) -> Result<Option<Self>, Failure> {
        let Some(lookup) = context.call.caller.verified_phone(context.business) else { return Ok(None) };
        let suspected = Suspected::read(context);
        let (suspected, regulars) =
            futures::try_join!(suspected, async { Ok(regulars::of_the_caller(context).await?) })?;
        let next: Vec<_> = regulars.iter().filter_map(|it| it.next_booking.as_ref()).collect();
        suspected.judge(context, next).await?;
        let mut people: Vec<Person> = regulars.iter().map(|it| Person::of(it, context)).collect();
        Ok(match &regulars[..] {
            [] => None,
            [only] if only.customer.has_phone(&lookup.phone) => Some(Self { only: people.pop(), people }),
            _ => Some(Self { only: None, people }),
        })
    }
}
