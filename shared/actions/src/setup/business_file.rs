//! Applying and reading the business file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::setup::business_file::{self, NewFile};
use slotkeeper_engine::view::Warning;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::config::{SettingChange, changes};
use slotkeeper_store::{Access, Partition, Shelf, Verb};

use crate::description::{CommandLine, HelpGroup, StaffAction};
use crate::view::Conflicts;

/// Set the services, staff, hours and rules from a business file.
#[derive(Deserialize, JsonSchema)]
pub struct Apply {
    pub config: Value,
    #[serde(default)]
    pub create: bool,
    /// The `revision` that `config` gave. With it, this is an edit of the file in force, like those made at the desk.
    if_revision: Option<u64>,
    /// Gives up such edits, where the file does not have them.
    #[serde(default)]
    overwrite: bool,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Applied {
    business: BusinessId,
    #[serde(flatten)]
    conflicts: Conflicts,
    /// Settings that have no effect. The file is applied all the same.
    warnings: Vec<Warning>,
    /// What an edit would change, for a dry run with `if_revision`. It could be more than a receipt holds, so a repeated
    /// reply leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<Personal<Vec<SettingChange>>>,
}

impl StaffAction for Apply {
    const COMMAND: CommandLine = CommandLine::Custom(HelpGroup::Setup);
    const EXAMPLE: &str = r#"{
        "config": {
            "id": "aurora",
            "name": "Studio Aurora",
            "time_zone": "America/Sao_Paulo",
            "country": "BR",
            "currency": "BRL",
            "rules": {"free_change_hours": 168},
            "hours": {
                "tue": ["09:00-18:00"],
                "wed": ["09:00-18:00"],
                "thu": ["09:00-18:00"],
                "fri": ["09:00-18:00"],
                "sat": ["09:00-18:00"]
            },
            "services": [{"id": "haircut", "name": "Haircut", "minutes": 60, "price": 80}],
            "staff": [{"id": "ana", "name": "Ana Lima", "services": ["haircut"]}]
        }
    }"#;
}

impl Operation for Apply {
    const NAME: &str = "apply";
    // A booking that was made meanwhile would be missed by the check of the currency and by the list of conflicts.
    const WRITE_MODE: WriteMode = WriteMode::ChangesAlone;
    const ALLOWED: Allowed = Allowed::OWNER;
    const ACCESS: Access = shelves::CHANGE_FILE
        .and(shelves::READ_DAYS)
        .lists(&[Shelf::Agenda, Shelf::Blocks, Shelf::Bookings, Shelf::Conflicts, Shelf::UnmetPrerequisites])
        .gets(&[Shelf::Bookings, Shelf::Histories])
        .puts(&[Shelf::PastHours, Shelf::Conflicts, Shelf::UnmetPrerequisites])
        .with(Verb::Put, Partition::Businesses);
    const NEEDS_FILE: bool = false;
    type Output = Applied;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Applied, Failure> {
        let Self { config, if_revision, overwrite, dry_run, .. } = self;
        let is_a_review = dry_run && if_revision.is_some();
        let reviewed = is_a_review.then(|| config.clone());
        let applied = business_file::apply(context, NewFile { file: config, if_revision, overwrite, dry_run }).await?;
        let conflicts = Conflicts::of(&applied.conflicts, context);
        let changes = reviewed.map(|file| Personal::once(changes(&context.config.file, &file)));
        Ok(Applied { business: applied.business, conflicts, warnings: applied.warnings, changes })
    }
}

/// Print the business file in force.
#[derive(Deserialize, JsonSchema)]
pub struct Config {}

#[derive(Serialize, JsonSchema)]
pub struct File {
    config: Value,
    revision: u64,
}

impl StaffAction for Config {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Setup, &[]);
}

impl Operation for Config {
    const NAME: &str = "config";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::OWNER;
    const ACCESS: Access = Access::NONE;
    const NEEDS_FILE: bool = false;
    type Output = File;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<File, Failure> {
        Ok(File { config: context.config.file.clone(), revision: context.config.applied })
    }
}
