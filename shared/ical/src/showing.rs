//! Whether an event takes the time of the person whose calendar it is in.

use calcard::icalendar::{
    ICalendarComponent, ICalendarEntry, ICalendarFrequency, ICalendarParameterName, ICalendarParameterValue,
    ICalendarParticipationStatus, ICalendarProperty, ICalendarStatus, ICalendarTransparency,
};
use slotkeeper_rules::base::name::words;
use url::Url;

use crate::rule;

/// Words for "birthday", in lower case and without accents, as titles are compared.
const BIRTHDAY_WORDS: [&str; 10] = [
    "birthday",
    "bday",
    "aniversario",
    "niver",
    "cumpleanos",
    "cumple",
    "anniversaire",
    "geburtstag",
    "compleanno",
    "verjaardag",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Showing {
    Busy,
    /// The calendar marks the event as free, which is also the default for a holiday.
    Free,
    /// The event is cancelled, or the calendar's owner has declined it.
    Absent,
}

/// The addresses that the calendar's owner may have among an event's guests.
pub struct OwnerAddresses(Vec<String>);

impl OwnerAddresses {
    /// Finds the owner's addresses. Google puts hers in the calendar's name, unless she has renamed it, and always in
    /// the path of its URL.
    pub fn of(calendar_name: &str, url: &Url) -> Self {
        let in_path = url.path().split('/').map(|part| part.replace("%40", "@"));
        Self(in_path.chain([calendar_name.to_owned()]).filter(|it| it.contains('@')).collect())
    }

    fn has_declined(&self, guest: &ICalendarEntry) -> bool {
        let declined = ICalendarParameterValue::Partstat(ICalendarParticipationStatus::Declined);
        let address = guest.calendar_address().unwrap_or_default();
        guest.parameter(&ICalendarParameterName::Partstat) == Some(&declined)
            && self.0.iter().any(|own| own.eq_ignore_ascii_case(address))
    }
}

impl Showing {
    pub fn of(event: &ICalendarComponent, owner: &OwnerAddresses) -> Self {
        let is_declined = event.properties(&ICalendarProperty::Attendee).any(|guest| owner.has_declined(guest));
        if is_declined || event.status() == Some(&ICalendarStatus::Cancelled) {
            Self::Absent
        } else if event.transparency() == Some(&ICalendarTransparency::Transparent) {
            Self::Free
        } else {
            Self::Busy
        }
    }
}

/// Whether an event of one whole day is a birthday or the like. It must repeat yearly. If it is expressly marked as busy it
/// may be a yearly day off, so then its title must say "birthday" too.
pub fn is_birthday(event: &ICalendarComponent) -> bool {
    let title = event.property(&ICalendarProperty::Summary).and_then(|entry| entry.values.first()?.as_text());
    let says_so = || words(title.unwrap_or_default()).iter().any(|word| BIRTHDAY_WORDS.contains(&word.as_str()));
    rule::of(event).any(|rule| rule.freq == ICalendarFrequency::Yearly)
        && (event.transparency() != Some(&ICalendarTransparency::Opaque) || says_so())
}
