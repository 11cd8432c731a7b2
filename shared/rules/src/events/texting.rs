//! How many texts may be sent in a day, and which go first.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::base::id::WaitlistId;

/// One in this many of a business's texts may be about what unverified callers did.
const UNVERIFIED_SHARE: u32 = 5;
/// One in this many texts is kept from reminders, for customers' own changes. Openings have as many again of their own.
const SMALL_SHARE: u32 = 10;
const MAX_OPENINGS_FOR_AN_ENTRY: usize = 2;
const CAPS_OF_A_NUMBER: Caps = Caps { all: 10, unverified: 3, openings: 4 };
/// The most texts that one staff member's number is sent in a day. [`UNVERIFIED_SHARE`] applies to these too.
const MAX_FOR_STAFF: u32 = 50;

/// Why a text is sent, with what matters most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    /// The business made a change. No cap holds it back.
    Business,
    /// The customer made a change, or staff cleared a flood.
    Own,
    Reminder,
    Opening,
}

/// What a text counts toward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charge {
    pub priority: Priority,
    /// Whether a stranger could have caused it.
    pub is_unverified: bool,
}

struct Caps {
    all: u32,
    unverified: u32,
    openings: u32,
}

/// A count of one day's texts, for a number or a business.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    date: NaiveDate,
    /// All but openings.
    all: u32,
    unverified: u32,
    openings: u32,
    unverified_openings: u32,
}

impl Tally {
    fn on(self, date: NaiveDate) -> Self {
        if self.date == date { self } else { Self { date, ..Self::default() } }
    }

    fn has_room(self, date: NaiveDate, charge: Charge, caps: &Caps) -> bool {
        let today = self.on(date);
        let is_within_share = !charge.is_unverified || today.unverified < caps.unverified;
        match charge.priority {
            Priority::Business => true,
            Priority::Own => is_within_share && today.all < caps.all,
            Priority::Reminder => is_within_share && today.all < caps.all - caps.all / SMALL_SHARE,
            Priority::Opening => {
                today.openings < caps.openings
                    && (!charge.is_unverified || today.unverified_openings < caps.openings / 2)
            }
        }
    }

    /// Counts one more text on `date`.
    pub fn with(self, date: NaiveDate, charge: Charge) -> Self {
        let mut tally = self.on(date);
        let unverified = u32::from(charge.is_unverified && charge.priority != Priority::Business);
        if charge.priority == Priority::Opening {
            tally.openings += 1;
            tally.unverified_openings += unverified;
        } else {
            tally.all += 1;
            tally.unverified += unverified;
        }
        tally
    }

    /// Whether a business that may send `per_day` texts has room for this one.
    pub fn business_has_room(self, date: NaiveDate, charge: Charge, per_day: u32) -> bool {
        let openings = (per_day / SMALL_SHARE).max(2);
        self.has_room(date, charge, &Caps { all: per_day, unverified: per_day / UNVERIFIED_SHARE, openings })
    }

    /// Counts one more text to a member of staff. Returns `None` if that number has had its share.
    pub fn for_staff(self, date: NaiveDate, is_unverified: bool) -> Option<Self> {
        let charge = Charge { priority: Priority::Own, is_unverified };
        self.business_has_room(date, charge, MAX_FOR_STAFF).then(|| self.with(date, charge))
    }
}

/// What has been sent to one customer's number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Texted {
    tally: Tally,
    /// The waitlist entry of each opening on the tally's date.
    openings: Vec<WaitlistId>,
    /// Whether a text has told the number how to stop them.
    pub knows_how_to_stop: bool,
    /// Whether Twilio has said that the number opted out.
    pub has_opted_out: bool,
}

impl Texted {
    /// Whether the number may be sent this text. For an opening, `entry` is its waitlist entry.
    pub fn has_room(&self, date: NaiveDate, charge: Charge, entry: Option<&WaitlistId>) -> bool {
        let for_entry = self.openings.iter().filter(|id| self.tally.date == date && Some(*id) == entry).count();
        for_entry < MAX_OPENINGS_FOR_AN_ENTRY && self.tally.has_room(date, charge, &CAPS_OF_A_NUMBER)
    }

    /// The business's own changes do not use up what the number may be sent.
    pub fn count(&mut self, date: NaiveDate, charge: Charge, entry: Option<&WaitlistId>) {
        if self.tally.date != date {
            self.openings.clear();
        }
        if charge.priority != Priority::Business {
            self.tally = self.tally.with(date, charge);
        }
        self.openings.extend(entry.cloned());
        self.knows_how_to_stop = true;
    }
}
