//! Each tool's real binary, started anew for every call, against a stand-in for Lambda's Runtime API.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use futures::future::BoxFuture;
use slotkeeper_embedded::{Answer, Database, operation};
use slotkeeper_engine::{Call, Reply};
use slotkeeper_router::{Invoke, Router, function_name};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_store::Fault;
use slotkeeper_tests::shop::Shop;
use slotkeeper_tools::Tool;

use crate::{binary, peak_mib, percentile, round};

const BARE: &str = "bare_lambda";
const ROUNDS: usize = 51;

/// The time to the reply, less the database's own, and the memory in MiB.
type Start = (Duration, f64);

#[derive(Clone)]
struct Cold {
    database: Database,
    /// By binary.
    starts: Arc<Mutex<BTreeMap<String, Vec<Start>>>>,
}

impl Cold {
    async fn run(&self, name: &str, event: String) -> Bytes {
        let (event, in_database) = (Arc::new(Mutex::new(Some(event))), Arc::new(Mutex::new(Duration::ZERO)));
        let (replies, mut reply) = tokio::sync::mpsc::unbounded_channel();
        let next = move || async move {
            let Some(event) = event.lock().expect("no panic").take() else { return Err(StatusCode::GONE) };
            let headers = [("aws-request-id", "1"), ("deadline-ms", "99999999999999"), ("invoked-function-arn", "arn")];
            Ok((headers.map(|(name, value)| (format!("lambda-runtime-{name}"), value)), event))
        };
        let (database, spent) = (self.database.clone(), in_database.clone());
        let dynamodb = move |headers: HeaderMap, body: Bytes| async move {
            let started = Instant::now();
            let Answer(status, body) =
                database.answer(operation(headers["x-amz-target"].to_str().unwrap_or_default()), &body);
            *spent.lock().expect("no panic") += started.elapsed();
            (StatusCode::from_u16(status).expect("a status"), body)
        };
        // It is never answered, so that the process is still there to be measured.
        let response = move |body: Bytes| async move {
            replies.send((Instant::now(), body)).expect("a listener");
            std::future::pending::<()>().await;
        };
        let app = axum::Router::new()
            .route("/2018-06-01/runtime/invocation/next", get(next))
            .route("/2018-06-01/runtime/invocation/1/response", post(response))
            .route("/", post(dynamodb));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a port");
        let address = listener.local_addr().expect("an address").to_string();
        let server = tokio::spawn(axum::serve(listener, app).into_future());

        let settings = [
            ("AWS_LAMBDA_RUNTIME_API", address.as_str()),
            ("AWS_ENDPOINT_URL", &format!("http://{address}")),
            ("AWS_LAMBDA_FUNCTION_NAME", name),
            ("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "512"),
            ("AWS_LAMBDA_FUNCTION_VERSION", "1"),
            ("AWS_REGION", "us-east-1"),
            ("AWS_ACCESS_KEY_ID", "local"),
            ("AWS_SECRET_ACCESS_KEY", "local"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("SLOTKEEPER_DIARY_TABLE", "diary"),
            ("SLOTKEEPER_AUDIT_TABLE", "audit"),
            ("SLOTKEEPER_SCRATCH_TABLE", "scratch"),
        ];
        let started = Instant::now();
        let mut process =
            Command::new(binary(name)).env_clear().envs(settings).stdout(Stdio::null()).spawn().expect(name);
        let answered = tokio::time::timeout(Duration::from_secs(10), reply.recv()).await;
        let mib = peak_mib(process.id());
        process.kill().and_then(|()| process.wait()).expect("its own process");
        server.abort();
        let (at, body) = answered.ok().flatten().expect("a reply");
        let time = at - started - *in_database.lock().expect("no panic");
        self.starts.lock().expect("no panic").entry(name.into()).or_default().push((time, mib.expect("its memory")));
        body
    }
}

impl Invoke for Cold {
    fn invoke<'a>(&'a self, tool: &'static Tool, call: &'a Call) -> BoxFuture<'a, Result<Reply, Fault>> {
        Box::pin(async move {
            self.run(BARE, "{}".into()).await;
            Ok(serde_json::from_slice(
                &self.run(&function_name("slotkeeper", tool), serde_json::to_string(call)?).await,
            )?)
        })
    }
}

pub async fn measure() {
    let mut owner = Shop::open(round::business()).await.as_role(serde_json::json!({"role": "owner"})).await;
    owner.at(&chrono::Utc::now().to_rfc3339());
    let cold = Cold { database: owner.database.clone(), starts: Arc::default() };
    owner.router = Router::new(owner.engine.clone(), cold.clone(), UrlPolicy::Public);
    for n in 0..ROUNDS {
        round::play(&owner, n).await;
    }

    let starts = cold.starts.lock().expect("no panic");
    let median = |name: &str| percentile(starts[name].iter().map(|(time, _)| *time).collect(), 50);
    let size = |name: &str| std::fs::metadata(binary(name)).expect(name).len() as f64 / f64::from(1 << 20);
    println!("| Binary | Start to first reply | × bare | Memory, MiB | Size, MiB |\n|---|---|---|---|---|");
    for (name, runs) in starts.iter() {
        let (time, mib) = (median(name), runs.iter().map(|(_, mib)| *mib).fold(0.0, f64::max));
        println!("| {name} | {time:.1?} | {:.2} | {mib:.1} | {:.1} |", time.div_duration_f64(median(BARE)), size(name));
    }
    for name in ["-router", "-staff", "-notify", "-calendar", "-checkpoint", ""].map(|it| format!("slotkeeper{it}")) {
        println!("| {name} | | | | {:.1} |", size(&name));
    }
}
