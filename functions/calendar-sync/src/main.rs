use lambda_runtime::{LambdaEvent, service_fn};
use serde_json::Value;
use slotkeeper_runtime::Error;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let (_, engine) = &slotkeeper_runtime::start().await?;
    let answer = |_: LambdaEvent<Value>| async {
        slotkeeper_sync::run(engine, slotkeeper_runtime::url_policy()).await;
        Ok::<_, Error>(())
    };
    lambda_runtime::run(service_fn(answer)).await
}
