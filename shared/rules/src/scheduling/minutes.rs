//! A set of minutes, stored as bits, so that every start of a day can be tried in one operation.

use std::ops::{BitAnd, BitOr, Not, Range};

const WORDS: usize = 32;
/// The set must hold the longest stretch of hours, on a day when the clocks go back, and the longest clean-up after it.
const CAPACITY: i64 = WORDS as i64 * 64;

/// Bit `n` stands for the minute that begins `n` minutes after some origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Minutes([u64; WORDS]);

impl Minutes {
    pub const NONE: Self = Self([0; WORDS]);
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    /// The minutes in any of `ranges`. Those before 0 or past the capacity are left out.
    pub fn of(ranges: impl IntoIterator<Item = Range<i64>>) -> Self {
        let mut set = Self::NONE;
        for range in ranges {
            let mut from = range.start.clamp(0, CAPACITY) as usize;
            let to = range.end.clamp(0, CAPACITY) as usize;
            while from < to {
                let count = (to - from).min(64 - from % 64);
                set.0[from / 64] |= u64::MAX >> (64 - count) << (from % 64);
                from += count;
            }
        }
        set
    }

    pub fn has(&self, minute: i64) -> bool {
        (0..CAPACITY).contains(&minute) && self.0[minute as usize / 64] >> (minute % 64) & 1 == 1
    }

    /// Shifts the set `count` minutes earlier: `{10, 11}.earlier(10)` is `{0, 1}`.
    pub fn earlier(self, count: i64) -> Self {
        let words = count.min(CAPACITY) as usize / 64;
        let bits = count % 64;
        let mut padded = [0; WORDS + 1];
        padded[..WORDS - words].copy_from_slice(&self.0[words..]);
        Self(std::array::from_fn(|n| padded[n] >> bits | padded[n + 1] << 1 << (63 - bits)))
    }

    /// The minutes that begin a run of `count` minutes within the set: `{0, 1, 2}.lasting(2)` is `{0, 1}`.
    pub fn lasting(self, count: i64) -> Self {
        let mut starts = if count == 0 { Self::ALL } else { self };
        let mut covered = 1;
        while covered < count {
            let step = covered.min(count - covered);
            starts = starts & starts.earlier(step);
            covered += step;
        }
        starts
    }
}

impl BitAnd for Minutes {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|n| self.0[n] & other.0[n]))
    }
}

impl BitOr for Minutes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|n| self.0[n] | other.0[n]))
    }
}

impl Not for Minutes {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn members(set: Minutes) -> Vec<i64> {
        (-1..=CAPACITY).filter(|minute| set.has(*minute)).collect()
    }

    fn run(range: Range<i64>) -> Minutes {
        Minutes::of([range])
    }

    #[test]
    fn a_range_includes_its_start_and_not_its_end() {
        assert_eq!(members(Minutes::of([3..5, 62..66])), [3, 4, 62, 63, 64, 65]);
    }

    #[test]
    fn minutes_outside_the_capacity_are_left_out() {
        assert_eq!(members(Minutes::of([-5..1, CAPACITY - 1..CAPACITY + 5])), [0, CAPACITY - 1]);
    }

    #[test]
    fn shifting_earlier_carries_across_words_and_drops_what_passes_zero() {
        let table: [(i64, &[i64]); 6] =
            [(0, &[127, 128]), (1, &[126, 127]), (64, &[63, 64]), (65, &[62, 63]), (128, &[0]), (5000, &[])];
        for (count, expected) in table {
            assert_eq!(members(run(127..129).earlier(count)), expected, "{count} earlier");
        }
    }

    #[test]
    fn a_run_can_start_only_where_all_of_it_fits() {
        let free = Minutes::of([0..3, 60..67]);
        let table: [(i64, &[i64]); 4] = [(3, &[0, 60, 61, 62, 63, 64]), (5, &[60, 61, 62]), (7, &[60]), (8, &[])];
        for (length, expected) in table {
            assert_eq!(members(free.lasting(length)), expected, "lasting {length}");
        }
    }

    #[test]
    fn a_run_of_no_length_can_start_anywhere() {
        assert_eq!(Minutes::NONE.lasting(0), Minutes::ALL);
    }
}
