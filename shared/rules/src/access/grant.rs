//! What a person has allowed one assistant: OAuth's code, and the tokens that follow from it.

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use chrono::TimeDelta;
use rand::Rng;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::access::pass::{Pass, PassKind};
use crate::base::digest::Digest;
use crate::base::id;
use crate::base::time::Instant;

/// How long a device or an assistant may go unused.
pub const IDLE_LIMIT: TimeDelta = TimeDelta::days(90);
const CODE_LASTS: TimeDelta = TimeDelta::minutes(5);
/// How long an access token lasts. Every call checks its token against the table, so a long life does not delay a
/// sign-out.
const ACCESS_LASTS: TimeDelta = TimeDelta::days(1);
/// For this long after a refresh, the same request gets the same tokens. Hosts run tool calls in parallel, and each call
/// may refresh.
const REPEAT_WITHIN: TimeDelta = TimeDelta::minutes(1);

/// What the person agreed to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Consent {
    pub client: Digest,
    pub redirect_uri: String,
    /// The one MCP address at which the grant's tokens work.
    pub resource: String,
    /// The PKCE code challenge, by the method S256.
    pub challenge: String,
    pub code: Digest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grant {
    pub consent: Consent,
    /// When the code lapses or, once that is used, the latest refresh token.
    pub until: Instant,
    /// The state of the refresh tokens. `None` until the code is used.
    refresh: Option<Refresh>,
    /// The digests and expiry times of the latest two access tokens. Two are kept so that a call made during a refresh
    /// gets through.
    access: Vec<(Digest, Instant)>,
}

/// A grant's refresh tokens. They all share the first half of their secret, the family, so an old token can be told
/// from a guess without keeping a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Refresh {
    family: Digest,
    latest: Digest,
    /// `None` until the first refresh.
    #[serde(default)]
    last_rotation: Option<Rotation>,
}

/// What is needed to answer a repeated refresh with the same tokens.
///
/// The new tokens' secrets are hashes of the token that was used and of `salt`. The table holds only the salt, and the
/// client only the token, so neither a copy of the table nor an old token is enough to work them out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Rotation {
    used: Digest,
    salt: String,
    at: Instant,
}

/// What a client brings to the token endpoint.
pub struct Presented<'a> {
    pub pass: &'a Pass,
    pub client_id: &'a str,
    pub verifier: Option<&'a str>,
    pub redirect_uri: Option<&'a str>,
}

pub struct Issued {
    /// The grant to store, or `None` if these tokens were issued before and are stored already.
    pub grant: Option<Grant>,
    pub access: Pass,
    pub expires_in: TimeDelta,
    pub refresh: Pass,
}

#[derive(Debug, PartialEq, Eq)]
pub enum NotIssued {
    Wrong,
    /// The code or refresh token was used before. Two parties have it, and there is no telling which is the thief, so
    /// the grant must end.
    UsedTwice,
}

pub fn challenge_of(verifier: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier))
}

fn family(refresh: &Pass) -> &str {
    refresh.secret.split('.').next().unwrap_or_default()
}

/// The access token and the refresh token that follow `used`, which is a code or a refresh token.
fn successors(used: &Pass, family: &str, salt: &str) -> (Pass, Pass) {
    let secret = |purpose| Digest::of_parts(&[purpose, &used.reveal(), salt]).as_str().to_owned();
    (
        used.with(PassKind::Access, secret("access")),
        used.with(PassKind::Refresh, format!("{family}.{}", secret("refresh"))),
    )
}

impl Grant {
    pub fn new(consent: Consent, now: Instant) -> Self {
        Self { consent, until: now + CODE_LASTS, refresh: None, access: vec![] }
    }

    pub fn admits(&self, access: &Pass, now: Instant) -> bool {
        self.access.iter().any(|(digest, until)| *digest == access.digest() && now < *until)
    }

    /// Whether `pass` is any of the grant's refresh tokens, used or not.
    pub fn gave(&self, pass: &Pass) -> bool {
        pass.kind == PassKind::Refresh && self.refresh.as_ref().is_some_and(|it| it.family == Digest::of(family(pass)))
    }

    /// Exchanges a code or a refresh token for new tokens. The caller must have checked that the grant has not lapsed.
    ///
    /// A code without its verifier is only [`NotIssued::Wrong`], and does not end the grant, since it may have been
    /// read off a screen.
    pub fn exchange(&self, presented: &Presented, now: Instant, rng: &mut impl Rng) -> Result<Issued, NotIssued> {
        let Presented { pass, client_id, verifier, redirect_uri } = presented;
        let consent = &self.consent;
        let is_the_code = pass.digest() == consent.code
            && verifier.is_some_and(|it| (43..=128).contains(&it.len()) && challenge_of(it) == consent.challenge)
            && redirect_uri.is_none_or(|it| it == consent.redirect_uri);
        if Digest::of(client_id) != consent.client || !(is_the_code || self.gave(pass)) {
            return Err(NotIssued::Wrong);
        }
        let family = match &self.refresh {
            None => id::secret(rng),
            Some(refresh) if refresh.latest == pass.digest() => family(pass).into(),
            Some(refresh) => return refresh.repeated(pass, now).ok_or(NotIssued::UsedTwice),
        };
        let salt = id::secret(rng);
        let (access, refresh) = successors(pass, &family, &salt);
        // A code works only once, as RFC 6749 requires.
        let last_rotation = (!is_the_code).then(|| Rotation { used: pass.digest(), salt, at: now });
        let grant = Self {
            consent: consent.clone(),
            until: now + IDLE_LIMIT,
            refresh: Some(Refresh { family: Digest::of(&family), latest: refresh.digest(), last_rotation }),
            access: self.access.last().cloned().into_iter().chain([(access.digest(), now + ACCESS_LASTS)]).collect(),
        };
        Ok(Issued { grant: Some(grant), access, expires_in: ACCESS_LASTS, refresh })
    }
}

impl Refresh {
    /// The tokens that `pass` was exchanged for, if that was the latest refresh and less than a minute ago.
    fn repeated(&self, pass: &Pass, now: Instant) -> Option<Issued> {
        let last = self.last_rotation.as_ref().filter(|it| it.used == pass.digest() && now < it.at + REPEAT_WITHIN)?;
        let (access, refresh) = successors(pass, family(pass), &last.salt);
        Some(Issued { grant: None, access, expires_in: last.at + ACCESS_LASTS - now, refresh })
    }
}
