//! The benchmark's yardstick: a Lambda that makes one DynamoDB call, and nothing else.

use lambda_runtime::{Error, LambdaEvent, service_fn};
use serde_json::{Value, json};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let dynamodb = &aws_sdk_dynamodb::Client::new(&slotkeeper_runtime::sdk_config()?);
    let answer = |_: LambdaEvent<Value>| async move {
        dynamodb.list_tables().send().await?;
        Ok::<_, Error>(json!({"ok": true}))
    };
    lambda_runtime::run(service_fn(answer)).await
}
