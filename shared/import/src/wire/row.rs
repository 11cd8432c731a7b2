//! The rows that an import sends: a booking, or a client.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::limits::{MAX_NOTES, MAX_SEGMENTS};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::status::{PaymentStatus, Status};
use slotkeeper_rules::business::texts::Language;

/// The most rows that one call may be sent.
pub const MAX_ROWS: usize = 500;
/// One transaction never adds this many rows, so a call that adds rows has no use for more.
pub const MAX_ADDED: usize = 25;

/// A row, with the number of the file's line on which it starts.
pub type Numbered<T> = (u64, T);

/// One booking of another diary.
///
/// For a visit of several services, `service` joins them with `+`. So may `staff`, `price` and the minutes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Row {
    /// The other diary's id for the booking, or Slotkeeper's own if the row was exported.
    pub id: Option<Box<str>>,
    pub date: Box<str>,
    pub time: Box<str>,
    pub service: Box<str>,
    pub staff: Option<Box<str>>,
    /// Where it is. With none, it is where its staff member then works.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Box<str>>,
    pub customer_name: Box<str>,
    /// Another name that the row's booking may have already: the one without a middle name, which an earlier import did not read,
    /// or the one that an exported booking was given before its customer was renamed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier_name: Option<Box<str>>,
    pub customer_phone: Option<Box<str>>,
    pub status: Option<Status>,
    pub price: Option<Box<str>>,
    pub payment_status: Option<PaymentStatus>,
    /// What was really received, if that is not the price.
    pub amount_paid: Option<Box<str>>,
    pub notes: Option<Box<str>>,
    pub minutes: Option<Box<str>>,
    pub cleanup_minutes: Option<Box<str>>,
    /// A customer's rows that have the same label here are one standing appointment.
    pub series: Option<Box<str>>,
    /// This is false for a booking that an unverified caller made.
    pub phone_verified: Option<bool>,
    /// Tells apart rows for the same customer, service, staff and time, such as a cancellation and the booking that
    /// replaced it. The first such row has 0.
    pub occurrence: u32,
    /// How many of the file's lines have this customer's name and time, counting called-off lines apart from the others.
    /// If the diary already has that many such imported bookings, this row is a correction of one of them, and is not new.
    pub namesakes: Option<u32>,
    /// The names to keep, if `service` and `staff` are ids that the business does not have.
    pub service_label: Option<Box<str>>,
    pub staff_label: Option<Box<str>>,
    /// The number came from a client list. It is then no part of the row's identity, so importing the same file without
    /// the list finds the same booking.
    pub phone_is_listed: bool,
    /// The rows that this one was joined from, if the file has a line for each of its services. An earlier import may have
    /// made separate bookings of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub joined: Vec<Row>,
    pub earlier: Option<Box<EarlierReading>>,
}

/// How an earlier import may have read the same line. The booking that it made has an id derived from these values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EarlierReading {
    /// The line's id, if other lines now share it.
    pub id: Option<Box<str>>,
    pub time: Box<str>,
    pub customer_name: Box<str>,
    pub customer_phone: Option<Box<str>>,
    /// The staff member's name as it is written, if that is surname first. An earlier import took it for someone who had left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub staff: Option<Box<str>>,
}

/// One client of a client list.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClientRow {
    /// This is empty for a row that holds only a number's own bar and note.
    pub customer_name: String,
    /// Her main number. It is empty if she has none.
    pub customer_phone: String,
    pub note: Option<String>,
    pub barred: bool,
    pub email: Option<String>,
    pub language: Option<Language>,
    pub no_texts: bool,
    /// The numbers that may act for her. Only Slotkeeper's own export gives them.
    pub other_phones: Vec<String>,
    /// The numbers that are only for staff to search and ring.
    pub spare_phones: Vec<String>,
    pub other_names: Vec<String>,
    /// Her name without a suffix such as "Jr", which an earlier import did not read. That may as well be her father's name, so
    /// its record is taken for hers only if it was made from a list and has her note.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier_name: Option<String>,
    /// The note that is about everyone on her main number.
    pub shared_note: Option<String>,
    /// This is false if only an unverified caller has given her name.
    pub verified: Option<bool>,
    /// The id that she had, if Slotkeeper exported the row.
    pub customer_id: Option<String>,
    /// Whether she always or never pays a deposit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pays_deposits: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub packs: Vec<PackBalance>,
}

