use lambda_runtime::{LambdaEvent, service_fn};
use serde_json::Value;
use slotkeeper_runtime::{Error, setting};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let (aws, engine) = slotkeeper_runtime::start().await?;
    let secrets = slotkeeper_secrets::at(&setting("SLOTKEEPER_SECRETS")?, &aws);
    let answer = |_: LambdaEvent<Value>| async {
        slotkeeper_sync::run(&engine, &secrets, slotkeeper_runtime::url_policy()).await;
        Ok::<_, Error>(())
    };
    lambda_runtime::run(service_fn(answer)).await
}
