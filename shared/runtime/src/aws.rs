//! The SDK's settings, from Lambda's environment alone.
//!
//! aws-config's own loader would link its sign-in clients into every function, and only the command has a use for them.

use aws_config::environment::EnvironmentVariableCredentialsProvider;
use aws_config::{AppName, Region, SdkConfig};
use aws_sdk_dynamodb::config::SharedCredentialsProvider;
use aws_sdk_dynamodb::config::retry::RetryConfig;
use aws_types::service_config::{LoadServiceConfig, ServiceConfigKey};
use slotkeeper_store::sdk_behaviour;

use crate::{Error, setting};

/// Looks up a service's own setting, such as `AWS_ENDPOINT_URL_DYNAMODB`, and then the general one, `AWS_ENDPOINT_URL`.
#[derive(Debug)]
struct Environment;

impl LoadServiceConfig for Environment {
    fn load_config(&self, key: ServiceConfigKey<'_>) -> Option<String> {
        setting(&format!("{}_{}", key.env(), key.service_id().to_uppercase())).or_else(|_| setting(key.env())).ok()
    }
}

pub fn config() -> Result<SdkConfig, Error> {
    let mut config = SdkConfig::builder()
        .behavior_version(sdk_behaviour())
        .region(Region::new(setting("AWS_REGION")?))
        .credentials_provider(SharedCredentialsProvider::new(EnvironmentVariableCredentialsProvider::new()))
        .retry_config(RetryConfig::standard())
        .service_config(Environment);
    config.set_app_name(setting("AWS_SDK_UA_APP_ID").ok().map(AppName::new).transpose()?);
    Ok(config.build())
}
