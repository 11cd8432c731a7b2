//! The two pages for whoever runs the command: the front desk, and the demo.

mod demo;
mod loopback;
mod relay;

pub use demo::demo;

use anyhow::Result;
use axum::Json;
use axum::routing::post;

use crate::backend::Backend;

pub async fn desk(mut backend: Backend, port: u16) -> Result<()> {
    // Wrong credentials or a missing business show here, and not as a broken page.
    backend.options.business = Some(backend.business().await?.id.to_string());
    backend.options.by.get_or_insert("desk".into());
    let routes = axum::Router::new().route("/staff", post(move |Json(payload)| relay::staff(backend, payload)));
    loopback::serve(&slotkeeper_desk::page::DESK, port, routes).await
}
