//! The shelves that the engine's common steps use. An operation builds its `ACCESS` from these.
//!
//! If a step comes to use another shelf, add it here: every operation that takes the step then has it, in `template.yaml` too.

use slotkeeper_store::Shelf::*;
use slotkeeper_store::{Access, Partition, Shelf, Verb};

/// Loading who is busy on some days.
pub const READ_DAYS: Access = Access::NONE.lists(&[Days, Away]).gets(&[WideBlocks]);
/// Loading a phone number's active bookings, and whether it is barred.
pub const READ_PHONE: Access = Access::NONE.gets(&[ActiveBookings, PhoneRecordsByPhone]);

/// Making a change conditional on the days in which its staff would travel between places.
pub const CHECK_TRAVEL: Access = READ_DAYS.gets(&[Days]);

/// What storing any booking reads and puts.
const PUT_BOOKING: Access = CHECK_TRAVEL.and(READ_PHONE).gets(&[Bookings, Histories]).puts(&[
    Bookings,
    Agenda,
    History,
    AwaitingStaff,
    Days,
    ActiveBookings,
    Histories,
    UnmetPrerequisites,
    MoneyDue,
]);
/// What storing the dates of a new series puts as well.
pub const START_A_SERIES: Access = Access::NONE.puts(&[Series, SeriesDates]);
/// The same for a series that may have dates already.
pub const PUT_IN_A_SERIES: Access = START_A_SERIES.gets(&[SeriesDates]);
/// Making a booking, perhaps for a new customer.
pub const ADD_BOOKING: Access = PUT_BOOKING.and(IDENTIFY).and(PUT_CUSTOMER);
/// Taking a booking through any later step. Its copies may be removed, but the booking itself never is.
pub const CHANGE_BOOKING: Access =
    PUT_BOOKING.and(PUT_IN_A_SERIES).deletes(&[Agenda, History, AwaitingStaff, Series, Days, ActiveBookings, MoneyDue]);
/// Cancelling or rejecting a booking, whose deposit may then pass to the next date of its series.
pub const CALL_OFF_BOOKING: Access = CHANGE_BOOKING.lists(&[Series]);
/// Finding a booking by its id, for a caller whose number may act for its customer.
pub const CLAIM_BOOKING: Access = Access::NONE.gets(&[Bookings, Customers]);
/// Finding which of some bookings cannot go ahead as they are.
pub const JUDGE_BOOKINGS: Access = READ_DAYS.lists(&[Conflicts, UnmetPrerequisites]).gets(&[Histories]);
/// Showing bookings to staff, with their customers' notes.
pub const SHOW_BOOKINGS: Access = Access::NONE.gets(&[Customers, PhoneRecordsByPhone]);
/// Showing a preview, and checking a confirmation against it.
pub const PREVIEW: Access = Access::NONE.gets(&[Previews]).puts(&[Previews]);
/// Counting an unverified call against the day's allowance, and alerting staff once that is reached.
pub const COUNT_ALLOWANCE: Access = Access::NONE.gets(&[AllowanceCounts, Alerts]).puts(&[AllowanceCounts, Alerts]);
/// Counting a change against its caller's daily limit.
pub const COUNT_CALLER: Access = Access::NONE.gets(&[CallerCounts]).puts(&[CallerCounts]);

/// Reading everyone on a number, with their histories.
pub const READ_NUMBER: Access = Access::NONE.lists(&[CustomersByPhone, Histories]).gets(&[Histories]);
/// Finding the customer whom a name and number lead to, and everyone else on that number.
pub const IDENTIFY: Access = READ_PHONE.and(READ_NUMBER).gets(&[Namesakes, Customers]);
const FOUND_THROUGH: &[Shelf] = &[CustomersByName, CustomersByPhone, CustomersToReview, Namesakes, SearchTerms];
/// Storing a customer's record. Verifying her name can change every key that she is found under.
pub const PUT_CUSTOMER: Access = Access::NONE
    .gets(&[Customers, Namesakes, SearchTerms])
    .puts(&[Customers])
    .puts(FOUND_THROUGH)
    .deletes(FOUND_THROUGH);
/// Changing a customer's note or packs. Her record's copies are written again, but nothing that she is found under changes.
pub const CHANGE_RECORD_IN_PLACE: Access =
    Access::NONE.gets(&[Customers, Histories]).puts(&[Customers, CustomersByName, CustomersByPhone, CustomersToReview]);
/// Adding or changing a customer, or her number's record.
pub const CHANGE_CUSTOMER: Access =
    IDENTIFY.and(PUT_CUSTOMER).puts(&[PhoneRecords, PhoneRecordsByPhone]).deletes(&[PhoneRecordsByPhone]);
/// Putting bookings under another customer or number.
pub const HAND_OVER_BOOKING: Access = CHANGE_BOOKING.and(CHANGE_CUSTOMER).deletes(&[Histories]);
/// Reading a customer's bookings, waitlist entries and messages.
pub const READ_BELONGINGS: Access =
    IDENTIFY.lists(&[History, WaitlistByPhone, MessagesByPhone]).gets(&[Bookings, Texted]);
/// Bringing those over after a merge, a new number or a new name.
pub const BRING_OVER: Access = HAND_OVER_BOOKING
    .and(READ_BELONGINGS)
    .and(CHANGE_WAITLIST)
    .puts(&[Messages, MessagesByPhone, Inbox])
    .deletes(&[MessagesByPhone, Texted]);
pub const SEARCH_CUSTOMERS: Access = Access::NONE
    .lists(&[SearchTerms, CustomersByName, Histories, PhoneRecordsByPhone])
    .gets(&[Customers, Histories, PhoneRecordsByPhone, Bookings]);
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
    .lists(&[CustomersToReview, SeriesDates, Series, MoneyDue])
    .gets(&[Bookings, Histories, CalendarStatus])
    .and(READ_UNTOLD);
/// Finding the changes that have not reached their customers.
pub const READ_UNTOLD: Access = Access::NONE.lists(&[OwedTexts]).gets(&[TextsStatus, Bookings]);
pub const READ_REPORT: Access = Access::NONE.lists(&[Agenda, Blocks, PastHours, PackSales]);
/// Listing log entries by time or by subject, with the names of the keys that made them.
pub const READ_LOG: Access = Access::NONE.with(Verb::List, Partition::LogIndexes).lists(&[Keys]);

pub const CHANGE_FILE: Access = Access::NONE.puts(&[Business, FileRevision]);
/// Inviting or removing someone at the desk, or adding or ending one of their sign-ins.
pub const CHANGE_ACCOUNT: Access = Access::NONE.lists(&[Accounts]).gets(&[Accounts, SignInUsage]).puts(&[Accounts]);
pub const CHANGE_ENDPOINT: Access =
    Access::NONE.lists(&[Endpoints]).puts(&[Endpoints, Messengers]).deletes(&[Messengers]);

/// Logging a call and leaving its receipt, as the loop does for every call.
pub const LOG_CALL: Access = Access::NONE.lists(&[Log]).puts(&[Log, Receipts]);
