//! The demo's salon. It lives in memory, and is made anew for each scene.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use axum::Json;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::routing::post;
use serde_json::{Value, json};
use slotkeeper_desk::page::Page;
use slotkeeper_embedded::{Answer, Database};
use slotkeeper_engine::{Engine, World};
use slotkeeper_router::Router;
use slotkeeper_rules::access::site::Hosts;
use slotkeeper_rules::base::time::Instant;
use tempfile::TempDir;
use tokio::sync::RwLock;
use tower::ServiceExt;

use super::{loopback, relay};
use crate::backend::Options;
use crate::backend::{Backend, Local, Location, accepted};
use crate::commands::business_file::Sample;

/// The scenes are written for this Tuesday morning.
const OPENS_AT: &str = "2027-01-12T09:00:00-03:00";
const MAX_PAGES: usize = 32;

/// `build.rs` joins it from `web/` and the desk's modules.
static PAGE: Page = Page {
    html: include_str!(concat!(env!("OUT_DIR"), "/page.html")),
    inline_policy: include_str!(concat!(env!("OUT_DIR"), "/page.policy")),
};

struct Salon {
    backend: Backend,
    local: Local,
    keys: Value,
    _checkpoints: TempDir,
}

/// Each open page has a salon of its own, by the id that it sends. The latest are last.
type Salons = Vec<(HeaderValue, Arc<Salon>)>;

#[derive(Clone, Default)]
struct Stage(Arc<RwLock<Salons>>);

fn page_of(headers: &HeaderMap) -> HeaderValue {
    headers.get("x-page-id").cloned().unwrap_or(HeaderValue::from_static(""))
}

impl Stage {
    async fn reset(&self, headers: &HeaderMap) -> Result<Value> {
        let page = page_of(headers);
        let salon = Arc::new(Salon::new().await?);
        let mut salons = self.0.write().await;
        salons.retain(|(other, _)| *other != page);
        if salons.len() >= MAX_PAGES {
            salons.remove(0);
        }
        salons.push((page, salon.clone()));
        Ok(json!({"ok": true, "keys": salon.keys}))
    }
}

impl FromRequestParts<Stage> for PageSalon {
    type Rejection = StatusCode;

    async fn from_request_parts(request: &mut Parts, stage: &Stage) -> Result<Self, StatusCode> {
        let page = page_of(&request.headers);
        let salons = stage.0.read().await;
        salons.iter().find(|(it, _)| *it == page).map(|(_, salon)| Self(salon.clone())).ok_or(StatusCode::GONE)
    }
}

/// The salon of the page that asks.
struct PageSalon(Arc<Salon>);

impl Salon {
    async fn new() -> Result<Self> {
        let opens_at: Instant = OPENS_AT.parse()?;
        let started = std::time::Instant::now();
        let database = Database::in_memory()?;
        let folder = TempDir::new()?;
        let engine =
            Engine { store: database.store().await?, world: World::with_clock(move || opens_at + started.elapsed()) };
        let local = Local { folder: folder.path().into(), database, engine };
        let backend = Backend { options: Options::default(), location: Location::Here(local.clone()) };
        accepted(backend.invoke(json!({"action": "apply", "config": Sample::Salon.config()?})).await?)?;
        let mut keys = json!({});
        for role in ["customer", "front_desk", "owner"] {
            // The allowance is small, so that the scene of a flood is short.
            let key = json!({"action": "create_key", "role": role, "name": role, "unverified_per_day": (role == "customer").then_some(3)});
            keys[role] = accepted(backend.invoke(key).await?)?["key"].take();
        }
        Ok(Self { backend, local, keys, _checkpoints: folder })
    }

    /// Plays an insider with access to the table, who pins the latest change on staff.
    fn tamper(&self) -> Result<Value> {
        let ask = |operation: &str, request: Value| -> Result<Value> {
            let Answer(status, body) = self.local.database.answer(operation, request.to_string().as_bytes());
            ensure!(status == 200, body);
            Ok(serde_json::from_str(&body)?)
        };
        let latest = json!({
            "TableName": "audit", "ScanIndexForward": false, "Limit": 1,
            "KeyConditionExpression": "pk = :log", "ExpressionAttributeValues": {":log": {"S": "aurora#log"}},
        });
        let mut item = ask("Query", latest)?["Items"][0].take();
        let mut entry: Value = serde_json::from_str(item["data"]["S"].as_str().context("the log is empty")?)?;
        entry["actor"] = "staff:Bia".into();
        item["data"]["S"] = entry.to_string().into();
        ask("PutItem", json!({"TableName": "audit", "Item": item}))?;
        Ok(json!({"ok": true, "seq": entry["seq"]}))
    }
}

fn answer(result: Result<Value>) -> Result<Json<Value>, (StatusCode, String)> {
    result.map(Json).map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}")))
}

pub async fn demo(port: u16) -> Result<()> {
    let reset = async |State(stage): State<Stage>, headers: HeaderMap| answer(stage.reset(&headers).await);
    let mcp = async |PageSalon(salon), request: Request| {
        Router::in_process(salon.local.engine.clone()).routes(Hosts::Loopback).oneshot(request).await
    };
    let routes = axum::Router::new()
        .route("/reset", post(reset))
        .route("/mcp", post(mcp))
        .route(
            "/staff",
            post(async |PageSalon(salon), Json(payload)| relay::staff(salon.backend.clone(), payload).await),
        )
        .route("/tamper", post(async |PageSalon(salon)| answer(salon.tamper())));
    loopback::serve(&PAGE, port, routes.with_state(Stage::default())).await
}
