//! What every Lambda function sets up before its first call.

mod aws;

use aws_config::SdkConfig;
use lambda_runtime::{LambdaEvent, service_fn};
use slotkeeper_engine::{Call, Engine, World};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::country::load_numbering_plans;
use slotkeeper_store::{Store, Tables};
use slotkeeper_tools::Tool;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

pub use aws::config as sdk_config;
pub use lambda_runtime::Error;

/// Reads a setting that `template.yaml` gives the function. Fails, naming the variable, if it is not set.
pub fn setting(name: &str) -> Result<String, Error> {
    std::env::var(name).map_err(|_| format!("the environment variable {name} is not set").into())
}

/// Which addresses the function may call. Loopback is allowed only in a rehearsal on one machine: the template cannot
/// set that variable.
pub fn url_policy() -> UrlPolicy {
    if setting("SLOTKEEPER_LOOPBACK").is_ok() { UrlPolicy::PublicOrLoopback } else { UrlPolicy::Public }
}

/// The origin that new links name: the business's own domain, or else the HTTP API's address.
pub fn site() -> Result<String, Error> {
    setting("SLOTKEEPER_SITE")
}

/// The origin of the hosted desk, in a stack that has one.
pub fn desk() -> Option<String> {
    site().ok().filter(|_| setting("SLOTKEEPER_HAS_DESK").is_ok_and(|it| it == "true"))
}

/// Starts logging, connects to the tables and loads the numbering plans. Call it once, during Init.
pub async fn start() -> Result<(SdkConfig, Engine), Error> {
    // Libraries log requests, which hold names, phone numbers and keys. Only Slotkeeper's own lines get through.
    let own_lines = Targets::new().with_target("slotkeeper", Level::INFO);
    let json = tracing_subscriber::fmt::layer().json().flatten_event(true).with_span_list(false);
    tracing_subscriber::registry().with(json).with(own_lines).init();

    let tables = Tables {
        diary: setting("SLOTKEEPER_DIARY_TABLE")?,
        audit: setting("SLOTKEEPER_AUDIT_TABLE")?,
        scratch: setting("SLOTKEEPER_SCRATCH_TABLE")?,
    };
    let aws = aws::config()?;
    let store = Store::new((&aws).into(), tables);
    // The first TLS handshake is mostly waiting, so the numbering plans load meanwhile. Both end before Init does,
    // because Lambda freezes every thread between calls.
    let numbering_plans = tokio::task::spawn_blocking(load_numbering_plans);
    store.warm_up().await;
    numbering_plans.await?;
    Ok((aws, Engine { store, world: World::real() }))
}

/// Runs the Lambda function of one tool.
#[tokio::main(flavor = "current_thread")]
pub async fn serve(tool: &Tool) -> Result<(), Error> {
    let (_, engine) = &start().await?;
    let answer =
        |event: LambdaEvent<Call>| async move { Ok::<_, Error>(engine.run(&tool.handler, &event.payload).await) };
    lambda_runtime::run(service_fn(answer)).await
}
