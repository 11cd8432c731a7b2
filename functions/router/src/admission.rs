//! Deciding who a request is from: a key, the public, or someone who has signed in.

use http::HeaderMap;
use http::header::AUTHORIZATION;
use serde_json::{Value, json};
use slotkeeper_rules::access::caller::{Caller, Entrance};
use slotkeeper_rules::access::key::{CALLS_PER_MINUTE, Token};
use slotkeeper_rules::access::pass::{Kind, Pass};
use slotkeeper_rules::access::quota::{PUBLIC, through_key};
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::access::site;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::phone::last_digits;
use slotkeeper_store::{Admitted, Fault, Meter, Stored, StoredConfig};

use crate::Router;
use crate::address::Address;
use crate::dispatch::{Identity, Session};
use crate::response::header;

pub enum Denial {
    /// No credentials, or a bad key.
    Unknown,
    /// With why, in words that fit a header and hold nothing of the token's.
    BadToken(&'static str),
    /// A good token of this subject, whom the business has not listed.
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
    /// With the caller's number if the platform sent one: after the key and a colon, or else as a header.
    Key(Token, Option<&'a str>),
    Other(&'a str),
}

impl<'a> Credentials<'a> {
    fn read(headers: &'a HeaderMap) -> Result<Self, Denial> {
        let Some(authorization) = header(headers, AUTHORIZATION) else { return Ok(Self::None) };
        let (_, bearer) =
            authorization.split_once(' ').filter(|it| it.0.eq_ignore_ascii_case("bearer")).ok_or(Denial::Unknown)?;
        let (key, suffix) = bearer.split_once(':').map_or((bearer, None), |(key, number)| (key, Some(number)));
        let number = suffix.filter(|number| number.contains(char::is_numeric)).or(header(headers, "x-caller-phone"));
        Ok(Token::parse(key.trim()).map_or(Self::Other(bearer.trim()), |token| Self::Key(token, number)))
    }
}

impl Router {
    pub(crate) async fn admit(&self, address: &Address, headers: &HeaderMap, is_call: bool) -> Result<Session, Denial> {
        match (Credentials::read(headers)?, &address.business) {
            (Credentials::Key(token, number), named) if named.as_ref().is_none_or(|named| *named == token.business) => {
                self.open(&token.business, token.digest.clone(), number, is_call, self.by_key(&token, number)).await
            }
            (Credentials::None, Some(business)) if !address.is_signin => {
                self.open(business, Digest::of(PUBLIC), None, is_call, self.as_public(business)).await
            }
            (Credentials::Other(token), Some(business)) => {
                // Whose rate it is cannot be known, and so cannot be counted, until the token has been checked.
                let identity = match Pass::parse(token).filter(|_| self.has_desk) {
                    Some(pass) => self.signed_in_here(business, address, &pass).await?,
                    None => self.signed_in_elsewhere(business, address, token).await?,
                };
                self.open(business, Digest::of(&identity.actor), None, is_call, async { Ok(identity) }).await
            }
            _ => Err(Denial::Unknown),
        }
    }

    /// Establishes who is calling and, for a tool call, counts it: both in one round trip.
    async fn open(
        &self,
        business: &BusinessId,
        meter_key: Digest,
        number: Option<&str>,
        is_call: bool,
        identify: impl Future<Output = Result<Identity, Denial>>,
    ) -> Result<Session, Denial> {
        let (store, now) = (self.engine.store.of(business), self.engine.world.now());
        let caller = number.and_then(last_digits);
        let count = async |checked| {
            Ok::<_, Denial>(if is_call {
                store.count_call(&meter_key, caller.as_deref(), now, checked).await?
            } else {
                Some(Meter::default())
            })
        };
        let (identity, meter) = futures::try_join!(identify, count(false))?;
        let meter = if meter.is_some() { meter } else { count(true).await? };
        Ok(Session { business: business.clone(), identity, meter: meter.unwrap_or_default(), meter_key })
    }

    async fn by_key(&self, token: &Token, number: Option<&str>) -> Result<Identity, Denial> {
        let (key, config) = self.engine.store.of(&token.business).admit(token).await?.ok_or(Denial::Unknown)?;
        let caller = Caller::of(key.role, key.holder.map(|holder| holder.staff));
        let caller = Caller {
            number: number.map(String::from),
            require_caller: key.require_caller,
            unverified_per_day: key.unverified_per_day,
            ..caller
        };
        Ok(Identity {
            actor: through_key(&key.id),
            caller,
            calls_per_minute: key.calls_per_minute,
            has_many_callers: key.role == Role::Customer,
            config,
        })
    }

    async fn config(&self, business: &BusinessId) -> Result<Stored<StoredConfig>, Denial> {
        self.engine.store.of(business).config().await?.ok_or(Denial::Unknown)
    }

    /// Anyone can send a header here, so no number that they send is taken as verified.
    async fn as_public(&self, business: &BusinessId) -> Result<Identity, Denial> {
        let config = self.config(business).await?;
        let business = Some(config.business()?).filter(|business| business.public).ok_or(Denial::Unknown)?;
        let caller = Caller { entrance: Entrance::Public, ..Caller::of(Role::Customer, None) };
        Ok(Identity {
            actor: PUBLIC.into(),
            caller,
            calls_per_minute: business.rules.public_calls_per_minute,
            has_many_callers: false,
            config,
        })
    }

    async fn signed_in_here(&self, business: &BusinessId, address: &Address, pass: &Pass) -> Result<Identity, Denial> {
        let ended = Denial::BadToken("The token has expired or been ended, or is for another address.");
        if pass.kind != Kind::Access || pass.business != *business {
            return Err(ended);
        }
        let is_for_here = |it: &Admitted| {
            it.config.oauth().is_none()
                && it.usage.value.grant.as_ref().is_some_and(|it| it.consent.resource == address.resource())
        };
        let admitted = self.engine.store.of(business).admit_pass(pass, self.engine.world.now()).await?;
        let Admitted { account, config, .. } = admitted.filter(is_for_here).ok_or(ended)?;
        Ok(Identity {
            actor: account.assistant(),
            caller: Caller::assistant_of(&account),
            calls_per_minute: CALLS_PER_MINUTE,
            has_many_callers: false,
            config,
        })
    }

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
        Ok(Identity {
            actor: format!("oauth:{}", user.name()),
            caller,
            calls_per_minute: CALLS_PER_MINUTE,
            has_many_callers: false,
            config,
        })
    }

    /// RFC 9728's metadata. At the root it can describe a business only if there is just one.
    pub(crate) async fn describe(&self, mut address: Address) -> Result<Value, Denial> {
        if address.business.is_none()
            && let [only] = &self.engine.store.businesses(2).await?[..]
        {
            address.business = Some(only.clone());
        }
        let business = address.business.as_ref().ok_or(Denial::Unknown)?;
        let config = self.config(business).await?;
        let mut metadata = json!({"resource": address.resource(), "resource_name": config.business()?.name, "bearer_methods_supported": ["header"]});
        let issuer = match config.oauth() {
            Some(oauth) => {
                metadata["scopes_supported"] = oauth.scopes().into();
                oauth.issuer
            }
            None if self.has_desk && self.engine.store.of(business).is_an_issuer(&config).await? => {
                site::issuer(&address.origin, business)
            }
            None => return Err(Denial::Unknown),
        };
        metadata["authorization_servers"] = json!([issuer]);
        Ok(metadata)
    }
}
