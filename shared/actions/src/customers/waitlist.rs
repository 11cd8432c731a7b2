//! Who is waiting for a time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;

use crate::cursor::Cursor;

#[derive(Deserialize, JsonSchema)]
pub struct Waitlist {
    /// Only that day's. Otherwise from today on.
    date: Option<String>,
    cursor: Option<Cursor<usize>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    /// By date, and then in the order in which they joined.
    waitlist: Vec<EntryView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<usize>>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "WaitlistView")]
struct EntryView {
    #[serde(flatten)]
    wish: view::WaitlistEntry,
    customer: Personal,
    phone: Personal<Phone>,
    verified: bool,
    joined_at: String,
}

impl Operation for Waitlist {
    const NAME: &str = "waitlist";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    type Output = Listing;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Listing, Failure> {
        let ahead = Dates { first: context.today(), last: *parse::DIARY_DATES.end() };
        let dates = self.date.as_deref().map(parse::diary_date).transpose()?.map_or(ahead, Dates::single);
        let mut entries = context.store.waitlist(dates.within(ahead)).await?;
        entries.sort_by_key(|entry| entry.criteria.date);
        let from = self.cursor.map_or(0, |cursor| cursor.0);
        let cursor = Some(from.saturating_add(crate::action::PAGE)).filter(|next| *next < entries.len()).map(Cursor);
        let view = |entry: WaitlistEntry| EntryView {
            wish: view::WaitlistEntry::of(&entry),
            verified: entry.verification == Verification::Verified,
            joined_at: view::stamp(entry.joined_at, &context.business.zone),
            customer: Personal::once(entry.name),
            phone: Personal::once(entry.phone),
        };
        Ok(Listing { waitlist: entries.into_iter().skip(from).take(crate::action::PAGE).map(view).collect(), cursor })
    }
}
