//! The router behind a model of AWS's two limits: the HTTP API's throttle, and a new account's concurrent executions.
//!
//! The throttle's numbers are read from `template.yaml`. Time is tokio's paused clock, so nothing here really waits.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use aws_sdk_dynamodb::config::{Credentials, Region, SharedCredentialsProvider};
use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture, SharedHttpConnector, http_client_fn};
use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
use aws_types::SdkConfig;
use futures::future::join_all;
use serde_json::{Value, json};
use slotkeeper_embedded::{Answer, Database};
use slotkeeper_engine::{Call, Engine};
use slotkeeper_router::{Lambda, Router, Tool};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::shop::*;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep};

const EXECUTIONS_OF_A_NEW_ACCOUNT: u32 = 10;
const TOO_MANY_REQUESTS: &str = "429";

/// A token bucket, as API Gateway keeps one.
struct Bucket {
    per_second: f64,
    burst: f64,
    tokens: f64,
    counted_at: Instant,
}

impl Bucket {
    /// With the defaults of the parameters that the stage gives `route`, or else any route.
    fn of(route: &str) -> Mutex<Self> {
        let template = std::fs::read_to_string(super::template::at_root("template.yaml")).expect("the template");
        let after = |text: &str, mark: &str| text.split_once(mark).map(|(_, rest)| rest.to_owned());
        let line_after = |text: &str, mark: &str| Some(after(text, mark)?.lines().next()?.to_owned());
        let stage = after(&template, "AWS::ApiGatewayV2::Stage").expect("a stage");
        let settings = after(&stage, &format!(" {route}:\n")).or_else(|| after(&stage, "DefaultRouteSettings:"));
        let number = |name: &str| -> Option<f64> {
            let parameter = line_after(settings.as_ref()?, &format!("{name}: !Ref "))?;
            line_after(&after(&template, &format!("\n  {parameter}:\n"))?, "Default: ")?.parse().ok()
        };
        let burst = number("ThrottlingBurstLimit").expect("a burst");
        let per_second = number("ThrottlingRateLimit").expect("a rate");
        Mutex::new(Self { per_second, burst, tokens: burst, counted_at: Instant::now() })
    }

    fn admits(&mut self) -> bool {
        self.tokens = self.burst.min(self.tokens + self.counted_at.elapsed().as_secs_f64() * self.per_second);
        self.counted_at = Instant::now();
        let has_one = self.tokens >= 1.0;
        if has_one {
            self.tokens -= 1.0;
        }
        has_one
    }
}

/// Lambda's Invoke API. It runs a tool only while the account has an execution to spare.
#[derive(Clone)]
struct ToolFunctions {
    engine: Engine,
    executions: Arc<Semaphore>,
    /// When it refused each Invoke.
    throttled: Arc<Mutex<Vec<Instant>>>,
}

impl std::fmt::Debug for ToolFunctions {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("ToolFunctions")
    }
}

impl HttpConnector for ToolFunctions {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let functions = self.clone();
        let call: Call = serde_json::from_slice(request.body().bytes().expect("a body")).expect("a call");
        HttpConnectorFuture::new(async move {
            let Ok(_execution) = functions.executions.try_acquire() else {
                functions.throttled.lock().expect("no panic").push(Instant::now());
                return Answer(429, json!({"__type": "TooManyRequestsException"}).to_string()).into_response();
            };
            let reply = functions.engine.run(&Tool::of_call(&call).expect("a tool").handler, &call).await;
            Answer(200, reply.0.to_string()).into_response()
        })
    }
}

struct Account {
    shop: Shop,
    functions: ToolFunctions,
    agents: Mutex<Bucket>,
    pages: Mutex<Bucket>,
}

impl Account {
    /// `route` is the one that the agents use.
    async fn new(route: &str) -> Self {
        fastrand::seed(1);
        let (shop, line) = Line::to(Database::in_memory().expect("a database")).await;
        let mut shop = shop.furnished(salon()).await;
        line.state().delay = Duration::from_millis(10);
        let functions = ToolFunctions {
            engine: shop.engine.clone(),
            executions: Semaphore::new(EXECUTIONS_OF_A_NEW_ACCOUNT as usize).into(),
            throttled: Arc::default(),
        };
        let connector = SharedHttpConnector::new(functions.clone());
        let aws = SdkConfig::builder()
            .behavior_version(slotkeeper_store::sdk_behaviour())
            .region(Region::from_static("local"))
            .endpoint_url("http://127.0.0.1")
            .credentials_provider(SharedCredentialsProvider::new(Credentials::new(
                "local", "local", None, None, "test",
            )))
            .http_client(http_client_fn(move |_, _| connector.clone()))
            .build();
        shop.router = Router::new(shop.engine.clone(), Lambda::new(&aws, "salon".into()), UrlPolicy::Public);
        Self { shop, functions, agents: Bucket::of(route), pages: Bucket::of("ANY /b/{path+}") }
    }

