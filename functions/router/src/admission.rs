//! Deciding who a request is from: a key, the public, or someone who has signed in.

use std::sync::Arc;

use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, AsHeaderName};
use slotkeeper_engine::{Engine, Requester};
use slotkeeper_rules::access::caller::{Caller, Entrance};
use slotkeeper_rules::access::key::{CALLS_PER_MINUTE, KeyToken};
use slotkeeper_rules::access::pass::{Pass, PassKind};
use slotkeeper_rules::access::quota::{PUBLIC, through_key};
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::access::site;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::phone::last_digits;
use slotkeeper_store::{Admitted, Fault, Meter, Stored, StoredConfig, accounts, keys, meters};

use crate::address::Address;
use crate::oauth::Issuers;

/// Who is calling, and at what rate they may.
pub struct Identity {
    pub requester: Requester,
    pub calls_per_minute: u32,
    /// True for a `customer` key, whose callers each have only a share of its rate.
    pub has_many_callers: bool,
}

impl Identity {
    fn one_caller(requester: Requester, calls_per_minute: u32) -> Self {
        Self { requester, calls_per_minute, has_many_callers: false }
    }
}

/// A request whose credentials have been accepted.
pub struct Admission {
    pub identity: Identity,
    pub meter_key: Digest,
    /// This minute's calls. It is empty for a request that is not a tool call.
    pub meter: Meter,
}

