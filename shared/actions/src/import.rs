//! The actions that bring in rows from another diary. `slotkeeper_import` decides what becomes of each row.

use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_import::diary;
use slotkeeper_import::wire::result::Imported;
use slotkeeper_import::wire::row::{ClientRow, Row};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::booking::Booking;

#[derive(Deserialize, JsonSchema)]
pub struct Import {
    #[schemars(with = "serde_json::Value")]
    rows: Vec<Row>,
    #[serde(default)]
    dry_run: bool,
    /// In a dry run, the `supposed` of the previous reply. If rows are sent in time order, it shows overlaps between calls.
    #[serde(default)]
    #[schemars(with = "serde_json::Value")]
    supposed: Vec<Booking>,
}

impl Operation for Import {
    const NAME: &str = "import";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = Imported;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Imported, Failure> {
        diary::add_rows(context, &self.rows, self.dry_run, self.supposed).await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ImportClients {
    #[schemars(with = "serde_json::Value")]
    clients: Vec<ClientRow>,
    #[serde(default)]
    dry_run: bool,
}

impl Operation for ImportClients {
    const NAME: &str = "import_clients";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = Imported;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Imported, Failure> {
        diary::add_clients(context, &self.clients, self.dry_run).await
    }
}
