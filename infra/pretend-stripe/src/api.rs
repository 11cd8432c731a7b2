//! The stand-in's state, and its answers to the API's requests.

use std::collections::BTreeMap;

use http::StatusCode;
use serde_json::{Value, json};

const DAY: i64 = 24 * 60 * 60;

/// A request, with the fields of its query or its form.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub is_post: bool,
    pub path: String,
    pub fields: BTreeMap<String, String>,
    pub idempotency_key: Option<String>,
}

impl From<&reqwest::Request> for Request {
    fn from(request: &reqwest::Request) -> Self {
        let query = request.url().query().unwrap_or_default().as_bytes();
        let fields = request.body().and_then(reqwest::Body::as_bytes).unwrap_or(query);
        Self {
            is_post: request.method() == http::Method::POST,
            path: request.url().path().into(),
            fields: serde_urlencoded::from_bytes(fields).unwrap_or_default(),
            idempotency_key: request.headers().get("idempotency-key").and_then(|key| Some(key.to_str().ok()?.into())),
        }
    }
}

impl Request {
    fn text(&self, name: &str) -> String {
        self.fields.get(name).cloned().unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SessionStatus {
    Open,
    Paid,
    Expired,
}

#[derive(Clone, Debug)]
pub struct Session {
    pub id: String,
    pub status: SessionStatus,
    pub amount: u64,
    pub currency: String,
    pub title: String,
    pub reference: String,
    pub success_url: String,
    pub cancel_url: String,
    expires_at: i64,
}

impl Session {
    pub fn payment_intent(&self) -> String {
        self.id.replacen("cs_", "pi_", 1)
    }
}

#[derive(Clone, Debug)]
pub struct Refund {
    pub id: String,
    pub payment_intent: String,
    pub amount: u64,
    /// `succeeded`, unless a test has changed it.
    pub status: &'static str,
    /// Its `metadata[slotkeeper]`.
    pub key: String,
}

type Reply = (StatusCode, Value);

pub struct Ledger {
    pub sessions: Vec<Session>,
    pub refunds: Vec<Refund>,
    /// The first request under each idempotency key, with its time and reply.
    replies: BTreeMap<String, (i64, Request, Reply)>,
    checkout_url: String,
    tag: String,
    now: i64,
}

fn error(status: StatusCode, message: &str) -> Reply {
    (status, json!({"error": {"type": "invalid_request_error", "message": message}}))
}

fn refund_json(refund: &Refund) -> Value {
    let Refund { id, payment_intent, amount, status, key } = refund;
    let reason = (*status == "failed").then_some("expired_or_canceled_card");
    json!({"id": id, "object": "refund", "payment_intent": payment_intent, "amount": amount, "status": status, "failure_reason": reason, "metadata": {"slotkeeper": key}})
}

impl Ledger {
    pub(crate) fn new(checkout_url: String, tag: &str) -> Self {
        Self { sessions: vec![], refunds: vec![], replies: BTreeMap::new(), checkout_url, tag: tag.into(), now: 0 }
    }

    /// Sessions expire by themselves, and an idempotency key is forgotten after a day.
    pub(crate) fn advance_to(&mut self, now: i64) {
        self.now = now;
        self.replies.retain(|_, (at, ..)| now - *at <= DAY);
        for session in self.sessions.iter_mut().filter(|it| it.status == SessionStatus::Open && it.expires_at <= now) {
            session.status = SessionStatus::Expired;
        }
    }

    /// Pays a session, as its customer would. Gives `None` unless it was open.
    pub fn pay(&mut self, id: &str) -> Option<&Session> {
        let session = self.sessions.iter_mut().find(|it| it.id == id && it.status == SessionStatus::Open)?;
        session.status = SessionStatus::Paid;
        Some(session)
    }

    pub fn answer(&mut self, request: &Request) -> Reply {
        match request.idempotency_key.as_ref().and_then(|key| self.replies.get(key)) {
            Some((_, first, reply)) if first == request => reply.clone(),
            Some(_) => error(StatusCode::BAD_REQUEST, "This idempotency key was first used with other parameters."),
            None => {
                let reply = self.route(request);
                self.remember(request, reply)
            }
        }
    }

    /// Answers with an internal error, which every repeat then gets too. The request may have been `carried_out` all the same.
    pub fn break_down(&mut self, request: &Request, carried_out: bool) -> Reply {
        if request.idempotency_key.as_ref().is_some_and(|key| self.replies.contains_key(key)) {
            return self.answer(request);
        }
        if carried_out {
            self.route(request);
        }
        self.remember(request, error(StatusCode::INTERNAL_SERVER_ERROR, "Something went wrong."))
    }

    fn remember(&mut self, request: &Request, reply: Reply) -> Reply {
        if let Some(key) = &request.idempotency_key {
            self.replies.insert(key.clone(), (self.now, request.clone(), reply.clone()));
        }
        reply
    }

    fn route(&mut self, request: &Request) -> Reply {
        let list = |data: Vec<Value>| (StatusCode::OK, json!({"object": "list", "data": data, "has_more": false}));
        let missing = || error(StatusCode::NOT_FOUND, "There is no such object.");
        let session = |id: &str| self.sessions.iter().position(|it| it.id == id);
        match (request.is_post, &request.path.split('/').skip(2).collect::<Vec<_>>()[..]) {
            (true, ["checkout", "sessions"]) => self.open(request),
            (false, ["checkout", "sessions"]) => list(vec![]),
            (false, ["checkout", "sessions", id]) => session(id).map_or_else(missing, |n| self.session_reply(n)),
            (true, ["checkout", "sessions", id, "expire"]) => session(id).map_or_else(missing, |n| self.expire(n)),
            (true, ["refunds"]) => self.refund(request),
            (false, ["refunds"]) => list(
                self.refunds
                    .iter()
                    .filter(|it| it.payment_intent == request.text("payment_intent"))
                    .map(refund_json)
                    .collect(),
            ),
            (false, ["refunds", id]) => {
                self.refunds.iter().find(|it| it.id == *id).map_or_else(missing, |it| (StatusCode::OK, refund_json(it)))
            }
            _ => missing(),
        }
    }

    fn session_reply(&self, n: usize) -> Reply {
        let session = &self.sessions[n];
        let (status, payment_status) = match session.status {
            SessionStatus::Open => ("open", "unpaid"),
            SessionStatus::Paid => ("complete", "paid"),
            SessionStatus::Expired => ("expired", "unpaid"),
        };
        let reply = json!({
            "id": session.id, "object": "checkout.session", "status": status, "payment_status": payment_status,
            "amount_total": session.amount, "currency": session.currency,
            "payment_intent": (session.status == SessionStatus::Paid).then(|| session.payment_intent()),
            "url": (session.status == SessionStatus::Open).then(|| format!("{}{}", self.checkout_url, session.id)),
        });
        (StatusCode::OK, reply)
    }

    fn open(&mut self, request: &Request) -> Reply {
        let amount = request.text("line_items[0][price_data][unit_amount]").parse().unwrap_or(0);
        let expires_at = request.text("expires_at").parse().unwrap_or(0);
        if amount < 50 {
            return error(StatusCode::BAD_REQUEST, "The total must be at least 0.50.");
        }
        if !(30 * 60..=DAY).contains(&(expires_at - self.now)) {
            return error(StatusCode::BAD_REQUEST, "expires_at must be 30 minutes to 24 hours from now.");
        }
        self.sessions.push(Session {
            id: format!("cs_{}{}", self.tag, self.sessions.len()),
            status: SessionStatus::Open,
            amount,
            currency: request.text("line_items[0][price_data][currency]"),
            title: request.text("line_items[0][price_data][product_data][name]"),
            reference: request.text("client_reference_id"),
            success_url: request.text("success_url"),
            cancel_url: request.text("cancel_url"),
            expires_at,
        });
        self.session_reply(self.sessions.len() - 1)
    }

    fn expire(&mut self, n: usize) -> Reply {
        if self.sessions[n].status != SessionStatus::Open {
            return error(StatusCode::BAD_REQUEST, "Only an open session can be expired.");
        }
        self.sessions[n].status = SessionStatus::Expired;
        self.session_reply(n)
    }

    /// What has gone back of a payment, or is on its way.
    pub fn refunded(&self, payment_intent: &str) -> u64 {
        self.refunds
            .iter()
            .filter(|it| it.payment_intent == payment_intent && it.status != "failed")
            .map(|it| it.amount)
            .sum()
    }

    fn refund(&mut self, request: &Request) -> Reply {
        let payment_intent = request.text("payment_intent");
        let paid =
            self.sessions.iter().find(|it| it.status == SessionStatus::Paid && it.payment_intent() == payment_intent);
        let Some(paid) = paid else { return error(StatusCode::BAD_REQUEST, "There is no such payment.") };
        let amount = request.text("amount").parse().unwrap_or(paid.amount);
        if amount == 0 || self.refunded(&payment_intent) + amount > paid.amount {
            return error(StatusCode::BAD_REQUEST, "That is more than is left of the payment.");
        }
        let id = format!("re_{}{}", self.tag, self.refunds.len());
        let refund =
            Refund { id, payment_intent, amount, status: "succeeded", key: request.text("metadata[slotkeeper]") };
        let reply = (StatusCode::OK, refund_json(&refund));
        self.refunds.push(refund);
        reply
    }
}
