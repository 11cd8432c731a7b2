use slotkeeper_runtime::Error;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let (_, engine) = slotkeeper_runtime::start().await?;
    lambda_http::run(slotkeeper_page::routes(engine)).await
}
