use lambda_http::{Request, service_fn};
use slotkeeper_runtime::Error;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let (_, engine) = &slotkeeper_runtime::start().await?;
    let answer = |request: Request| async move {
        Ok::<_, Error>(slotkeeper_calendar::answer(engine, request.uri().path()).await)
    };
    lambda_http::run(service_fn(answer)).await
}
