//! DynamoDB in the process, on dynoxide and SQLite, for trials, development and tests.
//!
//! The real SDK and the real store talk to it through an HTTP client that never opens a port. dynoxide's own server
//! has no authentication and answers any web page, so no diary should sit behind it.

mod file;

use std::path::Path;
use std::sync::Arc;

use aws_sdk_dynamodb::config::{Builder, Credentials, Region};
use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture, SharedHttpConnector, http_client_fn};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_runtime_api::http::StatusCode;
use dynoxide::DynoxideError;
use dynoxide::actions::transact_write_items::TransactWriteItemsRequest;
use serde::Serialize;
use serde::de::DeserializeOwned;
use slotkeeper_store::{DISK_FULL, Store, Tables};

#[derive(Clone)]
pub struct Database {
    tables: dynoxide::Database,
    /// The database's file, or `None` if it is in memory.
    file: Option<Arc<Path>>,
}

impl std::fmt::Debug for Database {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("Database")
    }
}

/// An HTTP status and a body, in DynamoDB's wire format.
#[derive(Clone, Debug)]
pub struct Answer(pub u16, pub String);

impl Answer {
    pub fn into_response(self) -> Result<HttpResponse, ConnectorError> {
        let status = StatusCode::try_from(self.0).map_err(|error| ConnectorError::other(error.into(), None))?;
        Ok(HttpResponse::new(status, self.1.into()))
    }
}

/// The name of a request's operation, and its JSON body.
pub fn read_request(request: &HttpRequest) -> (String, Vec<u8>) {
    let target = request.headers().get("x-amz-target").unwrap_or_default();
    (operation(target).into(), request.body().bytes().unwrap_or_default().into())
}

/// The operation that an `X-Amz-Target` header names.
pub fn operation(target: &str) -> &str {
    target.rsplit('.').next().unwrap_or_default()
}

impl Database {
    pub fn in_memory() -> anyhow::Result<Self> {
        Ok(Self { tables: dynoxide::Database::memory()?, file: None })
    }

    /// Makes a store on this database, and creates its tables if they are missing.
    pub async fn store(&self) -> anyhow::Result<Store> {
        let store = store_over(self.clone());
        store.create_tables().await?;
        Ok(store)
    }

    /// Deletes what has expired, as DynamoDB does by itself.
    pub fn sweep(&self) -> anyhow::Result<usize> {
        Ok(self.tables.sweep_ttl()?)
    }

    /// Runs one DynamoDB request. This blocks while another thread or process is writing.
    pub fn answer(&self, operation: &str, body: &[u8]) -> Answer {
        let database = &self.tables;
        let answered = match operation {
            "BatchGetItem" => run(body, |request| database.batch_get_item(request)),
            "CreateTable" => run(body, |request| database.create_table(request)),
            "DeleteItem" => run(body, |request| database.delete_item(request)),
            "ListTables" => run(body, |request| database.list_tables(request)),
            "PutItem" => run(body, |request| database.put_item(request)),
            "Query" => run(body, |request| database.query(request)),
            "Scan" => run(body, |request| database.scan(request)),
            "TransactGetItems" => run(body, |request| database.transact_get_items(request)),
            // dynoxide goes through ten minutes of tokens on every transaction, which slows a busy process. Receipts
            // and write conditions already stop a repeat.
            "TransactWriteItems" => run(body, |request| {
                database.transact_write_items(TransactWriteItemsRequest { client_request_token: None, ..request })
            }),
            "UpdateItem" => run(body, |request| database.update_item(request)),
            "UpdateTimeToLive" => run(body, |request| database.update_time_to_live(request)),
            _ => Err(DynoxideError::ValidationException(format!("{operation} is not served here"))),
        };
        match answered {
            Ok(body) => Answer(200, body),
            Err(error) if file::is_disk_full(&error) => {
                Answer(400, serde_json::json!({"__type": DISK_FULL, "message": "the disk is full"}).to_string())
            }
            Err(error) => Answer(error.status_code(), error.to_json()),
        }
    }
}

fn run<Q: DeserializeOwned, R: Serialize>(
    body: &[u8],
    operation: impl FnOnce(Q) -> dynoxide::Result<R>,
) -> dynoxide::Result<String> {
    let malformed = |error: serde_json::Error| DynoxideError::SerializationException(error.to_string());
    serde_json::to_string(&operation(serde_json::from_slice(body).map_err(malformed)?)?).map_err(malformed)
}

impl HttpConnector for Database {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let database = self.clone();
        let (operation, body) = read_request(&request);
        HttpConnectorFuture::new(async move {
            let answer = tokio::task::spawn_blocking(move || database.answer(&operation, &body)).await;
            answer.map_err(|error| ConnectorError::other(error.into(), None))?.into_response()
        })
    }
}

/// A store whose requests all go to `connector`. It reads nothing from the environment, and reaches no network.
pub fn store_over(connector: impl HttpConnector + 'static) -> Store {
    let connector = SharedHttpConnector::new(connector);
    let config = Builder::new()
        .region(Region::from_static("local"))
        .endpoint_url("http://127.0.0.1")
        .credentials_provider(Credentials::new("local", "local", None, None, "embedded"))
        .http_client(http_client_fn(move |_, _| connector.clone()));
    Store::new(config, Tables::local())
}
