//! A stand-in for Twilio's API on loopback, which answers with the errors that Twilio documents.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::http::{HeaderMap, StatusCode, Uri};
use serde_json::{Value, json};

use crate::receiver::{SITE, notify};
use crate::shop::{Shop, done, with};

pub const ACCOUNT: &str = "AC00000000000000000000000000000000";
pub const TOKEN: &str = "an-auth-token";
/// The `Authorization` header for [`ACCOUNT`] and [`TOKEN`].
const BASIC: &str = "Basic QUMwMDAwMDAwMDAwMDAwMDAwMDAwMDAwMDAwMDAwMDAwMDphbi1hdXRoLXRva2Vu";

#[derive(Default)]
pub struct State {
    /// The numbers whose messages are refused, each with the HTTP status and Twilio's error code.
    pub refuses: BTreeMap<String, (u16, u32)>,
    /// Whether each message is accepted, but answered with a gateway's 504.
    pub loses_replies: bool,
    taken: Vec<Value>,
}

impl State {
    fn answer(&mut self, uri: &Uri, headers: &HeaderMap, form: &str) -> (u16, Value) {
        let error = |(status, code): (u16, u32), about: &str| {
            (status, json!({"code": code, "message": format!("Refused for {about}"), "status": status}))
        };
        let message: BTreeMap<String, String> = serde_urlencoded::from_str(form).unwrap_or_default();
        let to = message.get("To").cloned().unwrap_or_default();
        match uri.path().strip_prefix(&format!("/2010-04-01/Accounts/{ACCOUNT}")) {
            _ if headers.get("authorization").is_none_or(|it| it != BASIC) => error((401, 20003), ACCOUNT),
            Some(".json") => (200, json!({"sid": ACCOUNT, "status": "active"})),
            Some("/Messages.json") if self.refuses.contains_key(&to) => error(self.refuses[&to], &to),
            Some("/Messages.json") if to.starts_with("whatsapp:") && !message.contains_key("ContentSid") => {
                error((400, 63016), &to)
            }
            Some("/Messages.json") => {
                self.taken.push(json!(message));
                if self.loses_replies { (504, Value::Null) } else { (201, json!({"status": "queued"})) }
            }
            _ => error((404, 20404), uri.path()),
        }
    }
}

pub struct Twilio {
    pub webhook_id: Value,
    state: Arc<Mutex<State>>,
}

impl Twilio {
    pub async fn added_to(shop: &Shop) -> Self {
        Self::added_with(shop, json!({})).await
    }

    pub async fn added_with(shop: &Shop, changes: Value) -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let receive = move |uri: Uri, headers: HeaderMap, form: String| async move {
            let (status, body) = shared.lock().expect("no panic").answer(&uri, &headers, &form);
            (StatusCode::from_u16(status).expect("a status"), axum::Json(body))
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a port");
        let api_url = format!("http://{}", listener.local_addr().expect("an address"));
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(receive)).into_future());
        let usual = json!({"account_sid": ACCOUNT, "auth_token": TOKEN, "from": "+551135550100", "api_url": api_url});
        Self { webhook_id: done(shop.staff("add_texts", with(usual, changes)).await)["webhook_id"].take(), state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no panic")
    }

    /// Runs the notifier, and takes the fields of each message that was accepted since the last call.
    pub async fn hears(&self, shop: &Shop) -> Value {
        notify(shop).await;
        std::mem::take(&mut self.state().taken).into()
    }

    /// As [`Self::hears`], but returns each message's text without its link.
    pub async fn words(&self, shop: &Shop) -> Vec<String> {
        let before_link = |body: &&str| body.split(SITE).next().unwrap_or_default().trim().to_owned();
        crate::shop::each(&self.hears(shop).await, "Body").iter().map(before_link).collect()
    }

    /// As [`Self::hears`], but returns the path of the last message's link.
    pub async fn path(&self, shop: &Shop) -> String {
        let heard = self.hears(shop).await;
        let link = crate::shop::each(&heard, "Body").last().and_then(|body| body.split_once(SITE));
        link.expect("a text with a link").1.into()
    }
}
