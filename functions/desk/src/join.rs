//! Signing a device in with an invitation.

use chrono::TimeDelta;
use http::StatusCode;
use http::header::USER_AGENT;
use serde::Deserialize;
use serde_json::json;
use slotkeeper_rules::access::account::IDLE_LIMIT;
use slotkeeper_rules::access::pass::{Kind, Pass};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::SignInId;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::Fault;

use crate::account::JOIN;
use crate::request::{Person, Visit, with_cookie};
use crate::{Answer, response};

/// For this long, the same press again gets the same cookie.
const REPEAT_WITHIN: TimeDelta = TimeDelta::minutes(10);
const SHORTEST_PRESS: usize = 32;
/// What a `User-Agent` holds, and what to call it. The first that fits counts.
const KINDS: [(&str, &str); 7] = [
    ("iPhone", "iPhone"),
    ("iPad", "iPad"),
    ("Android", "Android"),
    ("CrOS", "Chromebook"),
    ("Macintosh", "Mac or iPad"),
    ("Windows", "Windows"),
    ("Linux", "Linux"),
];

#[derive(Deserialize)]
struct Asked {
    link: String,
    /// A random text, the same for a repeat. Without one, the page only asks whose invitation it is.
    press: Option<String>,
}

pub async fn answer(visit: &Visit<'_>) -> Result<Answer, Fault> {
    let Ok(Asked { link, press }) = serde_json::from_slice(visit.body) else {
        return Ok(response::refusal(&Refusal::BadInvitation));
    };
    let answer = match press {
        Some(press) => join(visit, &link, &press).await?.map(|device| {
            let answer = response::json(StatusCode::OK, &json!({"ok": true, "business": device.business}));
            with_cookie(answer, &device, IDLE_LIMIT)
        }),
        None => whose(visit, &link).await?,
    };
    Ok(answer.unwrap_or_else(|refusal| response::refusal(&refusal)))
}

async fn whose(visit: &Visit<'_>, link: &str) -> Result<Result<Answer, Refusal>, Fault> {
    let invited = match attempt(visit, link).await? {
        Ok(invitation) => invited(visit, invitation).await?,
        Err(refusal) => Err(refusal),
    };
    let admitted = match invited {
        Ok(person) => person.admitted,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let whose = json!({"ok": true, "name": admitted.account.name, "business": admitted.config.business()?.name});
    Ok(Ok(response::json(StatusCode::OK, &whose)))
}

/// Reads a link, whole or only its fragment, and counts the attempt.
async fn attempt(visit: &Visit<'_>, link: &str) -> Result<Result<Pass, Refusal>, Fault> {
    let pass = link.trim().rsplit('#').next().and_then(Pass::parse).filter(|pass| pass.kind == Kind::Invitation);
    Ok(match pass {
        Some(pass) if visit.engine().store.of(&pass.business).config().await?.is_some() => {
            if visit.may_attempt(&pass.business).await? { Ok(pass) } else { Err(Refusal::TooManyAttempts) }
        }
        _ => Err(Refusal::BadInvitation),
    })
}

async fn invited(visit: &Visit<'_>, pass: Pass) -> Result<Result<Person, Refusal>, Fault> {
    let Some(admitted) = visit.engine().store.of(&pass.business).admit_pass(&pass, visit.now).await? else {
        return Ok(Err(Refusal::BadInvitation));
    };
    // An owner who tries the link that they have just made would otherwise lose their own sign-in.
    Ok(match visit.person(Some(pass.business.as_str())).await? {
        Some(here) => Err(BadInput::SignedInAlready {
            signed_in: here.admitted.account.name.clone(),
            invited: admitted.account.name.clone(),
        }
        .into()),
        None => Ok(Person { pass, admitted }),
    })
}

/// Uses the invitation up, and gives the device's pass. That follows from the two secrets, so a lost reply loses nothing.
pub async fn join(visit: &Visit<'_>, link: &str, press: &str) -> Result<Result<Pass, Refusal>, Fault> {
    let invitation = match attempt(visit, link).await? {
        Ok(_) if press.len() < SHORTEST_PRESS => return Ok(Err(Refusal::BadInvitation)),
        Ok(invitation) => invitation,
        refused => return Ok(refused),
    };
    let derived = |purpose| Digest::of_parts(&[purpose, &invitation.reveal(), press]);
    let (sign_in, secret) = (SignInId::from_bits(derived("id").bits()), derived("secret").as_str().into());
    let device = Pass { sign_in, ..invitation.with(Kind::Device, secret) };
    let refusal = match invited(visit, invitation).await? {
        Ok(person) => {
            let agent = visit.request.headers.get(USER_AGENT).and_then(|it| it.to_str().ok()).unwrap_or_default();
            let name = KINDS.iter().find(|(mark, _)| agent.contains(mark)).map_or("A device", |(_, name)| name);
            let reply =
                visit.run(&person, &JOIN, json!({"id": device.sign_in, "digest": device.digest(), "name": name})).await;
            match reply.error() {
                None => return Ok(Ok(device)),
                Some("unavailable") => Refusal::Unavailable,
                Some("limit_reached") => {
                    BadInput::TooManyDevices { max: slotkeeper_rules::access::account::MAX_OF_A_KIND }.into()
                }
                Some(_) => Refusal::BadInvitation,
            }
        }
        Err(refusal) => refusal,
    };
    let earlier = visit.engine().store.of(&device.business).admit_pass(&device, visit.now).await?;
    Ok(earlier.filter(|it| visit.now - it.sign_in.since < REPEAT_WITHIN).map(|_| device).ok_or(refusal))
}
