//! Correcting a booking's customer, length and notes.

use super::customer_checks::Kept;
use super::transition::Draft;
use super::{Lifecycle, Step, Transition, credits, customer_checks, unless_strict};
use crate::base::id::CustomerId;
use crate::base::phone::Phone;
use crate::base::refusal::{BadInput, Refusal};
use crate::base::time::minutes;
use crate::booking::Booking;
use crate::booking::contact::Contact;
use crate::booking::request::{Asks, ChangeRequest};
use crate::booking::verification::Verification;
use crate::customer::identity::CustomerIdentity;
use crate::scheduling::availability::RuleSet;
use crate::scheduling::{obstacles, warnings};

/// What an edit changes. Whatever is left out stays as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Correction<'a> {
    pub name: Option<&'a str>,
    /// `Some(None)` removes the number.
    pub phone: Option<Option<&'a Phone>>,
    /// The customer whom the new name and number lead to.
    pub customer: Option<&'a CustomerId>,
    /// Whether the new number probably has a digit missing or doubled.
    pub is_phone_doubtful: bool,
    /// The new length of the whole visit.
    pub minutes: Option<u32>,
    /// Notes that replace the booking's.
    pub notes: Option<&'a str>,
    /// Whether to refuse, rather than warn, if the edit breaks a rule that staff may set aside.
    pub strict: bool,
}

impl Correction<'_> {
    pub fn of(&self, contact: &Contact) -> Contact {
        let mut contact = contact.clone();
        if let Some(name) = self.name {
            contact.rename(name);
        }
        if let Some(phone) = self.phone {
            contact.phone = phone.cloned();
            contact.given_phone = None;
        }
        contact.id = self.customer.cloned().or(contact.id);
        if let Some(notes) = self.notes {
            contact.replace_notes(notes);
        }
        contact
    }
}

pub(super) fn edit(lifecycle: &Lifecycle, booking: &Booking, correction: Correction) -> Result<Transition, Refusal> {
    let mut draft = Draft::of(booking, lifecycle.actor);
    let new = &mut draft.booking;
    new.customer = correction.of(&booking.customer);
    let Some((was, is)) = CustomerIdentity::of(&booking.customer).zip(CustomerIdentity::of(&new.customer)) else {
        return Err(BadInput::BookingErased.into());
    };
    // With both the name and the number replaced by staff, nothing is left of what an unverified caller claimed.
    if correction.name.is_some() && correction.phone.is_some() {
        new.verification = Verification::Verified;
        new.through = None;
        new.adopted = false;
    }
    let old_length = booking.plan.during().length();
    let is_handed_over = new.customer.id != booking.customer.id || was.phone != is.phone;
    let is_anothers = is_handed_over || was.key() != is.key();
    let length = correction.minutes.map(minutes).filter(|length| *length != old_length);
    if let Some(length) = length {
        new.plan.set_length(length)?;
        if let Some(ChangeRequest { asks: Asks::Reschedule { to, .. }, .. }) = &mut new.request
            && to.during().length() == old_length
        {
            to.set_length(length)?;
        }
    }
    if is_handed_over {
        new.series = None;
        new.party = None;
        new.attending = None;
    }
    if is_anothers {
        new.doubt = None;
        new.waived = false;
    }
    if new.customer.id != booking.customer.id {
        credits::reassign(lifecycle, booking, new);
    }
    let mut warnings = Vec::from_iter(correction.is_phone_doubtful.then_some(Refusal::DoubtfulPhone));
    if new.status.is_active() && (is_anothers || length.is_some()) {
        customer_checks::check_customer_free(lifecycle, new)?;
        if length.is_some() {
            obstacles::check_free(lifecycle.availability(RuleSet::Staff), &new.plan, &new.id)?;
            let old_conflicts = lifecycle.accepted_conflicts(&booking.id, &booking.plan);
            let accepted_conflicts = lifecycle.accepted_conflicts(&new.id, &new.plan);
            new.accepted.extend(accepted_conflicts.into_iter().filter(|conflict| !old_conflicts.contains(conflict)));
        }
        // Only a new customer is checked for prerequisites. A warning would waive them, which a new length must not do.
        let of_time = length.map(|_| warnings::for_plan(lifecycle.availability(RuleSet::Staff), &new.plan));
        let of_customer =
            is_anothers.then(|| customer_checks::warnings_about_customer(lifecycle, new, Kept::of(booking, true)));
        warnings.extend(of_time.into_iter().chain(of_customer).flatten());
    }
    draft.warnings = unless_strict(warnings, correction.strict)?;
    Ok(draft.finish(Step::Edited, None))
}
