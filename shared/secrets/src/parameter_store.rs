//! Secrets in Systems Manager's Parameter Store, each a `SecureString` under the account's `aws/ssm` key.

use std::time::Duration;

use aws_config::SdkConfig;
use aws_sdk_ssm::config::timeout::TimeoutConfig;
use aws_sdk_ssm::error::{ProvideErrorMetadata, SdkError};
use aws_sdk_ssm::types::{ParameterTier, ParameterType};
use futures::future::BoxFuture;
use slotkeeper_engine::{SecretKind, Secrets};
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_store::Fault;

use crate::path;

/// How long each of the SDK's three attempts may take.
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(3);

pub struct ParameterStore {
    client: aws_sdk_ssm::Client,
    prefix: String,
}

impl ParameterStore {
    /// `prefix` is a path such as `/slotkeeper/salon`.
    pub fn new(aws: &SdkConfig, prefix: &str) -> Self {
        let timeouts = TimeoutConfig::builder().operation_attempt_timeout(ATTEMPT_TIMEOUT).build();
        let config = aws_sdk_ssm::config::Builder::from(aws).timeout_config(timeouts).build();
        Self { client: aws_sdk_ssm::Client::from_conf(config), prefix: prefix.into() }
    }

    fn parameter(&self, kind: SecretKind, business: &BusinessId, name: &str) -> Result<String, Fault> {
        Ok(format!("{}/{}", self.prefix, path::of(kind, business, name)?))
    }
}

fn fault<E: ProvideErrorMetadata + std::error::Error + 'static>(error: SdkError<E>) -> Fault {
    // Another call is writing the same parameter.
    let is_contended = error.code() == Some("TooManyUpdates");
    let Fault { detail, transient } = error.into();
    Fault { detail: format!("Parameter Store: {detail}"), transient: transient || is_contended }
}

impl Secrets for ParameterStore {
    fn put<'a>(
        &'a self,
        kind: SecretKind,
        business: &'a BusinessId,
        name: &'a str,
        value: &'a str,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let put = self.client.put_parameter().name(self.parameter(kind, business, name)?).value(value);
            // The tier is named, because an account can make the paid one its default.
            let put = put.r#type(ParameterType::SecureString).tier(ParameterTier::Standard).overwrite(true);
            put.send().await.map(drop).map_err(fault)
        })
    }

    fn get<'a>(
        &'a self,
        kind: SecretKind,
        business: &'a BusinessId,
        name: &'a str,
    ) -> BoxFuture<'a, Result<Option<String>, Fault>> {
        Box::pin(async move {
            let get = self.client.get_parameter().name(self.parameter(kind, business, name)?).with_decryption(true);
            match get.send().await {
                Err(error) if error.as_service_error().is_some_and(|it| it.is_parameter_not_found()) => Ok(None),
                reply => Ok(reply.map_err(fault)?.parameter.and_then(|parameter| parameter.value)),
            }
        })
    }

    fn delete<'a>(
        &'a self,
        kind: SecretKind,
        business: &'a BusinessId,
        name: &'a str,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            match self.client.delete_parameter().name(self.parameter(kind, business, name)?).send().await {
                Err(error) if error.as_service_error().is_some_and(|it| it.is_parameter_not_found()) => Ok(()),
                reply => reply.map(drop).map_err(fault),
            }
        })
    }
}