/// The credits that a client has left of a pack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PackBalance {
    /// The pack's id or name.
    pub pack: String,
    pub left: u32,
    /// The default is as for a pack that is sold today.
    pub until: Option<NaiveDate>,
}

impl Row {
    /// The booking's id, if Slotkeeper exported the row. Such a booking was allowed when it was made.
    pub(crate) fn exported_id(&self) -> Option<BookingId> {
        self.id.as_deref().and_then(BookingId::parse)
    }

    pub fn status(&self) -> Status {
        self.status.unwrap_or(Status::Confirmed)
    }

    /// The names that the row's booking may have, if it is in the diary.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&*self.customer_name).chain(self.earlier_name.as_deref())
    }

    /// The number that the line itself has, as opposed to one from a client list.
    pub(crate) fn written_phone(&self) -> Option<&str> {
        self.customer_phone.as_deref().filter(|_| !self.phone_is_listed)
    }

    /// The file's lines that this row stands for: those that it was joined from, or else itself.
    pub(crate) fn lines(&self) -> &[Self] {
        if self.joined.is_empty() { std::slice::from_ref(self) } else { &self.joined }
    }

    /// Whether other lines of the file have this row's id.
    pub(crate) fn shares_its_id(&self) -> bool {
        !self.joined.is_empty() || self.earlier.as_ref().is_some_and(|it| it.id.is_some())
    }

    /// Whether an earlier import could have joined this row's line with others. Only lines with another diary's id are joined.
    pub(crate) fn may_have_been_joined(&self) -> bool {
        self.exported_id().is_none() && (self.id.is_some() || self.shares_its_id())
    }

    /// Refuses a row that has an overlong text, or that is joined from too many rows.
    pub(crate) fn check_lengths(&self) -> Result<(), Refusal> {
        if self.joined.len() > MAX_SEGMENTS || self.joined.iter().any(|it| !it.joined.is_empty()) {
            return Err(BadInput::TooManyJoinedRows { max: MAX_SEGMENTS }.into());
        }
        // A text is normalised when it is stored, so an exported one can be three times as long as the one that was typed.
        let growth = if self.exported_id().is_some() { 3 } else { 1 };
        let texts = [
            ("customer's name", Some(&self.customer_name), 100 * growth),
            // A cancellation's reason can take an exported booking's notes a little past the usual limit.
            ("note", self.notes.as_ref(), (MAX_NOTES + 1001) * growth),
        ];
        let others = [
            ("customer's name", self.earlier_name.as_ref()),
            ("id", self.id.as_ref()),
            ("date", Some(&self.date)),
            ("time", Some(&self.time)),
            ("service", Some(&self.service)),
            ("service", self.service_label.as_ref()),
            ("staff", self.staff.as_ref()),
            ("place", self.place.as_ref()),
            ("staff", self.staff_label.as_ref()),
            ("phone number", self.customer_phone.as_ref()),
            ("price", self.price.as_ref()),
            ("amount paid", self.amount_paid.as_ref()),
            ("length", self.minutes.as_ref()),
            ("clean-up", self.cleanup_minutes.as_ref()),
            ("series", self.series.as_ref()),
        ];
        let mut texts = texts.into_iter().chain(others.map(|(column, text)| (column, text, 1000)));
        match texts.find(|(_, text, max)| text.is_some_and(|it| it.chars().nth(*max).is_some())) {
            Some((column, _, max)) => Err(BadInput::CellTooLong { column, max }.into()),
            None => Ok(()),
        }
    }
}
