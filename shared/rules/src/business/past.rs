//! Who worked when, by the business files that were in force at the time.

use crate::base::time::{Instant, Interval};
use crate::business::Business;

/// Today's business file, and the hours of some earlier ones.
#[derive(Clone, Copy)]
pub struct HoursOverTime<'a> {
    pub current: &'a Business,
    /// The earlier files, oldest first, each with the instant at which it was replaced.
    pub past: &'a [(Instant, Business)],
}

impl<'a> HoursOverTime<'a> {
    /// Each file that was in force during some of `span`, with the part of `span` that it covers.
    pub fn during(self, span: Interval) -> impl Iterator<Item = (&'a Business, Interval)> {
        let files = self.past.iter().map(|(until, business)| (business, *until));
        let mut start = Instant::MIN_UTC;
        files.chain([(self.current, Instant::MAX_UTC)]).filter_map(move |(business, end)| {
            let part = Interval { start: std::mem::replace(&mut start, end), end }.within(span);
            (part.start < part.end).then_some((business, part))
        })
    }
}
