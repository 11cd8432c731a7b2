//! Who is waiting for a time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::{Cursor, PAGE_SIZE};
use slotkeeper_engine::customer::waitlist;
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction};

/// List who is waiting for a time.
#[derive(Deserialize, JsonSchema)]
pub struct ListWaitlist {
    /// Only this day's entries. The default is all from today on.
    date: Option<String>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct WaitlistEntries {
    /// By date, and then in the order in which they joined.
    waitlist: Vec<WaitlistView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
struct WaitlistView {
    #[serde(flatten)]
    wish: view::WaitlistEntry,
    customer: Personal,
    phone: Personal<Phone>,
    verified: bool,
    joined_at: String,
}

impl StaffAction for ListWaitlist {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Diary, &[]);
}

impl Operation for ListWaitlist {
    const NAME: &str = "waitlist";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access = Access::NONE.lists(&[Shelf::WaitlistByDate]);
    type Output = WaitlistEntries;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<WaitlistEntries, Failure> {
        let date = self.date.as_deref().map(parse::diary_date).transpose()?;
        let from: usize = self.cursor.map_or(Ok(0), |cursor| cursor.read(Self::NAME))?;
        let entries = waitlist::all_entries(context, date).await?;
        let next = from.saturating_add(PAGE_SIZE);
        let cursor = (next < entries.len()).then(|| Cursor::new(Self::NAME, &next)).transpose()?;
        let view = |entry: WaitlistEntry| WaitlistView {
            wish: view::WaitlistEntry::of(&entry),
            verified: entry.verification == Verification::Verified,
            joined_at: view::stamp(entry.joined_at, &context.business.zone),
            customer: Personal::once(entry.name),
            phone: Personal::once(entry.phone),
        };
        Ok(WaitlistEntries { waitlist: entries.into_iter().skip(from).take(PAGE_SIZE).map(view).collect(), cursor })
    }
}
