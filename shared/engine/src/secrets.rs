//! The secrets of outside services. They are kept apart from the tables, and `shared/secrets` has the places that keep them.
//!
//! An operation changes them through `context.secrets`, which keeps them in step with its commit.

use std::fmt;

use futures::future::BoxFuture;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_store::Fault;

/// The most that a standard parameter of Parameter Store holds. The limit is the same locally, so that a diary can move.
pub const MAX_SECRET_BYTES: usize = 4096;

/// Each kind has its own path, so that a function can be allowed to read one kind alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SecretKind {
    /// A webhook's signing secret, or Twilio's token or API secret. It is named by the endpoint's id.
    Endpoint,
    /// The address of a staff member's own calendar. It is named by the calendar's id.
    Calendar,
    Stripe,
}

/// The kind's part of a path. `template.yaml` grants access by these words.
impl fmt::Display for SecretKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Endpoint => "endpoint",
            Self::Calendar => "calendar",
            Self::Stripe => "stripe",
        })
    }
}

/// Where secrets are kept. A `name` is of ASCII letters, digits, `-` and `_`.
pub trait Secrets: Send + Sync {
    /// Stores a secret, in place of any that has the name.
    fn put<'a>(
        &'a self,
        kind: SecretKind,
        business: &'a BusinessId,
        name: &'a str,
        value: &'a str,
    ) -> BoxFuture<'a, Result<(), Fault>>;

    /// Gives `None` if there is no such secret. On AWS, the staff function may not call this.
    fn get<'a>(
        &'a self,
        kind: SecretKind,
        business: &'a BusinessId,
        name: &'a str,
    ) -> BoxFuture<'a, Result<Option<String>, Fault>>;

    /// Succeeds also if there is no such secret.
    fn delete<'a>(
        &'a self,
        kind: SecretKind,
        business: &'a BusinessId,
        name: &'a str,
    ) -> BoxFuture<'a, Result<(), Fault>>;
}
