//! One request, and whom it is from.

use chrono::TimeDelta;
use cookie::{Cookie, SameSite};
use http::header::{COOKIE, ORIGIN, SET_COOKIE};
use http::request::Parts;
use serde_json::Value;
use slotkeeper_engine::{Call, Engine, Handler, Reply};
use slotkeeper_rules::access::account::IDLE_LIMIT;
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::access::pass::{Kind, Pass};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::{self, BusinessId};
use slotkeeper_rules::base::time::Instant;
use slotkeeper_store::{Admitted, Fault};

use crate::{Answer, Desk, response};

/// With the business's id after it, so that one phone can serve several.
const COOKIE_NAME: &str = "__Host-slotkeeper-";
const MAX_COOKIES: usize = 10;
/// From one network address, for one business.
const ATTEMPTS_PER_MINUTE: u64 = 60;
/// A device's use is written down no more often than this.
const NOTE_USE_AFTER: TimeDelta = TimeDelta::hours(1);

pub struct Visit<'a> {
    pub desk: &'a Desk,
    pub request: &'a Parts,
    pub body: &'a [u8],
    pub source: &'a str,
    pub host: &'a str,
    pub site: String,
    pub now: Instant,
}

/// Someone whose pass has been checked.
pub struct Person {
    pub pass: Pass,
    pub admitted: Admitted,
}

/// Has the browser keep a device's `pass` for `time`.
pub fn with_cookie(answer: Answer, pass: &Pass, time: TimeDelta) -> Answer {
    // Lax, because a link in a mail and an assistant's request for consent both come from elsewhere.
    let cookie = Cookie::build((format!("{COOKIE_NAME}{}", pass.business), pass.reveal()))
        .path("/")
        .secure(true)
        .http_only(true)
        .same_site(SameSite::Lax)
        .max_age(cookie::time::Duration::seconds(time.num_seconds()));
    response::with(answer, SET_COOKIE, &cookie.to_string())
}

impl Visit<'_> {
    pub fn engine(&self) -> &Engine {
        &self.desk.staff.engine
    }

    /// A browser states the origin of every POST.
    pub fn is_from_own_page(&self) -> bool {
        let origin = self.request.headers.get(ORIGIN).and_then(|it| it.to_str().ok());
        origin.is_some_and(|origin| self.desk.hosts.is_own(self.host, origin))
    }

    /// The passes in its cookies, unchecked.
    pub fn cookies(&self) -> impl Iterator<Item = Pass> {
        let headers = self.request.headers.get_all(COOKIE).into_iter().filter_map(|it| it.to_str().ok());
        let pass = |cookie: Cookie| {
            let business = cookie.name().strip_prefix(COOKIE_NAME)?;
            Pass::parse(cookie.value()).filter(|pass| pass.kind == Kind::Device && pass.business.as_str() == business)
        };
        headers.flat_map(Cookie::split_parse).flatten().filter_map(pass).take(MAX_COOKIES)
    }

    /// Who is signed in on this device: to `business`, or else to the first that they are.
    pub async fn person(&self, business: Option<&str>) -> Result<Option<Person>, Fault> {
        let passes: Vec<Pass> =
            self.cookies().filter(|pass| business.is_none_or(|it| it == pass.business.as_str())).collect();
        for pass in passes {
            if let Some(admitted) = self.engine().store.of(&pass.business).admit_pass(&pass, self.now).await? {
                return Ok(Some(Person { pass, admitted }));
            }
        }
        Ok(None)
    }

    /// Puts off the device's lapsing, and its cookie's.
    pub async fn noting_use(&self, Person { pass, admitted }: Person, answer: Answer) -> Answer {
        let mut usage = admitted.usage;
        if self.now - usage.value.used_at.max(admitted.sign_in.since) < NOTE_USE_AFTER {
            return answer;
        }
        usage.value.used_at = self.now;
        if let Err(fault) = self.engine().store.of(&pass.business).keep_usage(&pass.sign_in, &usage).await {
            tracing::warn!(%fault, "a device's use was not noted");
        }
        with_cookie(answer, &pass, IDLE_LIMIT)
    }

    /// Counts an attempt to sign in to `business`, which must exist. False if it is one too many.
    pub async fn may_attempt(&self, business: &BusinessId) -> Result<bool, Fault> {
        let (store, key) = (self.engine().store.of(business), Digest::of("sign-ins"));
        let meter = store.count_call(&key, Some(self.source), self.now, true).await?.unwrap_or_default();
        store.tidy_meter(&key, &meter).await.map(|()| meter.callers_calls <= ATTEMPTS_PER_MINUTE)
    }

    pub fn call(&self, Person { pass, admitted }: &Person, tool: &str, arguments: Value) -> Call {
        let is_a_person = matches!(pass.kind, Kind::Invitation | Kind::Device);
        Call {
            id: id::secret(&mut self.engine().world.rng()),
            business: pass.business.clone(),
            config: admitted.config.clone(),
            actor: if is_a_person { admitted.account.actor() } else { admitted.account.assistant() },
            caller: Caller::at_the_desk(&admitted.account, &pass.sign_in),
            tool: tool.into(),
            arguments,
            idempotency_key: None,
            url_policy: Default::default(),
        }
    }

    pub async fn run(&self, person: &Person, handler: &Handler, arguments: Value) -> Reply {
        self.engine().run(handler, &self.call(person, handler.name, arguments)).await
    }
}
