//! `POST /desk/join`: signing a device in with an invitation.

use axum::http::StatusCode;
use axum::http::header::USER_AGENT;
use axum::response::Response;
use chrono::TimeDelta;
use serde::Deserialize;
use serde_json::json;
use slotkeeper_engine::Failure;
use slotkeeper_rules::access::pass::{Pass, PassKind};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::SignInId;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::accounts;

use crate::account::Join;
use crate::request::{DeskRequest, PassHolder};
use crate::response::HttpError;
use crate::{cookies, response};

/// For this long after signing in, the same invitation and nonce get the same cookie again.
const REPEAT_WITHIN: TimeDelta = TimeDelta::minutes(10);
const MIN_NONCE_BYTES: usize = 32;
/// A word to look for in the `User-Agent`, and what to call such a device. The first that matches counts.
const DEVICE_NAMES: [(&str, &str); 7] = [
    ("iPhone", "iPhone"),
    ("iPad", "iPad"),
    ("Android", "Android"),
    ("CrOS", "Chromebook"),
    ("Macintosh", "Mac or iPad"),
    ("Windows", "Windows"),
    ("Linux", "Linux"),
];

#[derive(Deserialize)]
struct Payload {
    link: String,
    /// Random text that the page makes once, and sends again if it retries. Without it, the page is only asking whom the
    /// invitation is for.
    #[serde(rename = "press")]
    nonce: Option<String>,
}

pub async fn open_invitation(request: DeskRequest) -> Result<Response, HttpError> {
    request.check_is_from_own_page()?;
    let Payload { link, nonce } = serde_json::from_slice(&request.body).map_err(|_| Refusal::BadInvitation)?;
    let Some(nonce) = nonce else {
        let admitted = check_invitation(&request, read_link(&request, &link).await?).await?.admitted;
        let invited = json!({"ok": true, "name": admitted.account.name, "business": admitted.config.business()?.name});
        return Ok(response::json(StatusCode::OK, &invited));
    };
    let device = sign_in(&request, &link, &nonce).await?;
    Ok(cookies::keep(response::json(StatusCode::OK, &json!({"ok": true, "business": device.business})), &device))
}

/// Uses the invitation up, and gives the new device's pass.
///
/// The pass is derived from the invitation and the nonce. So if the response is lost, a retry works out the same pass, and
/// finds that it is signed in already.
pub async fn sign_in(request: &DeskRequest, link: &str, nonce: &str) -> Result<Pass, Failure> {
    let invitation = read_link(request, link).await?;
    if nonce.len() < MIN_NONCE_BYTES {
        return Err(Refusal::BadInvitation.into());
    }
    let derived = |purpose| Digest::of_parts(&[purpose, &invitation.reveal(), nonce]);
    let sign_in = SignInId::from_bits(derived("id").bits());
    let device = Pass { sign_in, ..invitation.with(PassKind::Device, derived("secret").as_str().into()) };
    match add_device(request, invitation, &device).await {
        Ok(()) => Ok(device),
        Err(fault @ Failure::Fault(_)) => Err(fault),
        Err(refused) => {
            let earlier = accounts::admit(request.engine().store.of(&device.business), &device, request.now).await?;
            let is_a_retry = earlier.is_some_and(|it| request.now - it.sign_in.since < REPEAT_WITHIN);
            if is_a_retry { Ok(device) } else { Err(refused) }
        }
    }
}

/// Reads the invitation from a whole link or from only its fragment, and counts the attempt.
async fn read_link(request: &DeskRequest, link: &str) -> Result<Pass, Failure> {
    let pass = link.trim().rsplit('#').next().and_then(Pass::parse).filter(|pass| pass.kind == PassKind::Invitation);
    let pass = pass.ok_or(Refusal::BadInvitation)?;
    if request.engine().store.of(&pass.business).config().await?.is_none() {
        return Err(Refusal::BadInvitation.into());
    }
    if !request.count_attempt(&pass.business).await? {
        return Err(Refusal::TooManyAttempts.into());
    }
    Ok(pass)
}

async fn check_invitation(request: &DeskRequest, pass: Pass) -> Result<PassHolder, Failure> {
    let admitted = accounts::admit(request.engine().store.of(&pass.business), &pass, request.now).await?;
    let admitted = admitted.ok_or(Refusal::BadInvitation)?;
    // Without this check, an owner who tried a link that they had just made would lose their own sign-in.
    if let Some(here) = request.signed_in(Some(pass.business.as_str())).await? {
        let signed_in = here.admitted.account.name.clone();
        return Err(BadInput::SignedInAlready { signed_in, invited: admitted.account.name.clone() }.into());
    }
    Ok(PassHolder { pass, admitted })
}

async fn add_device(request: &DeskRequest, invitation: Pass, device: &Pass) -> Result<(), Failure> {
    let invited = check_invitation(request, invitation).await?;
    let agent = request.header(USER_AGENT);
    let name = DEVICE_NAMES.iter().find(|(word, _)| agent.contains(word)).map_or("A device", |(_, name)| name);
    let join = Join { id: device.sign_in.clone(), digest: device.digest(), name: name.into() };
    let Err(problem) = request.engine().perform(join, invited.requester()).await else { return Ok(()) };
    Err(match problem.refusal() {
        Refusal::Unavailable | Refusal::DiskFull => Refusal::Unavailable.into(),
        Refusal::TooManySignIns { max } => BadInput::TooManyDevices { max: *max }.into(),
        _ => Refusal::BadInvitation.into(),
    })
}
