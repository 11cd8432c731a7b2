//! Serves the MCP endpoint on this machine, and does the work that AWS does by itself for a deployment.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, bail};
use axum::http::request::Parts;
use axum::routing::any_service;
use serde_json::json;
use slotkeeper_checkpoint::Order;
use slotkeeper_desk::Desk;
use slotkeeper_engine::{Engine, World};
use slotkeeper_notify::{Mail, Notifier};
use slotkeeper_payments::Payments;
use slotkeeper_pretend_stripe::PretendStripe;
use slotkeeper_router::Router;
use slotkeeper_rules::access::site::{DESK, Hosts};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::id;

use crate::backend::{Backend, Local, Location, accepted};
use crate::commands::business_file::Sample;
use crate::commands::connect;
use crate::printing::terminal::{complain, say};
use crate::servers::port::{listen, run};

/// `tunnel` is the public origin of a tunnel that leads to the port, if there is one.
pub async fn http(backend: Backend, port: u16, tunnel: Option<String>) -> Result<()> {
    let Location::Here(local) = &backend.location else { bail!("a deployment serves MCP itself") };
    // The port comes first, so that the sample's keys are not made and then lost.
    let listener = listen(port).await?;
    let here = format!("http://{}", listener.local_addr()?);
    let url = format!("{here}/mcp");
    let site = tunnel.clone().unwrap_or(here);
    local.save_site(&site)?;
    let mail = Mail::Printed(|subject, text| complain(&format!("Mail to staff: {subject}\n{text}")));
    let notifier = Notifier::new(
        local.engine.clone(),
        local.secrets(),
        World::real(),
        UrlPolicy::PublicOrLoopback,
        mail,
        site.clone(),
    )?;
    let businesses = local.engine.store.businesses(usize::MAX).await?;
    let is_new = businesses.is_empty();
    let notifier = notifier.with_desk(Some(site.clone())).printing(complain, businesses).await?;
    let folder = local.folder.display();
    if is_new {
        say(&welcome(&backend, local, &url).await?)?;
    } else {
        say(&format!(
            "Serving {folder} at {url}\nFor a key: slotkeeper --data \"{folder}\" create-key --role front_desk"
        ))?;
    }
    say(&format!("To sign in to the desk at {site}{DESK}: slotkeeper --data \"{folder}\" invite NAME --role owner"))?;
    tokio::spawn(hourly(backend.clone(), local.clone()));
    tokio::spawn(read_calendars(local.clone()));
    let pretend = PretendStripe::new(&site, &id::secret(&mut rand::rng()), chrono::Utc::now);
    let payments =
        Payments::new(local.engine.clone(), local.secrets(), World::real(), UrlPolicy::PublicOrLoopback, site.clone())?
            .with_pretend(pretend.transport());
    tokio::spawn(settle_payments(payments.clone()));
    tokio::spawn(notify(local.engine.clone(), notifier));
    // Through a tunnel, someone who is not at this machine can name the address of a client's document.
    let (hosts, documents) =
        tunnel.map_or((Hosts::Loopback, UrlPolicy::PublicOrLoopback), |it| (Hosts::Tunnel(it), UrlPolicy::Public));
    let desk = any_service(slotkeeper_desk::routes(Desk::new(local.staff(), hosts.clone(), documents, forwarded_for)));
    // This does what the HTTP API does for a deployment: it passes each path to the function that serves it.
    let gateway = axum::Router::new()
        .route("/", desk.clone())
        .route("/desk", desk.clone())
        .route("/desk/", desk.clone())
        .route("/desk/{*path}", desk.clone())
        .route("/.well-known/oauth-authorization-server/{*path}", desk)
        .route("/calendar/{*path}", any_service(slotkeeper_calendar::routes(local.engine.clone())))
        .route("/b/{*path}", any_service(slotkeeper_page::routes(local.engine.clone())))
        .route("/pay/{*path}", any_service(payments.routes()))
        .merge(pretend.routes())
        .fallback_service(
            Router::in_process(local.engine.clone()).with_site(site.clone()).with_desk(Some(site)).routes(hosts),
        );
    run(listener, gateway).await
}

/// A tunnel adds the address that it was reached from to the end of this header. Any other request is from this machine.
fn forwarded_for(request: &Parts) -> Option<&str> {
    let addresses = request.headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
    addresses.rsplit(',').next().map(str::trim)
}

/// Sends webhooks, mail and texts, for each business that there is or comes to be.
async fn notify(engine: Engine, notifier: Notifier) {
    let mut watched = BTreeSet::new();
    loop {
        for business in engine.store.businesses(usize::MAX).await.unwrap_or_default() {
            if watched.insert(business.clone()) {
                tokio::spawn(notifier.clone().watch(business));
            }
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

/// Ends holds and makes refunds, as a schedule makes a deployment do.
async fn settle_payments(payments: Payments) {
    loop {
        if let Err(fault) = payments.run().await {
            complain(&format!("Payments were not settled: {fault}"));
        }
        tokio::time::sleep(Duration::from_secs(5)).await;
    }
}

/// Reads staff's own calendars, as a schedule makes a deployment do.
async fn read_calendars(local: Local) {
    let mut turns = tokio::time::interval(Duration::from_secs(5 * 60));
    turns.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        turns.tick().await;
        slotkeeper_sync::run(&local.engine, &local.secrets(), UrlPolicy::PublicOrLoopback).await;
    }
}

/// Keeps a checkpoint and deletes expired items, as a schedule and DynamoDB itself do for a deployment.
async fn hourly(backend: Backend, local: Local) {
    let mut hours = tokio::time::interval(Duration::from_secs(3600));
    loop {
        hours.tick().await;
        // Expiry goes by the real clock, so with a frozen clock it could delete items that are still in use.
        let swept = if backend.options.now.is_none() { local.database.sweep().map(drop) } else { Ok(()) };
        if let Err(error) = backend.checkpoint(Order::default()).await.and_then(accepted).and(swept) {
            complain(&format!("{error:#}"));
        }
    }
}

/// Sets up the sample salon, and says how to reach it.
async fn welcome(backend: &Backend, local: &Local, url: &str) -> Result<String> {
    let applied = accepted(backend.invoke(json!({"action": "apply", "config": Sample::Salon.config()?})).await?)?;
    let make_key = async |role: &str| -> Result<String> {
        let made = accepted(backend.invoke(json!({"action": "create_key", "role": role, "name": "sample"})).await?)?;
        Ok(made["key"].as_str().unwrap_or_default().into())
    };
    let front_desk = make_key("front_desk").await?;
    let customer = make_key("customer").await?;
    let owner = make_key("owner").await?;
    let settings =
        |id| connect::client(id)?.settings(backend, applied["business"].as_str().unwrap_or_default(), url, &front_desk);
    let code = settings("claude-code")?;
    let desktop = settings("claude-desktop")?;
    Ok(format!(
        "Serving a sample salon from {folder}

URL  {url}

Keys, shown only now:
  front_desk  {front_desk}
  customer    {customer}
  owner       {owner}

Claude Code
{code}

Claude Desktop
{desktop}

For other clients: slotkeeper --data \"{folder}\" connect CLIENT

Then ask: \"Book a haircut next Wednesday morning for Carla Dias, +55 11 95555-0100.\"",
        folder = local.folder.display()
    ))
}
