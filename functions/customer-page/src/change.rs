//! A change that the customer makes on the page. It goes through the engine and the lifecycle as a verified caller's does.

use chrono::NaiveDateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::booking::{previews, steps};
use slotkeeper_engine::view::clock;
use slotkeeper_engine::{CallContext, Failure, Handler, Operation, WriteMode, shelves};
use slotkeeper_language::Phrase;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::money::Money;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::lifecycle::{Amendment, Cancellation, Command};
use slotkeeper_rules::scheduling::moving::NewServices;
use slotkeeper_store::texts;
use slotkeeper_store::{Access, Shelf};

use crate::link::OpenLink;

pub static USE_PAGE: Handler = Handler::of::<UsePage>();

/// How a form writes the local time to move to.
pub const TIME_FORMAT: &str = "%Y-%m-%dT%H:%M";

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Button {
    /// "I'll be there".
    Attend,
    Cancel,
    /// "This wasn't me".
    Disown,
    /// Moving a booking to the time that it already has withdraws a waiting request.
    Move,
}

#[derive(Deserialize)]
struct Form {
    #[serde(rename = "press")]
    button: Button,
    /// The booking's revision, as the page showed it.
    revision: u32,
    to: Option<String>,
    /// The customer has seen the new price.
    #[serde(default)]
    agreed: bool,
}

#[derive(Clone, Deserialize, JsonSchema)]
struct UsePage {
    booking_id: BookingId,
    button: Button,
    if_revision: u32,
    to: Option<NaiveDateTime>,
    #[serde(default)]
    customer_confirmed: bool,
}

#[derive(Serialize, Deserialize)]
struct Changed {
    /// Set if a move would change the price, and has not been made because the customer has yet to agree.
    new_price: Option<Money>,
}

/// The page changes one booking, and counts requests against a link's rate. It can read a link, and cannot make or list any.
pub const ACCESS: Access = Handler::of::<UsePage>().access.updates(&[Shelf::Meters]);

impl Operation for UsePage {
    const NAME: &str = "use_page";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Roles(&[Role::Customer]);
    const ACCESS: Access = shelves::CHANGE_BOOKING
        .and(shelves::CLAIM_BOOKING)
        .and(shelves::PREVIEW)
        .and(shelves::COUNT_CALLER)
        .gets(&[Shelf::Links])
        .puts(&[Shelf::Requests]);
    type Output = Changed;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Changed, Failure> {
        let claimed = context.call.caller.claim(context.business, None)?;
        context.summary.phone = Some(claimed.phone().masked());
        let id = self.booking_id.as_str();
        let seen = Some(self.if_revision);
        let command = match self.button {
            Button::Attend => Command::Attend,
            Button::Cancel => Command::Cancel(Cancellation::default()),
            Button::Disown => {
                let first_texted_at =
                    texts::first_link_sent(context.store, &self.booking_id).await?.unwrap_or_default();
                Command::Disown { first_texted_at }
            }
            Button::Move => {
                // The form can be edited, so its date and time get the same checks as an agent's.
                let date = self.to.map(|to| parse::date(&to.date().to_string())).transpose()?;
                let time = self.to.map(clock);
                let services = NewServices::default();
                let to = Amendment::parse(context.business, context.actor(), date, time.as_deref(), services, None)?;
                let moved =
                    previews::move_if_confirmed(context, id, Some(&claimed), seen, to, self.customer_confirmed).await?;
                return Ok(Changed { new_price: moved.preview.map(|plan| plan.price()) });
            }
        };
        let booking = context.booking(id, |booking| claimed.owns(booking)).await?;
        booking.check_revision(seen)?;
        steps::change(context, &booking, command).await?;
        Ok(Changed { new_price: None })
    }
}

pub enum Submitted {
    Done,
    /// Nothing has changed yet. The customer must first agree to the price.
    NewPrice {
        to: NaiveDateTime,
        price: Money,
    },
    Refused(Phrase),
}

pub async fn submit(link: &OpenLink, form: &[u8]) -> Submitted {
    let Ok(form) = serde_urlencoded::from_bytes::<Form>(form) else { return Submitted::Refused(Phrase::TryAgain) };
    let to = form.to.and_then(|to| NaiveDateTime::parse_from_str(&to, TIME_FORMAT).ok());
    let operation = UsePage {
        booking_id: link.booking.id.clone(),
        button: form.button,
        if_revision: form.revision,
        to,
        customer_confirmed: form.agreed,
    };
    match link.engine.perform(operation, link.requester()).await {
        Ok(Changed { new_price }) => match to.zip(new_price) {
            Some((to, price)) => Submitted::NewPrice { to, price },
            None => Submitted::Done,
        },
        Err(problem) => Submitted::Refused(match problem.refusal() {
            Refusal::StaleRevision { .. } | Refusal::StaleRequest => Phrase::Stale,
            Refusal::Unavailable | Refusal::DiskFull => Phrase::TryAgain,
            _ if problem.is_about_the_time() => Phrase::Taken,
            _ => Phrase::ContactUs,
        }),
    }
}
