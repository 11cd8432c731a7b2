use axum::http::request::Parts;
use lambda_http::RequestExt;
use lambda_http::request::RequestContext;
use slotkeeper_actions::StaffFunction;
use slotkeeper_desk::Desk;
use slotkeeper_rules::access::site::Hosts;
use slotkeeper_runtime::{Error, setting, url_policy};
use slotkeeper_vault::Vault;

fn source_ip(request: &Parts) -> Option<&str> {
    match request.request_context_ref()? {
        RequestContext::ApiGatewayV2(context) => context.http.source_ip.as_deref(),
        _ => None,
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let (aws, engine) = slotkeeper_runtime::start().await?;
    let staff = StaffFunction::new(engine, Vault::at(&setting("SLOTKEEPER_CHECKPOINTS")?, &aws), url_policy());
    let desk = Desk::new(staff, Hosts::Any, url_policy(), source_ip).linking_to(slotkeeper_runtime::site()?);
    lambda_http::run(slotkeeper_desk::routes(desk)).await
}
