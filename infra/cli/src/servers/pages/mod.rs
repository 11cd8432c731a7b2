//! The two pages for whoever runs the command: the front desk, and the demo.

mod demo;
mod loopback;

pub use demo::demo;

use anyhow::Result;
use axum::Json;
use axum::routing::post;
use serde_json::Value;
use slotkeeper_actions::{Action, LATEST};
use slotkeeper_engine::Reply;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};

use crate::backend::Backend;

pub async fn desk(mut backend: Backend, port: u16) -> Result<()> {
    // Wrong credentials or a missing business show here, and not as a broken page.
    backend.options.business = Some(backend.business().await?.id.to_string());
    backend.options.by.get_or_insert("desk".into());
    let routes = axum::Router::new().route("/staff", post(move |Json(payload)| staff(backend, payload)));
    loopback::serve(&slotkeeper_desk::page::DESK, port, routes).await
}

async fn staff(backend: Backend, payload: Value) -> Json<Reply> {
    let action = payload["action"].as_str().and_then(Action::named);
    if payload["action"] != LATEST && !action.is_some_and(|action| matches!(action.handler().allowed, Allowed::Desk(_)))
    {
        return Json(Reply::refusal(&BadInput::NotFromThisPage.into()));
    }
    Json(backend.invoke(payload).await.map(slotkeeper_desk::with_qr).unwrap_or_else(|error| {
        let mut reply = Reply::refusal(&Refusal::Unavailable);
        reply.0["message"] = format!("The diary cannot be reached: {error:#}").into();
        reply
    }))
}
