//! Size limits that more than one rule depends on, or that the desk's forms are told.

/// The longest that a service, or a whole visit, may last.
pub const MAX_MINUTES: u32 = 24 * 60;
pub const MAX_CLEANUP_MINUTES: u32 = 4 * 60;
pub const MAX_TRAVEL_MINUTES: u32 = 4 * 60;
/// The most services that one visit may have.
pub const MAX_SEGMENTS: usize = 8;
/// The most services and resources that one visit may have together. Each may be held on two UTC days, both before and after
/// a move, which takes 72 of a transaction's 100 actions.
pub const MAX_USES: usize = 18;
/// [`MAX_USES`] for a visit in which one service takes over 24 hours with its clean-up. That service's staff member and its
/// four resources may be held on a third day, so a move takes up to 74 actions.
pub const MAX_USES_OVER_A_DAY: usize = 16;
/// The most active bookings under one phone number. They are listed in one DynamoDB item, so this limit binds staff
/// too.
pub const MAX_ACTIVE_BOOKINGS: usize = 1000;
/// The most unverified bookings that a phone's list records, so that strangers cannot fill the list.
pub const MAX_UNVERIFIED_NOTED: usize = 100;
/// The longest that a booking's notes may be, in characters.
pub const MAX_NOTES: usize = 10_000;
/// How many words of a customer's names can be searched for. Each is an item to write when the customer is added or
/// erased.
pub const MAX_WORDS: usize = 12;
/// The most numbers, and the most names, that a customer may have besides her main ones. Each is up to two items to write, and a
/// merge writes those of two customers in one transaction.
pub const MAX_FURTHER_PHONES: usize = 6;
pub const MAX_OTHER_NAMES: usize = 5;
/// The most waitlist entries that one verified phone number may have.
pub const MAX_WAITLIST_ENTRIES: usize = 5;
/// The most webhooks and mail addresses that one business may have in use at a time.
pub const MAX_ENDPOINTS: usize = 20;
/// The most bookings and blocks that one staff member or room may have on one UTC day. They share one DynamoDB item.
pub const MAX_HOLDS: usize = 2000;

// The longest that each text may be, in characters.

/// The name of a customer, a person who signs in, the business, or anything in its file.
pub const MAX_NAME: usize = 100;
/// An id in the business file.
pub const MAX_ID: usize = 40;
pub const MAX_ADDRESS: usize = 200;
pub const MAX_BUSINESS_PHONE: usize = 100;
/// What agents tell callers about the business.
pub const MAX_ABOUT: usize = 2000;
/// The description of a service or a staff member.
pub const MAX_DESCRIPTION: usize = 500;
/// A search for a customer.
pub const MAX_QUERY: usize = 100;
/// Staff's note on a customer.
pub const MAX_CUSTOMER_NOTE: usize = 10_000;
pub const MAX_BLOCK_REASON: usize = 200;
/// What staff add to the text that tells a customer of a change.
pub const MAX_ADDED_MESSAGE: usize = 300;
/// How a payment was made, such as "pix".
pub const MAX_METHOD: usize = 30;
/// What customers are told about paying a deposit, where no card provider is connected.
pub const MAX_HOW_TO_PAY: usize = 300;
