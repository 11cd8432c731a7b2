//! The actions that bring in rows from another diary. `slotkeeper_import` decides what becomes of each row.

use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_import::diary;
use slotkeeper_import::wire::result::Imported;
use slotkeeper_import::wire::row::{ClientRow, Row};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::booking::Booking;
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction};

/// Add rows of bookings from another diary, or only check them.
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

impl StaffAction for Import {
    const COMMAND: CommandLine = CommandLine::Custom(HelpGroup::Setup);
    const EXAMPLE: &str = r#"{
        "dry_run": true,
        "rows": [
            {
                "date": "2026-03-03",
                "time": "09:00",
                "service": "haircut",
                "staff": "ana",
                "customer_name": "Carla Dias",
                "status": "completed",
                "payment_status": "captured"
            }
        ]
    }"#;
}

impl Operation for Import {
    const NAME: &str = "import";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::ADD_BOOKING
        .lists(&[Shelf::Agenda, Shelf::History, Shelf::ErasedRows])
        .and(shelves::PUT_IN_A_SERIES)
        .puts(&[Shelf::Conflicts])
        .deletes(&[Shelf::ActiveBookings]);
    type Output = Imported;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Imported, Failure> {
        diary::add_rows(context, &self.rows, self.dry_run, self.supposed).await
    }
}

/// Add the clients of another diary's client list, or only check them.
#[derive(Deserialize, JsonSchema)]
pub struct ImportClients {
    #[schemars(with = "serde_json::Value")]
    clients: Vec<ClientRow>,
    #[serde(default)]
    dry_run: bool,
}

impl StaffAction for ImportClients {
    const COMMAND: CommandLine = CommandLine::None;
    const EXAMPLE: &str = r#"{
        "dry_run": true,
        "clients": [
            {
                "customer_name": "Carla Dias",
                "customer_phone": "+5511955550100",
                "note": "Allergic to PPD"
            }
        ]
    }"#;
}

impl Operation for ImportClients {
    const NAME: &str = "import_clients";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::CHANGE_CUSTOMER;
    type Output = Imported;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Imported, Failure> {
        diary::add_clients(context, &self.clients, self.dry_run).await
    }
}
