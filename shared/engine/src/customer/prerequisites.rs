//! What a search knows of whether its customer has what the services require first.

use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::identity::CustomerRef;
use slotkeeper_rules::customer::matching;
use slotkeeper_rules::customer::prerequisites::{Prerequisites, in_words};
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_store::{Fault, Needs};

use crate::CallContext;

#[derive(Default)]
pub struct Known {
    /// The times to offer. It allows them all unless someone on the number has what is needed.
    pub allowed: Prerequisites,
    /// The rule, unless there is none or staff have set it aside.
    rule: Option<String>,
    /// The search is for one known customer, who has what is needed. She can then book every time that is allowed.
    is_certain: bool,
}

impl Known {
    /// What to tell the agent, if anything. `is_the_reason` says that the rule left no time.
    pub fn advice(self, is_the_reason: bool) -> Option<String> {
        let advice = match (self.is_certain, is_the_reason) {
            (true, false) => return None,
            (true, true) => "This customer has that, but it does not allow those times.",
            (false, _) => "Offer only a time at which that holds for this customer.",
        };
        Some(format!("{} {advice}", self.rule?))
    }
}

/// Goes by the customer of the `moved` booking, or else by everyone whom a verified `caller` may be booking for. That number's
/// customers must have been loaded.
pub async fn for_a_search(
    context: &mut CallContext<'_>,
    query: &SlotQuery<'_>,
    caller: Option<&Phone>,
    moved: Option<&Booking>,
) -> Result<Known, Fault> {
    let business = context.business;
    let rule = in_words(business, query.service_ids());
    if rule.is_none() || !context.actor().is_held_to_prerequisites() {
        return Ok(Known { rule, ..Known::default() });
    }
    let people = match (moved, caller) {
        (Some(booking), _) if booking.waived && query.has_services_of(&booking.plan) => return Ok(Known::default()),
        (Some(booking), _) => {
            let phone = booking.customer.phone.clone();
            Vec::from_iter(booking.customer.id.clone().map(|id| CustomerRef { id, phone }))
        }
        (None, Some(phone)) => {
            matching::known_to(phone, context.work.customers_on(phone)?).into_iter().map(|it| it.reference()).collect()
        }
        (None, None) => vec![],
    };
    context.work.load(Needs { histories: people.clone(), ..Needs::default() }).await?;
    let mut having = vec![];
    for person in &people {
        let history = context.work.history(person)?.map_or(&[][..], |history| &history.bookings);
        let own = moved.map(|booking| &booking.id);
        let hers = Prerequisites::of(business, query.service_ids(), own, history.iter(), context.now);
        having.extend(Some(hers).filter(|hers| hers.are_had(&business.zone, context.now)));
    }
    let is_certain = people.len() == 1 && having.len() == 1;
    Ok(Known { allowed: Prerequisites::of_anyone(having.into_iter()), rule, is_certain })
}
