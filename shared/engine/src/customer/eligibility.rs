//! What a search knows of its customer's history: whether she has what the services require first, and who will see her.

use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::history::ListedBooking;
use slotkeeper_rules::customer::identity::CustomerRef;
use slotkeeper_rules::customer::matching;
use slotkeeper_rules::customer::prerequisites::{Prerequisites, in_words};
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_rules::scheduling::selling::SeenBy;
use slotkeeper_store::Needs;

use crate::{CallContext, Failure};

const ONLY_HER_OWN: &str =
    "Someone in these times takes no new customers, so offer that person only to a customer who has seen them before.";

#[derive(Default)]
pub struct Advice {
    /// What is required first, unless nothing is or staff have set it aside.
    rule: Option<String>,
    /// The search is for one known customer, who has what is needed. She can then book every time that is offered.
    is_certain: bool,
    pub about_staff: Option<String>,
}

impl Advice {
    /// What to tell the agent, if anything. `is_the_reason` says that the rule left no time.
    pub fn needs_first(&self, is_the_reason: bool) -> Option<String> {
        let advice = match (self.is_certain, is_the_reason) {
            (true, false) => return None,
            (true, true) => "This customer has that, but it does not allow those times.",
            (false, _) => "Offer only a time at which that holds for this customer.",
        };
        Some(format!("{} {advice}", self.rule.as_ref()?))
    }
}

/// Narrows `query` to what the customer of the `moved` booking can book, or else anyone whom a verified `caller` may be booking for.
/// That number's customers must have been loaded. Fails if the person who was named is known not to see any of them.
pub async fn narrow<'a>(
    context: &mut CallContext<'_>,
    query: SlotQuery<'a>,
    caller: Option<&Phone>,
    moved: Option<&Booking>,
) -> Result<(SlotQuery<'a>, Advice), Failure> {
    let business = context.business;
    let now = context.now;
    let is_waived = moved.is_some_and(|booking| booking.waived && query.has_services_of(&booking.plan));
    let rule = in_words(business, query.service_ids()).filter(|_| !is_waived);
    let is_known = context.actor().is_held_to_history() && (moved.is_some() || caller.is_some());
    let history_matters = rule.is_some() || !query.will_all_see(&SeenBy::default());
    let histories = if is_known && history_matters { histories(context, caller, moved).await? } else { vec![] };

    let accepted = moved.filter(|booking| booking.status == Status::Confirmed).map(|booking| &booking.plan);
    let seen_by =
        |bookings: &mut dyn Iterator<Item = &ListedBooking>| SeenBy::of(bookings, now).and_booked_with(accepted);
    let (query, unseen) = query.with_those_who_will_see(&seen_by(&mut histories.iter().flatten()));
    // On a shared number, the call may be for someone whom that person has not seen.
    let is_new_to_someone = |history: &Vec<ListedBooking>| !query.will_all_see(&seen_by(&mut history.iter()));
    let about_staff = match unseen {
        Some(refusal) if is_known => return Err(refusal.into()),
        unseen => (unseen.is_some() || histories.iter().any(is_new_to_someone)).then(|| ONLY_HER_OWN.into()),
    };

    let own = moved.map(|booking| &booking.id);
    let of = |history: &Vec<ListedBooking>| Prerequisites::of(business, query.service_ids(), own, history.iter(), now);
    let having: Vec<_> =
        histories.iter().filter(|_| rule.is_some()).map(of).filter(|hers| hers.are_had(&business.zone, now)).collect();
    let is_certain = histories.len() == 1 && having.len() == 1;
    Ok((query.allowed_by(Prerequisites::of_anyone(having.into_iter())), Advice { rule, is_certain, about_staff }))
}

async fn histories(
    context: &mut CallContext<'_>,
    caller: Option<&Phone>,
    moved: Option<&Booking>,
) -> Result<Vec<Vec<ListedBooking>>, Failure> {
    let people = match (moved, caller) {
        (Some(booking), _) => Vec::from_iter(CustomerRef::of(&booking.customer)),
        (None, Some(phone)) => {
            matching::known_to(phone, context.work.customers_on(phone)?).into_iter().map(|it| it.reference()).collect()
        }
        (None, None) => vec![],
    };
    context.work.load(Needs { histories: people.clone(), ..Needs::default() }).await?;
    let of = |person| Ok(context.work.history(person)?.map(|history| history.bookings.clone()).unwrap_or_default());
    people.iter().map(of).collect()
}
