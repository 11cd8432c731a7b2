use slotkeeper_router::{Lambda, Router};
use slotkeeper_rules::access::site::Hosts;
use slotkeeper_runtime::{Error, setting};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let (aws, engine) = slotkeeper_runtime::start().await?;
    let tools = Lambda::new(&aws, setting("SLOTKEEPER_STACK")?);
    tools.warm_up().await;
    let router = Router::new(engine, tools, slotkeeper_runtime::url_policy());
    lambda_http::run(
        router.with_site(slotkeeper_runtime::site()?).with_desk(slotkeeper_runtime::desk()).routes(Hosts::Any),
    )
    .await
}
