//! Getting a call to its tool. Only a [`Tool`] can be named, so the staff function is out of reach.

use std::ops::RangeInclusive;
use std::time::Duration;

use aws_sdk_lambda::config::http::HttpResponse;
use aws_sdk_lambda::config::interceptors::InterceptorContext;
use aws_sdk_lambda::config::retry::{ClassifyRetry, RetryAction, RetryConfig};
use aws_sdk_lambda::config::timeout::TimeoutConfig;
use aws_sdk_lambda::error::ProvideErrorMetadata;
use aws_sdk_lambda::operation::invoke::InvokeOutput;
use aws_sdk_lambda::types::InvocationType;
use axum::http::StatusCode;
use futures::future::BoxFuture;
use slotkeeper_engine::{Call, Engine, Reply};
use slotkeeper_store::{Fault, WARM_UP_TIME};
use slotkeeper_tools::Tool;
use tokio::time::Instant;

/// How long a throttled Invoke is tried again. Waiting routers can hold every execution that the account has, and then no
/// tool starts until one of them gives up. So each router draws its own limit, and the first to give up makes room.
const PATIENCE_MILLIS: RangeInclusive<u64> = 750..=1000;
const PAUSE_MILLIS: RangeInclusive<u64> = 10..=80;

pub trait Invoke: Send + Sync {
    fn invoke<'a>(&'a self, tool: &'static Tool, call: &'a Call) -> BoxFuture<'a, Result<Reply, Fault>>;
}

pub struct InProcess(pub Engine);

impl Invoke for InProcess {
    fn invoke<'a>(&'a self, tool: &'static Tool, call: &'a Call) -> BoxFuture<'a, Result<Reply, Fault>> {
        Box::pin(async move { Ok(self.0.run(&tool.handler, call).await) })
    }
}

/// As `template.yaml` names a tool's function.
pub fn function_name(stack: &str, tool: &Tool) -> String {
    format!("{stack}-{}", tool.handler.name.replace('_', "-"))
}

pub struct Lambda {
    client: aws_sdk_lambda::Client,
    stack: String,
}

fn is_throttled(response: &HttpResponse) -> bool {
    response.status().as_u16() == StatusCode::TOO_MANY_REQUESTS.as_u16()
}

/// Keeps the SDK from retrying a throttled request, because its retries have no limit in time.
#[derive(Debug)]
struct LeaveThrottling;

impl ClassifyRetry for LeaveThrottling {
    fn classify_retry(&self, context: &InterceptorContext) -> RetryAction {
        if context.response().is_some_and(is_throttled) {
            RetryAction::RetryForbidden
        } else {
            RetryAction::NoActionIndicated
        }
    }

    fn name(&self) -> &'static str {
        "LeaveThrottling"
    }
}

impl Lambda {
    pub fn new(aws: &aws_config::SdkConfig, stack: String) -> Self {
        // Repeating an Invoke is safe, as a call is applied once whatever happens. The timeout leaves the router time
        // to answer before the HTTP API gives up.
        let retry = RetryConfig::standard().with_max_attempts(4).with_initial_backoff(Duration::from_millis(100));
        let timeouts = TimeoutConfig::builder().operation_timeout(Duration::from_secs(25)).build();
        let config = aws_sdk_lambda::config::Builder::from(aws).retry_config(retry).timeout_config(timeouts);
        Self { client: aws_sdk_lambda::Client::from_conf(config.retry_classifier(LeaveThrottling).build()), stack }
    }

    /// Opens the connection with a dry run, which runs no tool, so that the first caller does not wait for it.
    pub async fn warm_up(&self) {
        let request = self.client.invoke().function_name(function_name(&self.stack, slotkeeper_tools::ALL[0]));
        let _ = tokio::time::timeout(WARM_UP_TIME, request.invocation_type(InvocationType::DryRun).send()).await;
    }

    async fn send(&self, tool: &Tool, payload: Vec<u8>) -> Result<InvokeOutput, Fault> {
        let request = self.client.invoke().function_name(function_name(&self.stack, tool)).payload(payload.into());
        let gives_up_at = Instant::now() + Duration::from_millis(fastrand::u64(PATIENCE_MILLIS));
        loop {
            let error = match request.clone().send().await {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            };
            let is_throttled = error.raw_response().is_some_and(is_throttled);
            let again_at = Instant::now() + Duration::from_millis(fastrand::u64(PAUSE_MILLIS));
            if !is_throttled || again_at > gives_up_at {
                return Err(Fault::permanent(error.code().map_or_else(|| error.to_string(), String::from)));
            }
            tokio::time::sleep_until(again_at).await;
        }
    }
}

impl Invoke for Lambda {
    fn invoke<'a>(&'a self, tool: &'static Tool, call: &'a Call) -> BoxFuture<'a, Result<Reply, Fault>> {
        Box::pin(async move {
            let answer = self.send(tool, serde_json::to_vec(call)?).await?;
            // A function that fails is still HTTP 200.
            if let Some(error) = answer.function_error {
                return Err(Fault::permanent(format!("the function failed ({error})")));
            }
            Ok(serde_json::from_slice(answer.payload.unwrap_or_default().as_ref())?)
        })
    }
}
