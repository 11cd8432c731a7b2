//! The shelves that the engine's common steps use. An operation builds its `ACCESS` from these.
//!
//! If a step comes to use another shelf, add it here: every operation that takes the step then has it, in `template.yaml` too.

use slotkeeper_store::Shelf::*;
use slotkeeper_store::{Access, Partition, Shelf, Verb};

/// Loading who is busy on some days.
pub const READ_DAYS: Access = Access::NONE.lists(&[Days, Away]).gets(&[WideBlocks]);
/// Loading a phone number's active bookings, and whether it is barred.
pub const READ_PHONE: Access = Access::NONE.gets(&[ActiveBookings, PhoneRecordsByPhone]);

/// What storing any booking reads and puts.
const PUT_BOOKING: Access = READ_DAYS.and(READ_PHONE).gets(&[Bookings, Customers]).puts(&[
    Bookings,
    Agenda,
    History,
    AwaitingStaff,
    Days,
    ActiveBookings,
    Customers,
    UnmetPrerequisites,
]);
/// Making a booking, perhaps for a new customer.
pub const ADD_BOOKING: Access = PUT_BOOKING.gets(&[SearchTerms]).puts(&[SearchTerms]);
/// Taking a booking through any later step. Its copies may be removed, but the booking itself never is.
pub const CHANGE_BOOKING: Access =
    PUT_BOOKING.puts(&[Series]).deletes(&[Agenda, History, AwaitingStaff, Series, Days, ActiveBookings]);
/// Showing a preview, and checking a confirmation against it.
pub const PREVIEW: Access = Access::NONE.gets(&[Previews]).puts(&[Previews]);
/// Counting an unverified call against the day's allowance, and alerting staff once that is reached.
pub const COUNT_ALLOWANCE: Access = Access::NONE.gets(&[AllowanceCounts, Alerts]).puts(&[AllowanceCounts, Alerts]);
/// Counting a change against its caller's daily limit.
pub const COUNT_CALLER: Access = Access::NONE.gets(&[CallerCounts]).puts(&[CallerCounts]);

const CUSTOMER: &[Shelf] = &[Customers, SearchTerms, PhoneRecordsByPhone];
/// Adding, changing or removing a customer, her note or her number's bar.
pub const CHANGE_CUSTOMER: Access = READ_PHONE.gets(CUSTOMER).puts(CUSTOMER).deletes(CUSTOMER).puts(&[PhoneRecords]);
pub const SEARCH_CUSTOMERS: Access =
    Access::NONE.lists(&[SearchTerms, Customers]).gets(&[Customers, PhoneRecordsByPhone, Bookings]);
const WAITLIST: &[Shelf] = &[WaitlistByPhone, WaitlistByDate];
pub const CHANGE_WAITLIST: Access = Access::NONE.lists(&[WaitlistByPhone]).puts(WAITLIST).deletes(WAITLIST);
pub const DISMISS_MESSAGE: Access = Access::NONE.gets(&[Messages]).puts(&[Messages, MessagesByPhone]).deletes(&[Inbox]);

/// Making or lifting a block, and listing the bookings that it conflicts with.
pub const CHANGE_BLOCK: Access = READ_DAYS
    .lists(&[Conflicts])
    .gets(&[Blocks, Bookings])
    .puts(&[Blocks, Days, WideBlocks, Conflicts])
    .deletes(&[Days]);
/// Storing what was read from someone's own calendar, and listing the bookings that it conflicts with.
pub const CHANGE_CALENDAR: Access = Access::NONE
    .lists(&[Agenda, Conflicts])
    .gets(&[Calendars, Holidays])
    .puts(&[Calendars, Away, Holidays, Conflicts, CalendarStatus])
    .deletes(&[Away]);
/// Gathering everything that waits for staff.
pub const READ_PENDING: Access = READ_DAYS
    .lists(&[AwaitingStaff, Conflicts, UnmetPrerequisites, Inbox, Alerts, Holidays, CalendarStatus])
    .gets(&[Bookings, Customers, CalendarStatus, OutboxProgress]);
pub const READ_REPORT: Access = Access::NONE.lists(&[Agenda, Blocks, PastHours]);
/// Listing log entries by time or by subject, with the names of the keys that made them.
pub const READ_LOG: Access = Access::NONE.with(Verb::List, Partition::LogIndexes).lists(&[Keys]);

pub const CHANGE_FILE: Access = Access::NONE.puts(&[Business, FileRevision]);
/// Inviting or removing someone at the desk, or adding or ending one of their sign-ins.
pub const CHANGE_ACCOUNT: Access = Access::NONE.lists(&[Accounts]).gets(&[Accounts, SignInUsage]).puts(&[Accounts]);
pub const CHANGE_ENDPOINT: Access = Access::NONE.lists(&[Endpoints]).puts(&[Endpoints]);

/// Logging a call and leaving its receipt, as the loop does for every call.
pub const LOG_CALL: Access = Access::NONE.lists(&[Log]).puts(&[Log, Receipts]);
