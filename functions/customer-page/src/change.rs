//! A press of one of the page's buttons, which goes through the loop and the lifecycle as a verified caller's call does.

use chrono::NaiveDateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use slotkeeper_engine::booking::{previews, steps};
use slotkeeper_engine::{Call, CallContext, Failure, Handler, Operation, WriteMode};
use slotkeeper_language::Phrase;
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::{id, parse};
use slotkeeper_rules::lifecycle::{Amendment, Cancellation, Command};
use slotkeeper_rules::scheduling::moving::NewServices;
use slotkeeper_store::{Fault, texts};

use crate::link::Visit;

pub static USE_PAGE: Handler = Handler::of::<UsePage>();

/// How a time to move to is written in a form.
pub const WALL: &str = "%Y-%m-%dT%H:%M";

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Button {
    Attend,
    Cancel,
    Disown,
    /// To its own time, this withdraws a request.
    Move,
}

#[derive(Deserialize)]
struct Form {
    press: Button,
    /// Of the booking, as the page showed it.
    revision: u32,
    to: Option<String>,
    #[serde(default)]
    agreed: bool,
}

#[derive(Deserialize, JsonSchema)]
struct UsePage {
    booking_id: String,
    press: Button,
    if_revision: u32,
    new_date: Option<String>,
    new_time: Option<String>,
    #[serde(default)]
    customer_confirmed: bool,
}

#[derive(Serialize)]
struct Used {
    /// If the move has yet to be agreed to.
    new_price: Option<String>,
}

impl Operation for UsePage {
    const NAME: &str = "use_page";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Roles(&[Role::Customer]);
    type Output = Used;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Used, Failure> {
        let claimed = context.call.caller.claim(context.business, None)?;
        context.summary.phone = Some(claimed.phone().masked());
        let command = match self.press {
            Button::Attend => Command::Attend,
            Button::Cancel => Command::Cancel(Cancellation::default()),
            Button::Disown => {
                let id = id::BookingId::parse(&self.booking_id).ok_or(Refusal::NoBooking)?;
                Command::Disown {
                    first_texted_at: texts::first_link_sent(context.store, &id).await?.unwrap_or_default(),
                }
            }
            Button::Move => {
                let date = self.new_date.as_deref().map(parse::date).transpose()?;
                let to = Amendment::parse(
                    context.business,
                    context.actor(),
                    date,
                    self.new_time.as_deref(),
                    NewServices::default(),
                    None,
                )?;
                let seen = Some(self.if_revision);
                let moved = previews::move_if_confirmed(
                    context,
                    &self.booking_id,
                    Some(&claimed),
                    seen,
                    to,
                    self.customer_confirmed,
                )
                .await?;
                return Ok(Used { new_price: moved.preview.map(|plan| plan.price().to_string()) });
            }
        };
        let booking = context.booking(&self.booking_id, |booking| claimed.owns(booking)).await?;
        booking.check_revision(Some(self.if_revision))?;
        steps::change(context, &booking, command).await.map(|_| Used { new_price: None })
    }
}

pub enum Pressed {
    Done,
    /// Nothing has changed yet.
    NewPrice(NaiveDateTime, String),
    Refused(Phrase),
}

pub async fn press(visit: &Visit<'_>, body: &[u8]) -> Result<Pressed, Fault> {
    let Ok(form) = serde_urlencoded::from_bytes::<Form>(body) else { return Ok(Pressed::Refused(Phrase::TryAgain)) };
    let to = form.to.and_then(|to| NaiveDateTime::parse_from_str(&to, WALL).ok());
    let call = Call {
        id: id::secret(&mut visit.engine.world.rng()),
        business: visit.business.id.clone(),
        config: visit.config.clone(),
        actor: "page".into(),
        caller: Caller {
            number: visit.booking.customer.phone.as_ref().map(ToString::to_string),
            ..Caller::of(Role::Customer, None)
        },
        tool: USE_PAGE.name.into(),
        arguments: json!({
            "booking_id": visit.booking.id, "press": form.press, "if_revision": form.revision, "customer_confirmed": form.agreed,
            "new_date": to.map(|to| to.date()), "new_time": to.map(|to| to.format("%H:%M").to_string()),
        }),
        idempotency_key: None,
        url_policy: UrlPolicy::Public,
    };
    let reply = visit.engine.run(&USE_PAGE, &call).await;
    Ok(match (reply.error(), to.zip(reply.0["new_price"].as_str())) {
        (None, None) => Pressed::Done,
        (None, Some((to, price))) => Pressed::NewPrice(to, price.into()),
        (Some("stale_request"), _) => Pressed::Refused(Phrase::Stale),
        (Some("unavailable"), _) => Pressed::Refused(Phrase::TryAgain),
        _ if reply.0["alternatives"].is_array() => Pressed::Refused(Phrase::Taken),
        _ => Pressed::Refused(Phrase::ContactUs),
    })
}
