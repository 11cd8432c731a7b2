//! One row of an import, as it is sent.

use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::limits::{MAX_NOTES, MAX_SEGMENTS};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::status::{Payment, Status};

/// For a visit of several services, `service` joins them with `+`. So may `staff`, `price` and the minutes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Row {
    pub id: Option<Box<str>>,
    pub date: Box<str>,
    pub time: Box<str>,
    pub service: Box<str>,
    pub staff: Option<Box<str>>,
    pub customer_name: Box<str>,
    pub customer_phone: Option<Box<str>>,
    pub status: Option<Status>,
    pub price: Option<Box<str>>,
    pub payment_status: Option<Payment>,
    /// What was really received, if not the price.
    pub amount_paid: Option<Box<str>>,
    pub notes: Option<Box<str>>,
    pub minutes: Option<Box<str>>,
    pub cleanup_minutes: Option<Box<str>>,
    /// Rows with the same label are one standing appointment.
    pub series: Option<Box<str>>,
    /// False for a booking that an unverified caller made.
    pub phone_verified: Option<bool>,
    /// Tells apart rows for the same customer, service, staff and time, such as a cancellation and the booking that
    /// replaced it.
    pub occurrence: u32,
    /// How many of the file's rows have its name and time, and like it are or are not called off. If as many have been
    /// imported, it is one of those, corrected.
    pub namesakes: Option<u32>,
    /// The names to keep, if `service` and `staff` are ids that the business does not have.
    pub service_label: Option<Box<str>>,
    pub staff_label: Option<Box<str>>,
    /// The phone is from a client list, so the row is the same one without it.
    pub phone_is_listed: bool,
    /// The rows that this one was joined from, if the file has a line for each of its services. An earlier import may have
    /// made other bookings of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub joined: Vec<Row>,
    pub earlier: Option<Box<Earlier>>,
}

/// How an earlier import may have read the same line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Earlier {
    /// One that the row now shares with others.
    pub id: Option<Box<str>>,
    pub time: Box<str>,
    pub customer_name: Box<str>,
    pub customer_phone: Option<Box<str>>,
    /// As it is written, if that is surname first. It was then taken for someone who had left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub staff: Option<Box<str>>,
}

impl Row {
    /// The id that the row was exported with. Such a booking was allowed when it was made.
    pub fn own_id(&self) -> Option<BookingId> {
        self.id.as_deref().and_then(BookingId::parse)
    }

    pub fn status(&self) -> Status {
        self.status.unwrap_or(Status::Confirmed)
    }

    /// The file's lines that it stands for: those that it was joined from, or else itself.
    pub fn lines(&self) -> &[Self] {
        if self.joined.is_empty() { std::slice::from_ref(self) } else { &self.joined }
    }

    /// Whether other lines of the file have its id.
    pub fn shares_its_id(&self) -> bool {
        !self.joined.is_empty() || self.earlier.as_ref().is_some_and(|it| it.id.is_some())
    }

    pub fn check_lengths(&self) -> Result<(), Refusal> {
        if self.joined.len() > MAX_SEGMENTS || self.joined.iter().any(|it| !it.joined.is_empty()) {
            return Err(BadInput::TooManyJoinedRows { max: MAX_SEGMENTS }.into());
        }
        // Normalising what was stored can have made it three times as long.
        let growth = if self.own_id().is_some() { 3 } else { 1 };
        let texts = [
            ("customer's name", Some(&self.customer_name), 100 * growth),
            // A cancellation's reason can take an exported booking's notes a little past the usual limit.
            ("note", self.notes.as_ref(), (MAX_NOTES + 1001) * growth),
        ];
        let others = [
            ("id", self.id.as_ref()),
            ("date", Some(&self.date)),
            ("time", Some(&self.time)),
            ("service", Some(&self.service)),
            ("service", self.service_label.as_ref()),
            ("staff", self.staff.as_ref()),
            ("staff", self.staff_label.as_ref()),
            ("phone number", self.customer_phone.as_ref()),
            ("price", self.price.as_ref()),
            ("amount paid", self.amount_paid.as_ref()),
            ("length", self.minutes.as_ref()),
            ("clean-up", self.cleanup_minutes.as_ref()),
            ("series", self.series.as_ref()),
        ];
        let mut texts = texts.into_iter().chain(others.map(|(name, text)| (name, text, 1000)));
        match texts.find(|(_, text, most)| text.is_some_and(|it| it.chars().nth(*most).is_some())) {
            Some((name, _, most)) => Err(BadInput::CellTooLong { column: name, max: most }.into()),
            None => Ok(()),
        }
    }
}
