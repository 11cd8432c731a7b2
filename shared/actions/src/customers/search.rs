//! Finding customers, and keeping a note on them or barring their number.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::customers::{Match, Wanted};
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::base::time::Zone;
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_rules::customer::record::Listed;
use slotkeeper_rules::customer::search::Search;
use slotkeeper_store::Needs;

#[derive(Deserialize, JsonSchema)]
pub struct Customers {
    #[schemars(length(max = 100))]
    query: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Found {
    total: usize,
    customers: Personal<Vec<CustomerView>>,
}

#[derive(Serialize, JsonSchema)]
struct CustomerView {
    name: String,
    phone: Option<Phone>,
    verified: bool,
    note: String,
    barred: bool,
    /// Of texts, here or at Twilio.
    opted_out: bool,
    visits: usize,
    no_shows: usize,
    last_visit: Option<Brief>,
    next_booking: Option<Brief>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    truncated: bool,
}

#[derive(Serialize, JsonSchema)]
struct Brief {
    id: BookingId,
    date: String,
    start: String,
}

impl CustomerView {
    fn of(Match { person, summary, note, is_barred, wants_no_texts }: Match, zone: &Zone) -> Self {
        let brief = |listed: Listed| {
            let start = zone.wall(listed.start());
            Brief { id: listed.id, date: start.date().to_string(), start: view::clock(start) }
        };
        Self {
            name: person.name,
            phone: person.phone,
            verified: summary.is_verified,
            note,
            barred: is_barred,
            opted_out: wants_no_texts,
            visits: summary.visits,
            no_shows: summary.no_shows,
            last_visit: summary.last_visit.map(brief),
            next_booking: summary.next_booking.map(brief),
            truncated: !summary.is_whole,
        }
    }
}

impl Operation for Customers {
    const NAME: &str = "customers";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    type Output = Found;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Found, Failure> {
        let search = Some(Search::parse(&self.query, context.business.country)?);
        let mut matches = context.customers(&Wanted { search, ..Wanted::default() }).await?;
        let at_twilio = context.store.opted_out(matches.first.iter().flat_map(|it| &it.person.phone)).await?;
        for it in &mut matches.first {
            it.wants_no_texts |= it.person.phone.as_ref().is_some_and(|phone| at_twilio.contains(&phone.identity()));
        }
        Ok(Found { total: matches.total, customers: matches.shown(|it| CustomerView::of(it, &context.business.zone)) })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SetCustomer {
    customer_phone: String,
    /// Whom the note is on, of those who share the number.
    #[schemars(length(max = 100))]
    customer_name: Option<String>,
    /// In place of the last. Empty clears it.
    #[schemars(length(min = 0, max = 2000))]
    note: Option<String>,
    /// That person's own note as it was seen. If it is no longer so, nothing is changed.
    #[schemars(length(min = 0, max = 2000))]
    if_note: Option<String>,
    barred: Option<bool>,
    /// True also forgets an opt-out at Twilio, for someone who has since sent START.
    texts: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct Set {
    barred: bool,
    /// Everyone who is known to use the number.
    customers: Personal<Vec<CustomerView>>,
}

impl Operation for SetCustomer {
    const NAME: &str = "set_customer";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    type Output = Set;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Set, Failure> {
        let (phone, note) = (Phone::parse(&self.customer_phone, context.business.country)?, self.note.as_deref());
        context.summary.phone = Some(phone.masked());
        self.customer_name.as_deref().map(check_customer_name).transpose()?;
        if self.customer_name.is_none() && note.is_none() && self.barred.or(self.texts).is_none() {
            return Err(BadInput::NothingToNote.into());
        }
        let search = Some(Search::of_number(&phone));
        let mut known = context.customers(&Wanted { search, ..Wanted::default() }).await?;
        context.work.load(Needs { phones: vec![phone.clone()], ..Needs::default() }).await?;
        let old = context.work.phone_record(&phone)?.map(|stored| stored.value.clone());
        let mut record = old.unwrap_or_else(|| PhoneRecord::new(phone.clone(), &mut context.rng));
        if let Some(seen) = &self.if_note {
            record.check_note(self.customer_name.as_deref().unwrap_or_default(), seen)?;
        }
        // A name that only a stranger has given makes no second user of the number.
        let has_verified = known.first.iter().any(|it| it.summary.is_verified);
        let users = known.first.iter().filter(|it| it.summary.is_verified == has_verified);
        let users: Vec<&str> = users.map(|it| it.person.name.as_str()).collect();
        record.set(self.customer_name.as_deref(), note, &users)?;
        record.is_barred = self.barred.unwrap_or(record.is_barred);
        record.wants_no_texts = self.texts.map_or(record.wants_no_texts, |texts| !texts);
        let record = record.settled();
        context.work.put_phone_record(ChangeKind::CustomerSet, &phone, &record).await?;
        known.update(&record);
        match context.store.texted(&phone).await?.is_some_and(|it| it.has_opted_out) {
            true if self.texts == Some(true) => context.work.forget_texted(&phone),
            at_twilio => known.first.iter_mut().for_each(|it| it.wants_no_texts |= at_twilio),
        }
        Ok(Set { barred: record.is_barred, customers: known.shown(|it| CustomerView::of(it, &context.business.zone)) })
    }
}