pub enum Denial {
    /// No credentials, or a bad key.
    Unknown,
    /// The sentence says why. It goes in a header, so it holds nothing taken from the token.
    BadToken(&'static str),
    /// The token is good, but the business file does not list this subject.
    NotListed(String),
    Fault(Fault),
}

impl From<Fault> for Denial {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

enum Credentials<'a> {
    None,
    /// A key, and the caller's number if the platform sent one. That comes after the key and a colon, or in `x-caller-phone`.
    Key(KeyToken, Option<&'a str>),
    AccessToken(&'a str),
}

/// A header's trimmed text, unless it is missing or empty.
pub fn header(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    std::str::from_utf8(headers.get(name)?.as_bytes()).ok().map(str::trim).filter(|value| !value.is_empty())
}

impl<'a> Credentials<'a> {
    fn read(headers: &'a HeaderMap) -> Result<Self, Denial> {
        let Some(authorization) = header(headers, AUTHORIZATION) else { return Ok(Self::None) };
        let (_, bearer) =
            authorization.split_once(' ').filter(|it| it.0.eq_ignore_ascii_case("bearer")).ok_or(Denial::Unknown)?;
        let (key, suffix) = bearer.split_once(':').map_or((bearer, None), |(key, number)| (key, Some(number)));
        let number = suffix.filter(|number| number.contains(char::is_numeric)).or(header(headers, "x-caller-phone"));
        Ok(KeyToken::parse(key.trim()).map_or(Self::AccessToken(bearer.trim()), |token| Self::Key(token, number)))
    }
}

/// Checks credentials.
#[derive(Clone)]
pub struct Gate {
    pub engine: Engine,
    pub issuers: Arc<Issuers>,
    /// Whether a hosted desk signs assistants in.
    pub has_desk: bool,
}

impl Gate {
    pub async fn admit(&self, address: &Address, headers: &HeaderMap, is_call: bool) -> Result<Admission, Denial> {
        match (Credentials::read(headers)?, &address.business) {
            (Credentials::Key(token, number), named) if named.as_ref().is_none_or(|named| *named == token.business) => {
                self.identify_and_count(
                    &token.business,
                    token.digest.clone(),
                    number,
                    is_call,
                    self.by_key(&token, number),
                )
                .await
            }
            (Credentials::None, Some(business)) if !address.is_signin => {
                self.identify_and_count(business, Digest::of(PUBLIC), None, is_call, self.as_public(business)).await
            }
            (Credentials::AccessToken(token), Some(business)) => {
                // Whose rate it is cannot be known, and so cannot be counted, until the token has been checked.
                let identity = match Pass::parse(token).filter(|_| self.has_desk) {
                    Some(pass) => self.signed_in_here(business, address, &pass).await?,
                    None => self.signed_in_elsewhere(business, address, token).await?,
                };
                self.identify_and_count(business, Digest::of(&identity.requester.actor), None, is_call, async {
                    Ok(identity)
                })
                .await
            }
            _ => Err(Denial::Unknown),
        }
    }

    /// Finds out who is calling and, if this is a tool call, counts it, both in one round trip.
    ///
    /// A meter is created only once the key has been checked, or made-up keys could fill the table. So a key's first call is
    /// counted in a second round trip.
    async fn identify_and_count(
        &self,
        business: &BusinessId,
        meter_key: Digest,
        number: Option<&str>,
        is_call: bool,
        identify: impl Future<Output = Result<Identity, Denial>>,
    ) -> Result<Admission, Denial> {
        let store = self.engine.store.of(business);
        let now = self.engine.world.now();
        let caller = number.and_then(last_digits);
        let count = async |checked| {
            Ok::<_, Denial>(if is_call {
                meters::count_call(store, &meter_key, caller.as_deref(), now, checked).await?
            } else {
                Some(Meter::default())
            })
        };
        let (identity, meter) = futures::try_join!(identify, count(false))?;
        let meter = if meter.is_some() { meter } else { count(true).await? };
        Ok(Admission { identity, meter: meter.unwrap_or_default(), meter_key })
    }

    async fn by_key(&self, token: &KeyToken, number: Option<&str>) -> Result<Identity, Denial> {
        let (key, config) = keys::admit(self.engine.store.of(&token.business), token).await?.ok_or(Denial::Unknown)?;
        let caller = Caller::of(key.role, key.holder.map(|holder| holder.staff));
        let caller = Caller {
            number: number.map(String::from),
            require_caller: key.require_caller,
            unverified_per_day: key.unverified_per_day,
            ..caller
        };
        Ok(Identity {
            requester: Requester { business: token.business.clone(), config, actor: through_key(&key.id), caller },
            calls_per_minute: key.calls_per_minute,
            has_many_callers: key.role == Role::Customer,
        })
    }

    async fn config(&self, business: &BusinessId) -> Result<Stored<StoredConfig>, Denial> {
        self.engine.store.of(business).config().await?.ok_or(Denial::Unknown)
    }

    /// Anyone can send any header to the public address, so a caller's number is never taken as verified there.
    async fn as_public(&self, business: &BusinessId) -> Result<Identity, Denial> {
        let config = self.config(business).await?;
        let business = Some(config.business()?).filter(|business| business.public).ok_or(Denial::Unknown)?;
        let caller = Caller { entrance: Entrance::Public, ..Caller::of(Role::Customer, None) };
        let requester = Requester { business: business.id, config, actor: PUBLIC.into(), caller };
        Ok(Identity::one_caller(requester, business.rules.public_calls_per_minute))
    }

    /// Checks a token that the hosted desk issued.
    async fn signed_in_here(&self, business: &BusinessId, address: &Address, pass: &Pass) -> Result<Identity, Denial> {
        let ended = Denial::BadToken("The token has expired or been ended, or is for another address.");
        if pass.kind != PassKind::Access || pass.business != *business {
            return Err(ended);
        }
        let is_for_here = |it: &Admitted| {
            it.config.oauth().is_none()
                && it.usage.value.grant.as_ref().is_some_and(|it| it.consent.resource == address.resource())
        };
        let admitted = accounts::admit(self.engine.store.of(business), pass, self.engine.world.now()).await?;
        let Admitted { account, config, .. } = admitted.filter(is_for_here).ok_or(ended)?;
        let caller = Caller::assistant_of(&account);
        let requester = Requester { business: business.clone(), config, actor: account.assistant(), caller };
        Ok(Identity::one_caller(requester, CALLS_PER_MINUTE))
    }

    /// Checks a token from the issuer that the business file names.
    async fn signed_in_elsewhere(
        &self,
        business: &BusinessId,
        address: &Address,
        token: &str,
    ) -> Result<Identity, Denial> {
        let config = self.config(business).await?;
        let oauth = config.oauth().ok_or(Denial::Unknown)?;
        let audiences =
            oauth.audience.clone().map_or_else(|| site::resources(&address.origin, business).into(), |it| vec![it]);
        let claims = self.issuers.check(token, &oauth.issuer, &audiences).await?.map_err(Denial::BadToken)?;
        let user =
            oauth.user(&claims.sub, claims.verified_email()).ok_or_else(|| Denial::NotListed(claims.sub.clone()))?;
        let caller = Caller::of(user.role, user.staff.clone());
        let requester =
            Requester { business: business.clone(), config, actor: format!("oauth:{}", user.name()), caller };
        Ok(Identity::one_caller(requester, CALLS_PER_MINUTE))
    }
}
