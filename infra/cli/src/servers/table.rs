//! Serves empty tables in memory, on a port, for the real function binaries under `cargo lambda watch`.
//!
//! The port has no authentication, which is why it never serves a data folder.

use anyhow::Result;
use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderMap, StatusCode, header};
use slotkeeper_embedded::{Answer, Database, operation};

use crate::printing::terminal::say;
use crate::servers::port::{listen, run};

pub async fn serve(port: u16) -> Result<()> {
    let database = Database::in_memory()?;
    database.store().await?;
    let listener = listen(port).await?;
    say(&format!("Serving empty tables at http://{}", listener.local_addr()?))?;
    let answer = move |headers: HeaderMap, body: Bytes| async move {
        // Only a web page sends an Origin.
        if headers.contains_key(header::ORIGIN) {
            return (StatusCode::FORBIDDEN, String::new());
        }
        let target = headers.get("x-amz-target").and_then(|target| target.to_str().ok()).unwrap_or_default();
        let Answer(status, body) = database.answer(operation(target), &body);
        (StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), body)
    };
    run(listener, axum::Router::new().fallback(answer).layer(DefaultBodyLimit::max(16 << 20))).await
}
