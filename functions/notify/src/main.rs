//! Woken by the audit table's stream and by a schedule. Those only hand out work: each business gets an invocation of
//! its own, so that a slow receiver holds up neither the stream nor anyone else.

use std::collections::BTreeSet;

use aws_sdk_lambda::types::InvocationType;
use chrono::{DurationRound, TimeDelta};
use futures::future::try_join_all;
use lambda_runtime::{LambdaEvent, service_fn};
use serde::Deserialize;
use serde_json::{Value, json};
use slotkeeper_engine::World;
use slotkeeper_notify::{Mail, Notifier};
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_runtime::{Error, setting};
use slotkeeper_store::Due;

#[derive(Deserialize)]
struct Wake {
    /// From the stream.
    #[serde(rename = "Records")]
    records: Option<Vec<Value>>,
    /// From this function itself.
    due: Option<Due>,
}

async fn wake(
    notifier: &Notifier,
    lambda: &aws_sdk_lambda::Client,
    LambdaEvent { payload, context }: LambdaEvent<Wake>,
) -> Result<(), Error> {
    let (store, now) = (&notifier.engine.store, notifier.engine.world.now());
    if let Some(due) = payload.due {
        if let Some(next) =
            notifier.run(&due.business).await.inspect_err(|fault| tracing::error!(%fault, business = %due.business))?
        {
            let minute =
                next.max(notifier.engine.world.now()).duration_trunc(TimeDelta::minutes(1))? + TimeDelta::minutes(1);
            store.promise(&Due::new(due.business.clone(), minute, "")).await?;
        }
        return Ok(store.keep_promise(&due).await?);
    }

    let mut work = if payload.records.is_none() { store.due(now).await? } else { vec![] };
    let business =
        |record: &Value| record["dynamodb"]["Keys"]["pk"]["S"].as_str()?.split('#').next()?.to_owned().try_into().ok();
    for business in payload.records.iter().flatten().filter_map(business).collect::<BTreeSet<BusinessId>>() {
        if !store.of(&business).endpoints().await?.is_empty() {
            // If the invocation below is lost, the schedule finds this.
            let due = Due::new(business, now + TimeDelta::minutes(1), &context.request_id);
            store.promise(&due).await?;
            work.push(due);
        }
    }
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
    let notifier = &Notifier::new(engine, World::real(), slotkeeper_runtime::url_policy(), mail)?;
    let lambda = &aws_sdk_lambda::Client::new(&aws);
    lambda_runtime::run(service_fn(|event| wake(notifier, lambda, event))).await
}
