//! Bringing a diary that an earlier version stored up to date.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;

use crate::cursor::Cursor;

#[derive(Deserialize, JsonSchema)]
pub struct Upgrade {
    /// The diary itself knows where to go on from. This only tells one round from another.
    #[serde(rename = "cursor")]
    _cursor: Option<Cursor<u64>>,
}

#[derive(Serialize)]
pub struct Upgraded {
    /// How many have been gone through, by this run and any before it.
    bookings: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<u64>>,
}

impl Operation for Upgrade {
    const NAME: &str = "upgrade";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const NEEDS_FILE: bool = false;
    type Output = Upgraded;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Upgraded, Failure> {
        let progress = context.work.upgrade(context.config).await?;
        Ok(Upgraded { bookings: progress.bookings, cursor: (!progress.is_done).then_some(Cursor(progress.bookings)) })
    }
}
