//! What lies between the SDK and DynamoDB: delay, and the failures that no emulator produces, in their real form.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture};
use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
use aws_smithy_runtime_api::client::result::ConnectorError;
use rand::RngExt;
use rand::rngs::StdRng;
use serde_json::{Value, json};
use slotkeeper_embedded::{Answer, Database, read_request};

use super::Tally;
use super::transactions::Commit;

/// Each direction takes from 1 ms to this long, so a round trip takes 10 ms on average.
const ONE_WAY_MILLIS: u64 = 9;

#[derive(Debug)]
pub(super) struct State {
    pub rng: StdRng,
    misbehaving: bool,
    faults: Tally,
    /// The items that a transaction is in the middle of writing.
    pub locked: BTreeSet<String>,
    /// Whether the transaction with each token has finished.
    pub tokens: BTreeMap<String, bool>,
    /// Tokens whose every reply is lost, so that the SDK's own retries run out.
    doomed: BTreeSet<String>,
    pub commits: Vec<Commit>,
}

#[derive(Clone, Debug)]
pub struct Wire {
    pub(super) database: Database,
    pub(super) without: Option<&'static str>,
    state: Arc<Mutex<State>>,
}

pub(super) fn error(status: u16, name: &str) -> Answer {
    Answer(status, json!({"__type": format!("com.amazonaws.dynamodb.v20120810#{name}"), "message": name}).to_string())
}

impl Wire {
    pub fn new(database: Database, rng: StdRng, without: Option<&'static str>) -> Self {
        let (faults, locked, tokens, doomed, commits) = Default::default();
        let state = State { rng, misbehaving: false, faults, locked, tokens, doomed, commits };
        Self { database, without, state: Arc::new(Mutex::new(state)) }
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no panic while locked")
    }

    pub fn misbehave(&self, misbehaving: bool) {
        self.state().misbehaving = misbehaving;
    }

    pub fn commits(&self) -> Vec<Commit> {
        self.state().commits.clone()
    }

    /// How many commits have a log entry.
    pub fn logged(&self) -> usize {
        self.state().commits.iter().filter(|commit| commit.actions.iter().any(|action| action.table == "audit")).count()
    }

    pub fn faults(&self) -> Tally {
        self.state().faults.clone()
    }

    pub fn count(&self, fault: &str) {
        *self.state().faults.entry(fault.into()).or_default() += 1;
    }

    /// Whether `fault` strikes this time.
    pub fn strikes(&self, fault: &str, chance: f64) -> bool {
        let mut state = self.state();
        let strikes = state.misbehaving && state.rng.random_bool(chance);
        drop(state);
        if strikes {
            self.count(fault);
        }
        strikes
    }

    pub async fn delay(&self, max_millis: u64) {
        let millis = self.state().rng.random_range(1..=max_millis);
        tokio::time::sleep(Duration::from_millis(millis)).await;
    }

    /// Takes a request to the database and its reply back, with faults. Returns `None` if the reply is lost.
    async fn carry(&self, operation: &str, request: Value) -> Option<Answer> {
        self.delay(ONE_WAY_MILLIS).await;
        if self.strikes("throttling", 0.02) {
            let provisioned = self.state().rng.random();
            return Some(error(
                400,
                if provisioned { "ProvisionedThroughputExceededException" } else { "ThrottlingException" },
            ));
        }
        if self.strikes("500", 0.02) {
            return Some(error(500, "InternalServerError"));
        }
        let token = request["ClientRequestToken"].as_str().map(String::from);
        let answer = match operation {
            // A transaction that has begun runs to its end, whatever becomes of its caller.
            "TransactWriteItems" => tokio::spawn(self.clone().write(request)).await.expect("no panic"),
            "TransactGetItems" => self.read_transaction(&request),
            "Query" => self.query(request),
            "BatchGetItem" => self.batch_get(request),
            // Apart from the rate counters, this is the only conditional write outside a transaction.
            "DeleteItem" if self.without == Some("due") => {
                self.forward(operation, &json!({"TableName": request["TableName"], "Key": request["Key"]}))
            }
            _ => self.forward(operation, &request),
        };
        // A consistent read is stale by the time that a slow reply arrives.
        self.delay(if token.is_none() && self.strikes("stale read", 0.1) { 400 } else { ONE_WAY_MILLIS }).await;

        if let Some(token) = token.clone().filter(|_| answer.0 == 200 && self.strikes("every reply lost", 0.03)) {
            self.state().doomed.insert(token);
        }
        let doomed = token.is_some_and(|token| self.state().doomed.contains(&token));
        if doomed || self.strikes("reply lost", 0.02) {
            None
        } else if self.strikes("500 after the write", 0.01) {
            Some(error(500, "InternalServerError"))
        } else {
            Some(answer)
        }
    }

    pub(super) fn forward(&self, operation: &str, request: &Value) -> Answer {
        self.database.answer(operation, request.to_string().as_bytes())
    }

    fn query(&self, mut request: Value) -> Answer {
        if self.strikes("short page", 0.15) {
            let short = self.state().rng.random_range(1..4);
            request["Limit"] = request["Limit"].as_u64().unwrap_or(short).min(short).into();
        }
        let Answer(status, body) = self.forward("Query", &request);
        if request["ConsistentRead"] == true || !self.strikes("lagging index", 0.5) {
            return Answer(status, body);
        }
        // A read that is not consistent may lack recent writes.
        let mut page: Value = serde_json::from_str(&body).expect("JSON");
        page["Items"].as_array_mut().map(Vec::pop);
        Answer(status, page.to_string())
    }

    fn batch_get(&self, mut request: Value) -> Answer {
        let mut unprocessed = request["RequestItems"].clone();
        let (table, wanted) =
            request["RequestItems"].as_object_mut().and_then(|it| it.iter_mut().next()).expect("a table");
        assert_eq!(wanted["ConsistentRead"], true, "a read that a rule rests on must be consistent");
        let keys = wanted["Keys"].as_array_mut().expect("keys");
        // DynamoDB processes at least one key, or else throttles the whole request.
        if keys.len() < 2 || !self.strikes("unprocessed keys", 0.15) {
            return self.forward("BatchGetItem", &request);
        }
        let processed = self.state().rng.random_range(1..keys.len());
        unprocessed[table]["Keys"] = keys.split_off(processed).into();
        let mut reply = crate::tables::request(&self.database, "BatchGetItem", &request);
        reply["UnprocessedKeys"] = unprocessed;
        Answer(200, reply.to_string())
    }
}

impl HttpConnector for Wire {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let wire = self.clone();
        let (operation, body) = read_request(&request);
        HttpConnectorFuture::new(async move {
            match wire.carry(&operation, serde_json::from_slice(&body).expect("JSON")).await {
                Some(answer) => answer.into_response(),
                None => Err(ConnectorError::io("connection reset".into())),
            }
        })
    }
}
