//! Ending a device or an assistant, and with a lost device whatever it added.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::Cursor;
use slotkeeper_engine::jobs::sign_out::{EndSignIn, SignOutResults};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, jobs, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_store::Access;

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};

/// End one device or assistant, and the devices and assistants that it added.
///
/// An owner may end anyone's, and others only their own.
#[derive(Deserialize, JsonSchema)]
pub struct SignOut {
    /// The id that `people` lists for it.
    ///
    /// At the desk it may be left out, for the device that is asking.
    sign_in_id: Option<String>,
    /// A device or assistant that it added, and that is to stay signed in. There may be several.
    #[serde(default)]
    keep: Vec<String>,
    /// List what would end, and end nothing.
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

impl StaffAction for SignOut {
    const COMMAND: CommandLine = CommandLine::Derived(
        HelpGroup::People,
        &[
            Usage::Positional(&["sign_in_id"]),
            Usage::Required("sign_in_id"),
            Usage::Flag { field: "keep", name: "keep", value: "ID" },
        ],
    );
    const EXAMPLE: &str = r#"{"sign_in_id": "SI-7QF3M2XA", "dry_run": true}"#;
}

impl Operation for SignOut {
    const NAME: &str = "sign_out";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::CHANGE_ACCOUNT;
    type Output = SignedOut;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<SignedOut, Failure> {
        let job = EndSignIn { sign_in_id: self.sign_in_id.as_deref(), keep: &self.keep, dry_run: self.dry_run };
        let round = jobs::round(context, job, self.cursor).await?;
        Ok(SignedOut { dry_run: self.dry_run, results: round.outcome, cursor: round.cursor })
    }
}
