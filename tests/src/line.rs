//! A line to the embedded database that counts what passes, and can be made slow or be cut.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture};
use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
use slotkeeper_embedded::{Answer, Database, read_request, store_over};

use crate::shop::Shop;

#[derive(Debug, Default)]
pub struct State {
    /// How long each request is delayed.
    pub delay: Duration,
    /// Requests that contain this text get a 500.
    pub cut: Option<&'static str>,
    pub bytes_read: usize,
    /// The time spent inside the database, which on AWS is not the function's own time.
    pub database_time: Duration,
    /// While this is `Some`, each operation is added to it with its request and its reply.
    pub transcript: Option<Vec<(String, String, String)>>,
}

#[derive(Clone, Debug)]
pub struct Line {
    database: Database,
    state: Arc<Mutex<State>>,
}

impl Line {
    /// A shop with no business yet, and its line.
    pub async fn to(database: Database) -> (Shop, Self) {
        let line = Self { database: database.clone(), state: Arc::default() };
        let store = store_over(line.clone());
        store.create_tables().await.expect("tables");
        (Shop::over(database, store, 0), line)
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no panic while locked")
    }

    fn answer(&self, operation: String, body: &[u8]) -> Answer {
        let (mut state, request, started) = (self.state(), String::from_utf8_lossy(body), Instant::now());
        if state.cut.is_some_and(|text| request.contains(text)) {
            return Answer(500, r#"{"__type":"InternalServerError"}"#.into());
        }
        let answer = self.database.answer(&operation, body);
        state.database_time += started.elapsed();
        state.bytes_read += answer.1.len();
        if let Some(transcript) = &mut state.transcript {
            transcript.push((operation, request.into(), answer.1.clone()));
        }
        answer
    }
}

impl HttpConnector for Line {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let line = self.clone();
        let (operation, body) = read_request(&request);
        let delay = self.state().delay;
        HttpConnectorFuture::new(async move {
            if !delay.is_zero() {
                tokio::time::sleep(delay).await;
            }
            line.answer(operation, &body).into_response()
        })
    }
}
