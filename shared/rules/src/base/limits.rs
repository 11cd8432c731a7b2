//! The sizes that more than one rule is held to.

/// Of a service, and of a whole visit.
pub const MAX_MINUTES: u32 = 24 * 60;
pub const MAX_CLEANUP_MINUTES: u32 = 4 * 60;
/// The services in one visit.
pub const MAX_SEGMENTS: usize = 8;
/// Services and the resources that they need, together. Each may touch two UTC days, and five of them a third, both
/// before and after a move: 82 of a transaction's 100 actions.
pub const MAX_USES: usize = 18;
/// A phone's active bookings are one DynamoDB item, so even staff stop here.
pub const MAX_ACTIVE_BOOKINGS: usize = 1000;
/// That item keeps no more unverified ones than this, so that strangers cannot fill it.
pub const MAX_UNVERIFIED_NOTED: usize = 100;
/// A booking's notes, in characters.
pub const MAX_NOTES: usize = 10_000;
/// Of a name, the words that a search knows. Each is an item to write when a customer comes or goes.
pub const MAX_WORDS: usize = 12;
/// For one verified phone.
pub const MAX_WAITLIST_ENTRIES: usize = 5;
/// Webhooks and mail addresses in use at one time, for one business.
pub const MAX_ENDPOINTS: usize = 20;
/// The bookings and blocks of one person or resource on one UTC day, which are one DynamoDB item.
pub const MAX_HOLDS: usize = 2000;
