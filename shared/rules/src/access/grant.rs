//! What a person has allowed one assistant: OAuth's code, and the tokens that follow from it.

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use chrono::TimeDelta;
use rand::Rng;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::access::account::IDLE_LIMIT;
use crate::access::pass::{Kind, Pass};
use crate::base::digest::Digest;
use crate::base::id;
use crate::base::time::Instant;

const CODE_LASTS: TimeDelta = TimeDelta::minutes(5);
pub const ACCESS_LASTS: TimeDelta = TimeDelta::hours(1);

/// What the person agreed to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Consent {
    pub client: Digest,
    pub redirect_uri: String,
    /// The one address at which its tokens work.
    pub resource: String,
    /// PKCE's, by S256.
    pub challenge: String,
    pub code: Digest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grant {
    pub consent: Consent,
    /// When the code lapses or, once that is used, the latest refresh token.
    pub until: Instant,
    /// `None` until the code is used.
    refresh: Option<Refresh>,
    /// The latest two, so that a call made during a refresh gets through.
    access: Vec<(Digest, Instant)>,
}

/// A grant's refresh tokens share the first half of their secret. That tells an old one from a guess, with no list of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Refresh {
    family: Digest,
    latest: Digest,
}

/// What a client brings to the token endpoint.
pub struct Presented<'a> {
    pub pass: &'a Pass,
    pub client_id: &'a str,
    pub verifier: Option<&'a str>,
    pub redirect_uri: Option<&'a str>,
}

pub struct Issued {
    pub grant: Grant,
    pub access: Pass,
    pub refresh: Pass,
}

#[derive(Debug, PartialEq, Eq)]
pub enum NotIssued {
    Wrong,
    /// Two parties have it, and there is no telling which is the thief. The grant must end.
    UsedTwice,
}

pub fn challenge_of(verifier: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier))
}

fn family(refresh: &Pass) -> &str {
    refresh.secret.split('.').next().unwrap_or_default()
}

impl Grant {
    pub fn new(consent: Consent, now: Instant) -> Self {
        Self { consent, until: now + CODE_LASTS, refresh: None, access: vec![] }
    }

    pub fn admits(&self, access: &Pass, now: Instant) -> bool {
        self.access.iter().any(|(digest, until)| *digest == access.digest() && now < *until)
    }

    /// Whether it is any of the grant's refresh tokens, used or not.
    pub fn gave(&self, pass: &Pass) -> bool {
        pass.kind == Kind::Refresh && self.refresh.as_ref().is_some_and(|it| it.family == Digest::of(family(pass)))
    }

    /// For a grant that has not lapsed. A code without its verifier ends nothing: it may have been read off a screen.
    pub fn exchange(&self, presented: &Presented, now: Instant, rng: &mut impl Rng) -> Result<Issued, NotIssued> {
        let (Presented { pass, client_id, verifier, redirect_uri }, consent) = (presented, &self.consent);
        let is_the_code = pass.digest() == consent.code
            && verifier.is_some_and(|it| (43..=128).contains(&it.len()) && challenge_of(it) == consent.challenge)
            && redirect_uri.is_none_or(|it| it == consent.redirect_uri);
        let family = match &self.refresh {
            _ if Digest::of(client_id) != consent.client || !(is_the_code || self.gave(pass)) => Err(NotIssued::Wrong),
            None => Ok(id::secret(rng)),
            Some(refresh) if refresh.latest == pass.digest() => Ok(family(pass).into()),
            Some(_) => Err(NotIssued::UsedTwice),
        }?;
        let access = pass.with(Kind::Access, id::secret(rng));
        let refresh = pass.with(Kind::Refresh, format!("{family}.{}", id::secret(rng)));
        let grant = Self {
            consent: consent.clone(),
            until: now + IDLE_LIMIT,
            refresh: Some(Refresh { family: Digest::of(&family), latest: refresh.digest() }),
            access: self.access.last().cloned().into_iter().chain([(access.digest(), now + ACCESS_LASTS)]).collect(),
        };
        Ok(Issued { grant, access, refresh })
    }
}
