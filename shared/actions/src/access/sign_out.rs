//! Ending a device or an assistant, and with a lost device whatever it added.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::Cursor;
use slotkeeper_engine::jobs::sign_out::{EndSignIn, SignOutResults};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, jobs};
use slotkeeper_rules::access::permission::Allowed;

/// An owner may end anyone's device or assistant, and others only their own.
#[derive(Deserialize, JsonSchema)]
pub struct SignOut {
    /// At the desk it may be left out, for the device that is asking.
    sign_in_id: Option<String>,
    /// The ids of devices and assistants that it added and that are to stay signed in.
    #[serde(default)]
    keep: Vec<String>,
    #[serde(default)]
    dry_run: bool,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct SignedOut {
    dry_run: bool,
    #[serde(flatten)]
    results: SignOutResults,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

impl Operation for SignOut {
    const NAME: &str = "sign_out";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = SignedOut;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<SignedOut, Failure> {
        let job = EndSignIn { sign_in_id: self.sign_in_id.as_deref(), keep: &self.keep, dry_run: self.dry_run };
        let round = jobs::round(context, job, self.cursor).await?;
        Ok(SignedOut { dry_run: self.dry_run, results: round.outcome, cursor: round.cursor })
    }
}
