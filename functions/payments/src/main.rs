use slotkeeper_engine::World;
use slotkeeper_payments::Payments;
use slotkeeper_runtime::{Error, setting};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let (aws, engine) = slotkeeper_runtime::start().await?;
    let secrets = slotkeeper_secrets::at(&setting("SLOTKEEPER_SECRETS")?, &aws);
    let payments =
        Payments::new(engine, secrets, World::real(), slotkeeper_runtime::url_policy(), slotkeeper_runtime::site()?)?;
    lambda_http::run(payments.routes()).await
}
