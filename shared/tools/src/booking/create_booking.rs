use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, near, view};
use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::audit::{ChangeKind, Outcome};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::name::{check_customer_name, fold};
use slotkeeper_rules::base::parse::{self, Time};
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::scheduling::preview::Preview;
use slotkeeper_rules::scheduling::query::SlotQuery;

use super::changing::claim;
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<CreateBooking>("Book an appointment", Effect::Adds, super::ROLES);

/// Books in two calls. The first returns a preview and books nothing: read it to the customer. When they agree, call
/// again with the same details and customer_confirmed true. If that returns a preview, something changed: ask again.
#[derive(Deserialize, JsonSchema)]
struct CreateBooking {
    /// Id or name.
    service: String,
    /// More services for the same visit, done after it in this order.
    #[serde(default)]
    extra_services: Vec<String>,
    /// YYYY-MM-DD.
    date: String,
    /// Local start time, HH:MM.
    time: String,
    /// Id or name. Leave out for anyone.
    staff: Option<String>,
    /// Who the appointment is for.
    #[schemars(length(max = 100))]
    customer_name: String,
    /// Needed unless the platform supplies the caller's number.
    customer_phone: Option<String>,
    /// True only after the customer has agreed to the preview.
    #[serde(default)]
    customer_confirmed: bool,
}

#[derive(Serialize, JsonSchema)]
struct Created {
    /// preview, confirmed, or pending_confirmation (the time is held, and the business has yet to accept).
    status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<view::Preview>,
    #[serde(skip_serializing_if = "Option::is_none")]
    booking: Option<view::Booking>,
}

impl Operation for CreateBooking {
    const NAME: &str = "create_booking";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    type Output = Created;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Created, Failure> {
        let (business, store, caller, now) = (context.business, context.store, &context.call.caller, context.now);
        caller.check_has_phone(business, self.customer_phone.as_deref())?;
        let date = parse::date(&self.date)?;
        let wall = Time::parse(&self.time)?.on(date, &business.zone)?;
        let claimed = claim(context, self.customer_phone.as_deref())?;
        check_customer_name(&self.customer_name)?;
        caller.check_may_book(&claimed)?;
        let mut query = SlotQuery::new(business, &self.service, &self.extra_services, self.staff.as_deref())?;

        let key = self.preview_key(context, &claimed, &query, &wall.to_string());
        let today = business.zone.date(now);
        let public = async { Ok(if caller.is_public { Some(store.public_bookings(today).await?) } else { None }) };
        let (mut previews, public, ()) = futures::try_join!(
            store.previews(&key),
            public,
            context.load(near(business, now, date), Some(&claimed.phone))
        )?;
        let mut shown = previews.latest(now, |plan| self.customer_confirmed && query.admits(plan)).cloned();
        if let Some(preview) = &shown
            && let Some(made) = store.booking(&preview.booking).await?
        {
            if made.status.is_active() && made.plan == preview.plan && claimed.owns(&made) {
                return Ok(booked(context, &made));
            }
            shown = None;
        }

        let id = shown.as_ref().map_or_else(|| BookingId::random(&mut context.rng), |shown| shown.booking.clone());
        context.asked_by(&mut query, &id, &self.customer_name, Some(&claimed.phone), claimed.verification).await?;
        // The people that the customer has heard of are kept if they are still free, even if the price has changed.
        let same_people = shown.as_ref().and_then(|shown| query.pinned_to(&shown.plan));
        let plan =
            match same_people.and_then(|query| context.availability(context.as_customer()).plan(&query, wall).ok()) {
                Some(plan) => plan,
                None => context.plan(&query, wall, context.as_customer()).await?,
            };
        caller.check_public_limit(business, public.as_ref().map_or(0, |made| made.value))?;
        if shown.is_some_and(|shown| shown.plan == plan) {
            let status = if query.needs_confirmation() { Status::PendingConfirmation } else { Status::Confirmed };
            let customer = Contact::new(&self.customer_name, Some(claimed.phone), &mut context.rng);
            let booking = Booking::new(id, plan, status, claimed.verification, customer, now);
            context.work.put_booking(ChangeKind::Booked, None, &booking).await?;
            public.iter().try_for_each(|made| context.work.count_public_booking(today, made))?;
            return Ok(booked(context, &booking));
        }

        let preview = view::Preview::of(&plan, &self.customer_name, &business.zone);
        previews.add(Preview { booking: id, plan, shown_at: now });
        context.work.put_previews(&key, &previews)?;
        Ok(Created { status: "preview".into(), preview: Some(preview), booking: None })
    }
}

impl CreateBooking {
    /// The same only for the same key, caller, phone, name, service and time.
    fn preview_key(&self, context: &CallContext, claimed: &Claimed, query: &SlotQuery, wall: &str) -> Digest {
        let (verification, phone, name) =
            (format!("{:?}", claimed.verification), claimed.phone.identity(), fold(&self.customer_name));
        context.config.fingerprint(&[&context.call.actor, &verification, &phone, &name, &query.services(), wall])
    }
}

fn booked(context: &mut CallContext, booking: &Booking) -> Created {
    context.summary.booking_id = Some(booking.id.clone());
    if booking.status == Status::PendingConfirmation {
        context.summary.outcome = Outcome::NeedsApproval;
    }
    let shown = view::Booking::of(booking, &context.business.zone);
    Created { status: booking.status.to_string(), preview: None, booking: Some(shown) }
}
