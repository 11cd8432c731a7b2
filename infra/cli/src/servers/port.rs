//! Serves on a loopback port.

use std::net::Ipv4Addr;

use anyhow::{Context, Result};
use tokio::net::TcpListener;

pub async fn listen(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .await
        .with_context(|| format!("cannot listen on port {port}; try --port"))
}

/// Serves until Ctrl-C, and then lets the requests in hand finish.
pub async fn run(listener: TcpListener, app: axum::Router) -> Result<()> {
    Ok(axum::serve(listener, app).with_graceful_shutdown(async { drop(tokio::signal::ctrl_c().await) }).await?)
}
