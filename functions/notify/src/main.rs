//! Woken by the audit table's stream and by a schedule. Those two only hand out work. Each business gets an invocation of
//! its own, so that a slow receiver holds up neither the stream nor anyone else.

use aws_sdk_lambda::types::InvocationType;
use futures::future::try_join_all;
use lambda_runtime::{LambdaEvent, service_fn};
use serde::Deserialize;
use serde_json::{Value, json};
use slotkeeper_engine::World;
use slotkeeper_notify::{Mail, Notifier};
use slotkeeper_runtime::{Error, setting};
use slotkeeper_store::Timer;

/// If neither field is set, the schedule is calling.
#[derive(Deserialize)]
struct Wake {
    /// Set if the stream is calling.
    #[serde(rename = "Records")]
    records: Option<Vec<Value>>,
    /// Set if this function is calling itself, to run one business.
    due: Option<Timer>,
}

async fn wake(
    notifier: &Notifier,
    lambda: &aws_sdk_lambda::Client,
    LambdaEvent { payload, context }: LambdaEvent<Wake>,
) -> Result<(), Error> {
    let by = &context.request_id;
    let business =
        |record: &Value| record["dynamodb"]["Keys"]["pk"]["S"].as_str()?.split('#').next()?.to_owned().try_into().ok();
    let work = match payload {
        Wake { due: Some(due), .. } => {
            notifier.run_timer(&due, by).await;
            return Ok(());
        }
        Wake { records: Some(records), .. } => {
            notifier.runs_after_changes(records.iter().filter_map(business).collect(), by).await?
        }
        Wake { .. } => notifier.runs_due(by).await?,
    };
    let invoke =
        lambda.invoke().function_name(&context.env_config.function_name).invocation_type(InvocationType::Event);
    try_join_all(
        work.iter().map(|due| invoke.clone().payload(json!({"due": due}).to_string().into_bytes().into()).send()),
    )
    .await?;
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let (aws, engine) = slotkeeper_runtime::start().await?;
    let mail = Mail::Sns {
        client: aws_sdk_sns::Client::new(&aws),
        topics: setting("SLOTKEEPER_MAIL_TOPICS")?,
        stack: setting("SLOTKEEPER_STACK")?,
    };
    let secrets = slotkeeper_secrets::at(&setting("SLOTKEEPER_SECRETS")?, &aws);
    let notifier = &Notifier::new(
        engine,
        secrets,
        World::real(),
        slotkeeper_runtime::url_policy(),
        mail,
        slotkeeper_runtime::site()?,
    )?
    .with_desk(slotkeeper_runtime::desk());
    let lambda = &aws_sdk_lambda::Client::new(&aws);
    let log = |error: &Error| tracing::error!(%error, "news was not handed out");
    lambda_runtime::run(service_fn(|event| async move { wake(notifier, lambda, event).await.inspect_err(log) })).await
}
