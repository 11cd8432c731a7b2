//! A webhook receiver on loopback, and a notifier whose clock is the shop's.

use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, StatusCode};
use serde_json::{Value, json};
use slotkeeper_notify::{Mail, Notifier};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::time::Instant;

use crate::shop::{Shop, done};

/// An origin as long as a real deployment's, so that texts with a link have their real length.
pub const SITE: &str = "https://abcdefghij.execute-api.ap-southeast-2.amazonaws.com";

pub struct Receiver {
    pub webhook_id: Value,
    /// The HTTP status that the receiver answers with.
    pub status: Arc<AtomicU16>,
    received: Arc<Mutex<Vec<Value>>>,
}

impl Receiver {
    pub async fn added_to(shop: &Shop) -> Self {
        Self::added_with(shop, false).await
    }

    pub async fn added_with(shop: &Shop, links: bool) -> Self {
        let status = Arc::new(AtomicU16::new(204));
        let received = Arc::<Mutex<Vec<Value>>>::default();
        let answer = status.clone();
        let keep = received.clone();
        let receive = move |headers: HeaderMap, axum::Json(mut body): axum::Json<Value>| async move {
            body["id"] = headers["webhook-id"].to_str().unwrap_or_default().into();
            keep.lock().expect("no panic").push(body);
            (StatusCode::from_u16(answer.load(Ordering::Relaxed)).expect("a status"), [("location", "/elsewhere")])
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a port");
        let url = format!("http://{}/", listener.local_addr().expect("an address"));
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(receive)).into_future());
        Self {
            webhook_id: done(shop.staff("add_webhook", json!({"url": url, "links": links})).await)["webhook_id"].take(),
            status,
            received,
        }
    }

    /// Every request since the last call, each with its `webhook-id` as `id`.
    pub fn take(&self) -> Value {
        std::mem::take(&mut *self.received.lock().expect("no panic")).into()
    }

    /// Runs the notifier, and returns the requests that the receiver got.
    pub async fn hears(&self, shop: &Shop) -> Value {
        notify(shop).await;
        self.take()
    }
}

pub async fn notify(shop: &Shop) -> Option<Instant> {
    notify_by(shop, UrlPolicy::PublicOrLoopback, Mail::Printed(|_, _| {})).await
}

pub async fn notify_by(shop: &Shop, url_policy: UrlPolicy, mail: Mail) -> Option<Instant> {
    let notifier = Notifier::new(
        shop.engine.clone(),
        shop.secrets.clone(),
        shop.engine.world.clone(),
        url_policy,
        mail,
        SITE.into(),
    )
    .expect("a client");
    notifier
        .with_desk(Some(SITE.into()))
        .run(&"aurora".to_owned().try_into().expect("an id"))
        .await
        .expect("no fault")
        .instant()
}
