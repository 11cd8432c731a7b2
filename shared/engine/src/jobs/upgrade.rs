//! Bringing a diary of format 1 or 2 up to format 3, in which each customer has a record with an id.
//!
//! It moves outside services' secrets out of the tables, gives each booking its customer's id, moves staff's notes from the
//! numbers' records to the customers', and removes the old search terms.
//! A booking that is made meanwhile has its id already, so one pass is enough.

use serde::Deserialize;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::country::Country;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_rules::customer::record::join_notes;
use slotkeeper_rules::events::endpoint::Endpoint;
use slotkeeper_rules::lifecycle::Command;
use slotkeeper_store::upgrade::{self, ACTIONS_TO_SAVE, Stage};
use slotkeeper_store::{Needs, Stored, customers, messengers, phone_records};

use super::{BOOKINGS_PER_BATCH, Batch, Job, Tally, upgrade_secrets};
use crate::booking::steps;
use crate::customer::{identify, numbers};
use crate::{CallContext, Failure};

/// How many numbers' records a batch reads. It is more than one transaction can change.
const NUMBERS_PER_BATCH: usize = 12;

pub struct UpgradeDiary;

impl Job for UpgradeDiary {
    /// The diary records how far the upgrade has come, so that any later run can finish it.
    type Position = ();
    /// How many bookings this run and all earlier ones have gone through.
    type Outcome = u64;

    async fn next_batch(
        self,
        context: &mut CallContext<'_>,
        _: Option<()>,
        _: &mut Tally,
    ) -> Result<Batch<u64, ()>, Failure> {
        let old = upgrade::progress(context.store).await?;
        let mut progress = old.as_ref().map(|old| old.value.clone()).unwrap_or_default();
        if context.config.check_upgraded().is_ok() || progress.stage == Stage::Done {
            return Ok(Batch { outcome: progress.bookings, next: None });
        }
        // The rest of the file may be unreadable, and the upgrade must work all the same.
        let country = Country::deserialize(&context.config.file["country"]).unwrap_or(context.business.country);
        progress.stage = match progress.stage {
            Stage::Starting => start(context).await?,
            Stage::Bookings { after } => link_bookings(context, after, country, &mut progress.bookings).await?,
            Stage::Notes { after } => move_notes(context, after, country).await?,
            Stage::Tidying if upgrade::tidy(&mut context.work).await? => Stage::Tidying,
            Stage::Tidying | Stage::Done => Stage::Done,
        };
        upgrade::save(&mut context.work, context.config, old.as_ref(), &progress)?;
        Ok(Batch { outcome: progress.bookings, next: (progress.stage != Stage::Done).then_some(()) })
    }
}

async fn start(context: &mut CallContext<'_>) -> Result<Stage, Failure> {
    let endpoints = context.store.all::<Endpoint>().await?;
    if upgrade_secrets::move_a_batch(context, &endpoints).await? {
        return Ok(Stage::Starting);
    }
    for endpoint in endpoints.iter().filter(|endpoint| !endpoint.removed) {
        context.work.check_record_unchanged(endpoint);
        messengers::note(&mut context.work, endpoint)?;
    }
    Ok(Stage::Bookings { after: None })
}

async fn link_bookings(
    context: &mut CallContext<'_>,
    mut after: Option<BookingId>,
    country: Country,
    count: &mut u64,
) -> Result<Stage, Failure> {
    let batch = upgrade::bookings_after(context.store, after.as_ref(), BOOKINGS_PER_BATCH).await?;
    let names: Vec<CustomerIdentity> = batch.iter().filter_map(|booking| unlinked(booking, country)).collect();
    let phones = names.iter().filter_map(|name| name.phone.clone()).collect();
    let contacts = batch.iter().map(|booking| booking.customer.clone()).collect();
    context.work.load_to_add(Needs { names, phones, contacts, ..Needs::default() }).await?;
    for booking in &batch {
        if let Some(identity) = unlinked(booking, country) {
            let so_far = context.work.writes.clone();
            link(context, booking, identity).await?;
            if !context.work.writes.keep_if_room(so_far, ACTIONS_TO_SAVE) {
                return Ok(Stage::Bookings { after });
            }
        }
        after = Some(booking.id.clone());
        *count += 1;
    }
    Ok(if batch.len() < BOOKINGS_PER_BATCH { Stage::Notes { after: None } } else { Stage::Bookings { after } })
}

