use lambda_runtime::{LambdaEvent, service_fn};
use serde_json::Value;
use slotkeeper_actions::{Invocation, StaffFunction};
use slotkeeper_runtime::{Error, setting};
use slotkeeper_vault::Vault;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let (aws, engine) = slotkeeper_runtime::start().await?;
    let staff = &StaffFunction::new(
        engine,
        Vault::at(&setting("SLOTKEEPER_CHECKPOINTS")?, &aws),
        slotkeeper_runtime::url_policy(),
    )
    .with_secrets(slotkeeper_secrets::at(&setting("SLOTKEEPER_SECRETS")?, &aws))
    .with_site(slotkeeper_runtime::site()?)
    .with_desk(slotkeeper_runtime::desk());
    let answer = |LambdaEvent { payload, context }: LambdaEvent<Value>| async move {
        let invocation = Invocation::through(&context.invoked_function_arn, context.request_id);
        Ok::<_, Error>(staff.answer(payload, &invocation).await)
    };
    lambda_runtime::run(service_fn(answer)).await
}
