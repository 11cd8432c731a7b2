//! The sizes that more than one rule is held to.

/// Of a service, and of a whole visit.
pub const MOST_MINUTES: u32 = 24 * 60;
pub const MOST_CLEANUP_MINUTES: u32 = 4 * 60;
/// The services in one visit.
pub const MOST_SEGMENTS: usize = 8;
/// Services and the resources that they need, together. Each may touch two UTC days, and five of them a third, both
/// before and after a move: 82 of a transaction's 100 actions.
pub const MOST_USES: usize = 18;
/// A phone's active bookings are one DynamoDB item, so even staff stop here.
pub const MOST_ACTIVE_BOOKINGS: usize = 1000;
/// That item keeps no more unverified ones than this, so that strangers cannot fill it.
pub const MOST_UNVERIFIED_NOTED: usize = 100;
/// A booking's notes, in characters.
pub const MOST_NOTES: usize = 10_000;
/// Of a name, the words that a search knows. Each is an item to write when a customer comes or goes.
pub const MOST_WORDS: usize = 12;
/// For one verified phone.
pub const MOST_WAITLIST_ENTRIES: usize = 5;
/// Webhooks and mail addresses in use at one time, for one business.
pub const MOST_ENDPOINTS: usize = 20;
/// The bookings and blocks of one person or resource on one UTC day, which are one DynamoDB item.
pub const MOST_HOLDS: usize = 2000;
