//! Getting a call to its tool. Only a [`Tool`] can be named, so the staff function is out of reach.

use std::time::Duration;

use aws_sdk_lambda::config::retry::RetryConfig;
use aws_sdk_lambda::config::timeout::TimeoutConfig;
use aws_sdk_lambda::error::ProvideErrorMetadata;
use aws_sdk_lambda::types::InvocationType;
use futures::future::BoxFuture;
use slotkeeper_engine::{Call, Engine, Reply};
use slotkeeper_store::{Fault, WARM_UP_TIME};
use slotkeeper_tools::Tool;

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

impl Lambda {
    pub fn new(aws: &aws_config::SdkConfig, stack: String) -> Self {
        // Repeating an Invoke is safe, as a call is applied once whatever happens. The timeout leaves the router time
        // to answer before the HTTP API gives up.
        let retry = RetryConfig::standard().with_max_attempts(4).with_initial_backoff(Duration::from_millis(100));
        let timeouts = TimeoutConfig::builder().operation_timeout(Duration::from_secs(25)).build();
        let config = aws_sdk_lambda::config::Builder::from(aws).retry_config(retry).timeout_config(timeouts);
        Self { client: aws_sdk_lambda::Client::from_conf(config.build()), stack }
    }

    /// Opens the connection with a dry run, which runs no tool, so that the first caller does not wait for it.
    pub async fn warm_up(&self) {
        let request = self.client.invoke().function_name(function_name(&self.stack, slotkeeper_tools::ALL[0]));
        let _ = tokio::time::timeout(WARM_UP_TIME, request.invocation_type(InvocationType::DryRun).send()).await;
    }
}

impl Invoke for Lambda {
    fn invoke<'a>(&'a self, tool: &'static Tool, call: &'a Call) -> BoxFuture<'a, Result<Reply, Fault>> {
        Box::pin(async move {
            let request = self.client.invoke().function_name(function_name(&self.stack, tool));
            let answer = request.payload(serde_json::to_vec(call)?.into()).send().await;
            let answer =
                answer.map_err(|error| Fault::lasting(error.code().map_or_else(|| error.to_string(), String::from)))?;
            // A function that fails is still HTTP 200.
            if let Some(error) = answer.function_error {
                return Err(Fault::lasting(format!("the function failed ({error})")));
            }
            Ok(serde_json::from_slice(answer.payload.unwrap_or_default().as_ref())?)
        })
    }
}