/// The customer on a booking that has no id yet. A number that format 1 misread is read again.
fn unlinked(booking: &Booking, country: Country) -> Option<CustomerIdentity> {
    let mut identity = CustomerIdentity::of(&booking.customer).filter(|_| booking.customer.id.is_none())?;
    if booking.made_by.is_none() {
        identity.phone = identity.phone.map(|phone| phone.reread(country).unwrap_or(phone));
    }
    Some(identity)
}

async fn link(
    context: &mut CallContext<'_>,
    booking: &Stored<Booking>,
    mut identity: CustomerIdentity,
) -> Result<(), Failure> {
    if let Some(name) = upgrade::name_in_format_2(&context.work, &identity)? {
        identity.name = name;
    }
    let given = if booking.has_trusted_name() { Verification::Verified } else { Verification::Unverified };
    let customer = identify::by_name(context, &identity, given, Some(&booking.id))?.customer;
    customers::put_for_a_booking(&mut context.work, &customer).await?;
    steps::change(context, booking, Command::Link(&customer.reference())).await.map(drop)
}

async fn move_notes(
    context: &mut CallContext<'_>,
    mut after: Option<String>,
    country: Country,
) -> Result<Stage, Failure> {
    let batch = upgrade::phone_records_after(context.store, after.as_deref(), NUMBERS_PER_BATCH).await?;
    let phones = batch.iter().filter_map(|record| record.phone.clone()).collect();
    let names = batch.iter().flat_map(noted_on).collect();
    context.work.load_to_add(Needs { phones, names, ..Needs::default() }).await?;
    for listed in &batch {
        while let Some(phone) = &listed.phone {
            let mut number = numbers::record_of(context, phone)?;
            let Some(note) = number.take_note_of_format_2() else { break };
            let mut identity = CustomerIdentity { name: note.name, phone: Some(phone.clone()) };
            // If her bookings have gone to the number that was meant, so does her note.
            if let Some(meant) = phone.reread(country) {
                let there = CustomerIdentity { phone: Some(meant), ..identity.clone() };
                context.work.load(Needs { names: vec![there.clone()], ..Needs::default() }).await?;
                if !context.work.namesakes(&there)?.is_empty() {
                    identity = there;
                }
            }
            context.work.load(Needs { names: vec![identity.clone()], ..Needs::default() }).await?;
            let mut customer = identify::by_name(context, &identity, Verification::Verified, None)?.customer;
            customer.note = join_notes(&customer.note, &note.text);
            customer.is_noted = true;
            // The note may have come from a client list, so an edit of one booking must not take it to someone else.
            customer.made_by = None;

            let so_far = context.work.writes.clone();
            customers::put(&mut context.work, ChangeKind::Upgraded, &customer).await?;
            phone_records::put(&mut context.work, ChangeKind::Upgraded, phone, number)?;
            if !context.work.writes.keep_if_room(so_far, ACTIONS_TO_SAVE) {
                return Ok(Stage::Notes { after });
            }
        }
        after = Some(listed.id.to_string());
    }
    Ok(if batch.len() < NUMBERS_PER_BATCH { Stage::Tidying } else { Stage::Notes { after } })
}

fn noted_on(number: &PhoneRecord) -> Vec<CustomerIdentity> {
    let mut rest = number.clone();
    let notes = std::iter::from_fn(|| rest.take_note_of_format_2());
    notes.map(|note| CustomerIdentity { name: note.name, phone: number.phone.clone() }).collect()
}
