//! A failure of the database, as opposed to a refusal by a rule.

use aws_sdk_dynamodb::error::{BuildError, DisplayErrorContext, ProvideErrorMetadata, SdkError};
use slotkeeper_rules::base::refusal::Refusal;

/// A fault goes only to the function's log. It quotes no stored data, which may be personal.
#[derive(Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Fault {
    pub detail: String,
    /// Whether trying again soon may work.
    pub transient: bool,
}

impl Fault {
    pub fn permanent(detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), transient: false }
    }

    pub fn transient(detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), transient: true }
    }

    /// What the caller is told.
    pub fn refusal(&self) -> Refusal {
        if self.detail.starts_with(DISK_FULL) { Refusal::DiskFull } else { Refusal::Unavailable }
    }
}

/// The code of an error that only the embedded database gives.
pub const DISK_FULL: &str = "DiskFull";

/// The codes of the errors that mean DynamoDB is busy, so that trying again may work.
const BUSY: [&str; 6] = [
    "ProvisionedThroughputExceededException",
    "RequestLimitExceeded",
    "ThrottlingException",
    "TransactionCanceledException",
    "TransactionConflictException",
    "TransactionInProgressException",
];

impl<E: ProvideErrorMetadata + std::error::Error + 'static> From<SdkError<E>> for Fault {
    fn from(error: SdkError<E>) -> Self {
        match &error {
            SdkError::ServiceError(service) => {
                let code = error.code().unwrap_or("unknown error");
                let transient = BUSY.contains(&code) || service.raw().status().is_server_error();
                Self { detail: format!("{code}: {}", error.message().unwrap_or_default()), transient }
            }
            SdkError::ResponseError(_) => Self::transient("an unreadable reply"),
            SdkError::ConstructionFailure(_) => Self::permanent(DisplayErrorContext(&error).to_string()),
            _ => Self::transient(DisplayErrorContext(&error).to_string()),
        }
    }
}

impl From<BuildError> for Fault {
    fn from(error: BuildError) -> Self {
        Self::permanent(error.to_string())
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::permanent(format!("malformed JSON ({:?} error at column {})", error.classify(), error.column()))
    }
}

impl From<serde_dynamo::Error> for Fault {
    fn from(_: serde_dynamo::Error) -> Self {
        Self::permanent("an item has a missing or mistyped attribute")
    }
}