    /// Runs `function` if `bucket` and then Lambda let it. Otherwise it says which of them refused.
    async fn admit<T>(&self, bucket: &Mutex<Bucket>, function: impl Future<Output = T>) -> Result<T, &'static str> {
        if !bucket.lock().expect("no panic").admits() {
            return Err(TOO_MANY_REQUESTS);
        }
        let _execution = self.functions.executions.try_acquire().map_err(|_| "no execution")?;
        Ok(function.await)
    }

    /// The outcome of one tool call on a connection that is already open.
    async fn call(&self) -> String {
        let reply = self.admit(&self.agents, self.shop.slots(json!({}))).await;
        reply.map_or_else(String::from, |reply| outcome(&reply).into())
    }

    /// The four requests of the TypeScript SDK, which asks for an event stream while it makes its call.
    async fn connect_and_call(&self) -> Result<String, &'static str> {
        let client = json!({"name": "phone", "version": "1"});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
        let ready = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
        let greeting: Value = self.admit(&self.agents, self.shop.rpc("initialize", hello)).await?;
        assert!(greeting["result"].is_object(), "{greeting}");
        self.admit(&self.agents, self.shop.send("POST", "/mcp", &[], ready.to_string())).await?;
        let stream = self.admit(&self.agents, self.shop.send("GET", "/mcp", &[], String::new()));
        let (stream, outcome) = futures::join!(stream, self.call());
        stream.map(|_| outcome)
    }

    async fn three_calls_at_once(&self) -> Vec<String> {
        let outcomes = join_all([(); 3].map(|()| self.connect_and_call())).await;
        outcomes.into_iter().map(|outcome| outcome.unwrap_or_else(String::from)).collect()
    }

    /// Other functions hold all the executions but one, which is just enough for a router.
    async fn keep_busy_for(&self, time: Duration) {
        let _executions = self.functions.executions.try_acquire_many(EXECUTIONS_OF_A_NEW_ACCOUNT - 1).expect("room");
        sleep(time).await;
    }

    fn throttled(&self) -> Vec<Instant> {
        self.functions.throttled.lock().expect("no panic").clone()
    }
}

#[tokio::test(start_paused = true)]
async fn three_calls_at_once_get_through_from_a_client_that_reconnects_for_each() {
    for route in ["ANY /mcp", "ANY /mcp/{path+}"] {
        assert_eq!(Account::new(route).await.three_calls_at_once().await, ["ok"; 3], "{route}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_limit_of_the_other_routes_would_refuse_those_calls() {
    let outcomes = Account::new("$default").await.three_calls_at_once().await;
    assert!(outcomes.iter().any(|outcome| outcome == TOO_MANY_REQUESTS), "{outcomes:?}");
}

#[tokio::test(start_paused = true)]
async fn a_flood_of_page_requests_does_not_shut_out_the_phone_agent() {
    let account = &Account::new("ANY /mcp").await;
    let visit = |n: u64| async move {
        sleep(Duration::from_millis(n)).await;
        account.admit(&account.pages, sleep(Duration::from_millis(30))).await
    };
    let (visits, outcomes) = futures::join!(join_all((0..500).map(visit)), account.three_calls_at_once());
    assert_eq!(outcomes, ["ok"; 3]);
    assert!(visits.contains(&Err(TOO_MANY_REQUESTS)));
}

#[tokio::test(start_paused = true)]
async fn a_throttled_tool_is_tried_again_until_an_execution_is_free() {
    let account = Account::new("ANY /mcp").await;
    let ((), outcome) = futures::join!(account.keep_busy_for(Duration::from_millis(650)), account.call());
    assert_eq!(outcome, "ok");
    let pauses: Vec<Duration> = account.throttled().windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(pauses.iter().any(|pause| *pause != pauses[0]), "{pauses:?}");
}

#[tokio::test(start_paused = true)]
async fn a_tool_that_stays_throttled_is_unavailable_after_a_second_at_most() {
    let account = Account::new("ANY /mcp").await;
    let ((), outcome) = futures::join!(account.keep_busy_for(Duration::from_secs(5)), account.call());
    assert_eq!(outcome, "unavailable");
    let tries = account.throttled();
    assert!(tries[tries.len() - 1] - tries[0] <= Duration::from_secs(1), "{tries:?}");
}

#[tokio::test(start_paused = true)]
async fn when_routers_hold_every_execution_most_of_their_calls_still_get_through() {
    let account = Account::new("ANY /mcp").await;
    let outcomes = join_all((0..EXECUTIONS_OF_A_NEW_ACCOUNT).map(|_| account.call())).await;
    let count = |wanted: &str| outcomes.iter().filter(|outcome| *outcome == wanted).count();
    assert!(count("ok") > count("unavailable"), "{outcomes:?}");
    assert_eq!(count("ok") + count("unavailable"), outcomes.len(), "{outcomes:?}");
}
