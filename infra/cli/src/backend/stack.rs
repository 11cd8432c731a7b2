//! Invokes the functions of a deployment, with the user's own AWS credentials.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use aws_sdk_lambda::config::timeout::TimeoutConfig;
use aws_sdk_lambda::error::ProvideErrorMetadata;
use serde_json::Value;
use slotkeeper_checkpoint::Order;
use slotkeeper_engine::Reply;

/// The longest that Lambda lets a function run.
const MAX_INVOCATION: Duration = Duration::from_secs(15 * 60);

#[derive(Clone)]
pub struct Stack {
    client: aws_sdk_lambda::Client,
    name: String,
    /// The staff function's alias, which confines it to one business.
    alias: Option<String>,
}

impl Stack {
    /// `stack` is `NAME` or `NAME:BUSINESS`.
    pub(super) async fn open(stack: &str) -> Result<Self> {
        let timeouts = TimeoutConfig::builder().operation_attempt_timeout(MAX_INVOCATION).build();
        let aws = aws_config::defaults(slotkeeper_store::sdk_behaviour()).timeout_config(timeouts).load().await;
        aws.region().context("no AWS region is set; set AWS_REGION or AWS_PROFILE")?;
        let (name, alias) = stack.split_once(':').map_or((stack, None), |(name, alias)| (name, Some(alias.into())));
        Ok(Self { client: aws_sdk_lambda::Client::new(&aws), name: name.into(), alias })
    }

    pub(super) async fn invoke(&self, payload: Value) -> Result<Reply> {
        self.invoke_function("staff", self.alias.clone(), &payload).await
    }

    pub(super) async fn checkpoint(&self, order: Order) -> Result<Reply> {
        self.invoke_function("checkpoint", None, &serde_json::to_value(order)?).await
    }

    async fn invoke_function(&self, function: &str, alias: Option<String>, payload: &Value) -> Result<Reply> {
        let function = format!("{}-{function}", self.name);
        let request = self.client.invoke().function_name(&function).set_qualifier(alias);
        let answer = request.payload(payload.to_string().into_bytes().into()).send().await;
        let answer = answer.map_err(|error| error.message().map(|it| anyhow!("{it}")).unwrap_or_else(|| error.into()));
        let answer = answer.with_context(|| format!("cannot invoke {function}"))?;
        let reply: Value = serde_json::from_slice(answer.payload.unwrap_or_default().as_ref())?;
        if answer.function_error.is_some() {
            bail!("{function} failed: {}", reply["errorMessage"].as_str().unwrap_or_default());
        }
        Ok(Reply(reply))
    }
}
