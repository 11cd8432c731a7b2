//! A stand-in for Twilio's API on loopback, which answers with the errors that Twilio documents.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::http::{HeaderMap, StatusCode, Uri};
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use chrono::TimeDelta;
use serde_json::{Value, json};
use slotkeeper_rules::base::time::Instant;

use crate::receiver::{SITE, notify};
use crate::shop::{Shop, done, with};

pub const ACCOUNT: &str = "AC00000000000000000000000000000000";
pub const TOKEN: &str = "an-auth-token";
pub const API_KEY: &str = "SK00000000000000000000000000000000";
pub const API_SECRET: &str = "an-api-secret";
const HOW_TO_STOP: &str = " Reply STOP to stop texts.";

/// The messages that Twilio has taken, as its API describes them. The simulation's Twilio has these too.
#[derive(Default)]
pub struct Messages(pub Vec<Value>);

impl Messages {
    pub fn take(&mut self, form: &BTreeMap<String, String>, now: Instant) -> &mut Value {
        let body = form.get("Body").or(form.get("ContentVariables"));
        let sid = format!("SM{:032}", self.0.len());
        let message = json!({"sid": sid, "to": form.get("To"), "body": body, "date_created": now.to_rfc2822(), "status": "queued"});
        self.0.push(message);
        self.0.last_mut().expect("a message")
    }

    /// Answers a GET of one message or of a list. `path` follows the account's own.
    pub fn read(&self, path: &str, query: Option<&str>) -> Option<Value> {
        if path != "/Messages.json" {
            return self
                .0
                .iter()
                .find(|it| path == format!("/Messages/{}.json", it["sid"].as_str().unwrap_or_default()))
                .cloned();
        }
        let query: BTreeMap<String, String> = serde_urlencoded::from_str(query?).ok()?;
        let latest = self.0.iter().rev().filter(|it| query.get("To").is_none_or(|to| it["to"] == *to));
        Some(json!({"messages": Vec::from_iter(latest.take(query.get("PageSize")?.parse().ok()?))}))
    }
}

#[derive(Default)]
pub struct State {
    /// The numbers whose messages are refused, each with the HTTP status and Twilio's error code.
    pub refuses: BTreeMap<String, (u16, u32)>,
    /// Whether each message is accepted, but answered with a gateway's 504.
    pub loses_replies: bool,
    /// Whether a gateway answers every request with 502, and passes none on.
    pub is_down: bool,
    /// The auth token, once it has been replaced.
    pub token: Option<&'static str>,
    /// The status and error code that messages end with from now on. By default they are delivered.
    pub outcome: Option<(&'static str, Option<u32>)>,
    pub messages: Messages,
    /// How many requests have come.
    pub requests: usize,
    taken: Vec<Value>,
}

impl State {
    fn answer(&mut self, uri: &Uri, headers: &HeaderMap, form: &str, now: Instant) -> (u16, Value) {
        let error = |(status, code): (u16, u32), about: &str| {
            (status, json!({"code": code, "message": format!("Refused for {about}"), "status": status}))
        };
        self.requests += 1;
        let logins = [format!("{ACCOUNT}:{}", self.token.unwrap_or(TOKEN)), format!("{API_KEY}:{API_SECRET}")];
        let logins = logins.map(|login| format!("Basic {}", BASE64_STANDARD.encode(login)));
        let fields: BTreeMap<String, String> = serde_urlencoded::from_str(form).unwrap_or_default();
        let to = fields.get("To").cloned().unwrap_or_default();
        match uri.path().strip_prefix(&format!("/2010-04-01/Accounts/{ACCOUNT}")) {
            _ if self.is_down => (502, Value::Null),
            _ if headers.get("authorization").is_none_or(|it| logins.iter().all(|login| it != login)) => {
                error((401, 20003), ACCOUNT)
            }
            Some(path)
                if fields.is_empty()
                    && let Some(found) = self.messages.read(path, uri.query()) =>
            {
                (200, found)
            }
            Some("/Messages.json") if self.refuses.contains_key(&to) => error(self.refuses[&to], &to),
            Some("/Messages.json") if to.starts_with("whatsapp:") && !fields.contains_key("ContentSid") => {
                error((400, 63016), &to)
            }
            Some("/Messages.json") => {
                self.taken.push(json!(fields));
                let message = self.messages.take(&fields, now);
                let queued = message.clone();
                let (status, code) = self.outcome.unwrap_or(("delivered", None));
                *message = with(queued.clone(), json!({"status": status, "error_code": code}));
                if self.loses_replies { (504, Value::Null) } else { (201, queued) }
            }
            _ => error((404, 20404), uri.path()),
        }
    }
}

pub struct Twilio {
    pub webhook_id: Value,
    api_url: String,
    state: Arc<Mutex<State>>,
}

impl Twilio {
    pub async fn added_to(shop: &Shop) -> Self {
        Self::added_with(shop, json!({})).await
    }

    pub async fn added_with(shop: &Shop, changes: Value) -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let world = shop.engine.world.clone();
        let receive = move |uri: Uri, headers: HeaderMap, form: String| async move {
            let (status, body) = shared.lock().expect("no panic").answer(&uri, &headers, &form, world.now());
            (StatusCode::from_u16(status).expect("a status"), axum::Json(body))
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a port");
        let api_url = format!("http://{}", listener.local_addr().expect("an address"));
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(receive)).into_future());
        let mut twilio = Self { webhook_id: Value::Null, api_url, state };
        twilio.connect(shop, changes).await;
        twilio
    }

    pub async fn connect(&mut self, shop: &Shop, changes: Value) {
        let usual =
            json!({"account_sid": ACCOUNT, "auth_token": TOKEN, "from": "+551135550100", "api_url": self.api_url});
        self.webhook_id = done(shop.staff("add_texts", with(usual, changes)).await)["webhook_id"].take();
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no panic")
    }

    /// Runs the notifier, and takes the fields of each message that was accepted since the last call. If the notifier asks to run
    /// again within two seconds, as it does for a series, the clock goes on that far and it does.
    pub async fn hears(&self, shop: &Shop) -> Value {
        if notify(shop).await.is_some_and(|next| next <= shop.engine.world.now() + TimeDelta::seconds(2)) {
            shop.advance(2);
            notify(shop).await;
        }
        std::mem::take(&mut self.state().taken).into()
    }

    /// As [`Self::hears`], but returns each message's text without its link, or how to stop.
    pub async fn words(&self, shop: &Shop) -> Vec<String> {
        let before_link = |body: &&str| body.split(SITE).next().unwrap_or_default().trim().replace(HOW_TO_STOP, "");
        crate::shop::each(&self.hears(shop).await, "Body").iter().map(before_link).collect()
    }

    /// As [`Self::hears`], but returns the path of the last message's link.
    pub async fn path(&self, shop: &Shop) -> String {
        let heard = self.hears(shop).await;
        let link = crate::shop::each(&heard, "Body").last().and_then(|body| body.split_once(SITE));
        link.expect("a text with a link").1.into()
    }
}
