//! The page's requests: staff actions, taken as whoever is signed in.

use chrono::TimeDelta;
use http::StatusCode;
use qrcode::{Color, QrCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use slotkeeper_actions::{LATEST, with_url};
use slotkeeper_engine::{Call, Reply};
use slotkeeper_rules::base::id::{AccountId, BusinessId};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::Fault;

use crate::account::{ADD_DEVICE, ME};
use crate::request::{Visit, with_cookie};
use crate::{Answer, response};

#[derive(Default, Deserialize)]
struct Query {
    /// Chooses among the device's own sign-ins.
    business: Option<String>,
    /// The page is keeping itself up to date, which is no sign of anyone's being there.
    #[serde(default)]
    unasked: bool,
}

/// Any other field, `business` and `by` among them, is one of the action's own arguments or is refused.
#[derive(Deserialize)]
struct Asked {
    action: String,
    idempotency_key: Option<String>,
    #[serde(flatten)]
    arguments: Map<String, Value>,
}

/// What `latest` adds for someone who is signed in.
#[derive(Serialize, JsonSchema)]
pub struct You {
    person_id: AccountId,
    business: BusinessId,
    /// All that the device has a cookie for.
    businesses: Vec<BusinessId>,
}

pub async fn answer(visit: &Visit<'_>) -> Result<Answer, Fault> {
    let query: Query = serde_urlencoded::from_str(visit.request.uri.query().unwrap_or_default()).unwrap_or_default();
    let Some(person) = visit.person(query.business.as_deref()).await? else {
        return Ok(response::refusal(&Refusal::SignedOut));
    };
    let Ok(Asked { action, idempotency_key, arguments }) = serde_json::from_slice(visit.body) else {
        return Ok(response::refusal(&BadInput::BodyNotAnAction.into()));
    };
    let account = &person.admitted.account;
    // No one is given another's reply.
    let idempotency_key = idempotency_key.map(|key| format!("{} {key}", account.id));
    let call = Call { idempotency_key, ..visit.call(&person, &action, arguments.into()) };
    let mut reply = with_qr(match [&ME, &ADD_DEVICE].into_iter().find(|own| own.name == action) {
        Some(own) => with_url(visit.engine().run(own, &call).await, &visit.site),
        None => visit.desk.staff.clone().with_desk(Some(visit.site.clone())).perform(call).await,
    });
    if action == LATEST && reply.is_ok() {
        let (person_id, business) = (account.id.clone(), person.pass.business.clone());
        reply.0["you"] =
            json!(You { person_id, business, businesses: visit.cookies().map(|pass| pass.business).collect() });
    }
    let answer = response::json(StatusCode::OK, &reply.0);
    let has_signed_itself_out = reply.0["ended"] == person.pass.sign_in.as_str() && reply.0["dry_run"] == false;
    Ok(if query.unasked || action == LATEST {
        answer
    } else if has_signed_itself_out {
        with_cookie(answer, &person.pass, TimeDelta::zero())
    } else {
        visit.noting_use(person, answer).await
    })
}

/// An invitation, with the rows of its address's QR code, in which `#` is dark.
pub fn with_qr(mut reply: Reply) -> Reply {
    if let Some(code) = reply.0["url"].as_str().and_then(|url| QrCode::new(url).ok()) {
        let row = |row: &[Color]| row.iter().map(|it| it.select('#', '.')).collect::<String>();
        reply.0["qr"] = code.to_colors().chunks(code.width()).map(row).collect();
    }
    reply
}
