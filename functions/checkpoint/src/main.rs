use lambda_runtime::{LambdaEvent, service_fn};
use slotkeeper_checkpoint::Order;
use slotkeeper_runtime::{Error, setting};
use slotkeeper_vault::Vault;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let (aws, engine) = &slotkeeper_runtime::start().await?;
    let vault = &Vault::at(&setting("SLOTKEEPER_CHECKPOINTS")?, aws);
    // Failing is what raises the alarm.
    let answer = |event: LambdaEvent<Order>| slotkeeper_checkpoint::run(engine, vault, event.payload);
    lambda_runtime::run(service_fn(answer)).await
}
