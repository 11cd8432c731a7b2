//! `POST /desk/staff`: a staff action, taken as whoever is signed in.

use axum::http::StatusCode;
use axum::response::Response;
use qrcode::{Color, QrCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use slotkeeper_actions::{LATEST, Latest};
use slotkeeper_engine::{Call, Failure, Host, Reply};
use slotkeeper_rules::base::id::{AccountId, BusinessId};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::Fault;

use crate::account::{ADD_DEVICE, ME};
use crate::request::{DeskRequest, PassHolder};
use crate::response::HttpError;
use crate::{cookies, response};

#[derive(Default, Deserialize)]
struct Query {
    /// Chooses among the businesses that the device is signed in to.
    business: Option<String>,
    /// The page is refreshing itself. That does not show that anyone is there, so it does not keep the device signed in.
    #[serde(default)]
    unasked: bool,
}

/// Every other field goes to the action as an argument. So `business` and `by`, which the staff function accepts, are refused.
#[derive(Deserialize)]
struct Payload {
    action: String,
    idempotency_key: Option<String>,
    #[serde(flatten)]
    arguments: Map<String, Value>,
}

pub async fn take_action(request: DeskRequest) -> Result<Response, HttpError> {
    request.check_is_from_own_page()?;
    let query: Query = serde_urlencoded::from_str(request.query()).unwrap_or_default();
    let person = request.signed_in(query.business.as_deref()).await?.ok_or(Refusal::SignedOut)?;
    let Payload { action, idempotency_key, arguments } =
        serde_json::from_slice(&request.body).map_err(|_| BadInput::BodyNotAnAction)?;
    let site = request.desk.links_to.as_ref().unwrap_or(&request.site);
    let call = Call {
        // The key is made this person's own, so that no one can be given another person's reply.
        idempotency_key: idempotency_key.map(|key| format!("{} {key}", person.admitted.account.id)),
        host: Host { site: Some(site.clone()), desk_site: Some(site.clone()), ..Host::default() },
        ..person.requester().call(&request.engine().world, &action, arguments.into())
    };
    if action == LATEST {
        let reply = latest(&request, &person, &call).await;
        let reply = reply.unwrap_or_else(|fault| Reply::refusal(&Failure::from(fault).into_refusal()));
        return Ok(response::json(StatusCode::OK, &reply.0));
    }
    let reply = with_qr(match [&ME, &ADD_DEVICE].into_iter().find(|handler| handler.name == action) {
        Some(handler) => request.engine().run(handler, &call).await,
        None => request.desk.staff.perform(call).await,
    });
    let response = response::json(StatusCode::OK, &reply.0);
    // An action that is chosen by name has only a JSON reply. These two fields are those of `sign_out`.
    let has_signed_itself_out = reply.0["ended"] == person.pass.sign_in.as_str() && reply.0["dry_run"] == false;
    Ok(if query.unasked {
        response
    } else if has_signed_itself_out {
        cookies::forget(response, &person.pass)
    } else {
        request.record_use(person, response).await
    })
}

/// What `latest` adds for someone who is signed in.
#[derive(Serialize, JsonSchema)]
pub struct You {
    person_id: AccountId,
    business: BusinessId,
    /// Every business for which the device has a cookie.
    businesses: Vec<BusinessId>,
}

#[derive(Serialize)]
struct LatestForYou {
    #[serde(flatten)]
    latest: Latest,
    you: You,
}

async fn latest(request: &DeskRequest, person: &PassHolder, call: &Call) -> Result<Reply, Fault> {
    let you = You {
        person_id: person.admitted.account.id.clone(),
        business: person.pass.business.clone(),
        businesses: cookies::passes(&request.parts.headers).into_iter().map(|pass| pass.business).collect(),
    };
    Reply::success(&LatestForYou { latest: Latest::of(request.engine(), call).await?, you })
}

/// Adds to an invitation the QR code of its address, as rows of text in which `#` is dark. Other replies are unchanged.
///
/// This works on JSON because `slotkeeper desk` also uses it, on replies that come from a deployment.
pub fn with_qr(mut reply: Reply) -> Reply {
    if let Some(code) = reply.0["url"].as_str().and_then(|url| QrCode::new(url).ok()) {
        let row = |row: &[Color]| row.iter().map(|it| it.select('#', '.')).collect::<String>();
        reply.0["qr"] = code.to_colors().chunks(code.width()).map(row).collect();
    }
    reply
}
