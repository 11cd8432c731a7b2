//! What one DynamoDB transaction holds: 100 actions, and 4 MB of items.

use slotkeeper_rules::base::refusal::Refusal;

use crate::db::write::Writes;

/// The limit on actions, less two receipts and the check of the business file.
const MAX_ACTIONS: usize = 100 - 3;
/// The limit on bytes, less 600 KB for those three and for the keys and names of attributes.
const MAX_BYTES: usize = 3_400_000;
/// A log entry, with the plans that it may hold, is smaller than this.
const BYTES_FOR_AN_ENTRY: usize = 8 * 1024;

impl Writes {
    fn bytes(&self) -> usize {
        let items: usize = self.items.values().filter_map(|write| write.data.as_ref()).map(String::len).sum();
        items + self.entries.len() * BYTES_FOR_AN_ENTRY
    }

    /// Refuses writes that DynamoDB would refuse for their size.
    pub fn check_size(&self) -> Result<(), Refusal> {
        if self.bytes() <= MAX_BYTES { Ok(()) } else { Err(Refusal::ChangeTooLarge) }
    }

    /// Goes back to the writes `so_far` unless they fit in a transaction, with `reserved` actions to spare.
    ///
    /// A job's first change is kept whatever its bytes, so that one which is too large is refused, and not put off for ever.
    pub fn keep_if_room(&mut self, so_far: Writes, reserved: usize) -> bool {
        let has_actions = self.items.len() + self.entries.len() + reserved <= MAX_ACTIONS;
        let is_first = so_far.bytes() < BYTES_FOR_AN_ENTRY;
        let fits = has_actions && (is_first || self.check_size().is_ok());
        if !fits {
            *self = so_far;
        }
        fits
    }
}
