//! One customer's whole record.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_store::Needs;

use crate::view::StaffBooking;

#[derive(Deserialize, JsonSchema)]
pub struct Customer {
    /// Left out for a number on which no one is named.
    #[schemars(length(max = 100))]
    customer_name: Option<String>,
    /// Left out for a walk-in.
    customer_phone: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Record {
    note: Personal,
    /// On the number as a whole.
    shared_note: Personal,
    barred: bool,
    texts: bool,
    visits: usize,
    no_shows: usize,
    /// The next first.
    upcoming: Vec<StaffBooking>,
    /// All others, the latest first.
    history: Vec<StaffBooking>,
    /// Whether there are more than these.
    truncated: bool,
}

impl Operation for Customer {
    const NAME: &str = "customer";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    type Output = Record;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Record, Failure> {
        context.config.check_upgraded()?;
        let phone = self.customer_phone.map(|typed| Phone::parse(&typed, context.business.country)).transpose()?;
        let (person, now) = (CustomerIdentity { name: self.customer_name.unwrap_or_default(), phone }, context.now);
        context.summary.phone = person.phone.as_ref().map(Phone::masked);
        let needs =
            Needs { phones: Vec::from_iter(person.phone.clone()), people: vec![person.clone()], ..Needs::default() };
        context.work.load(needs).await?;
        let noted = person.phone.as_ref().map(|phone| context.work.phone_record(phone)).transpose()?.flatten();
        let note = |name: &str| Personal::once(noted.map_or("", |it| it.own_note(name)).to_owned());
        let record = context.work.standing(&person)?.record;
        if record.is_none() && person.phone.is_none() {
            return Err(Refusal::NoSuchWalkIn.into());
        }
        let summary = record.and_then(|record| record.summary(None, now)).unwrap_or_default();
        let listed = record.map_or(&[][..], |record| &record.bookings);

        let (mut upcoming, mut history): (Vec<_>, Vec<_>) = listed.iter().partition(|it| it.is_upcoming(now));
        upcoming.sort_by_key(|it| it.start());
        history.sort_by_key(|it| Reverse(it.start()));
        let truncated =
            upcoming.len().max(history.len()) > crate::action::PAGE || record.is_some_and(|it| it.unlisted > 0);
        let [upcoming, history] = [upcoming, history]
            .map(|it| it.iter().take(crate::action::PAGE).map(|it| it.id.clone()).collect::<Vec<_>>());
        let ids = [upcoming.as_slice(), &history].concat();
        let (found, opted_out) =
            futures::try_join!(context.store.bookings(&ids), context.store.opted_out(person.phone.iter()))?;
        let shown =
            |ids: Vec<_>| ids.iter().filter_map(|id| found.get(id)).map(|it| StaffBooking::of(it, context)).collect();
        Ok(Record {
            note: note(&person.name),
            shared_note: if person.name.is_empty() { Personal::once(String::new()) } else { note("") },
            barred: noted.is_some_and(|it| it.is_barred),
            texts: opted_out.is_empty() && noted.is_none_or(|it| !it.wants_no_texts),
            visits: summary.visits,
            no_shows: summary.no_shows,
            upcoming: shown(upcoming),
            history: shown(history),
            truncated,
        })
    }
}
