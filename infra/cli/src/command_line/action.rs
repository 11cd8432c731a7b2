//! The commands that are a staff action with its fields as arguments.

use clap::Subcommand;
use clap::builder::BoolishValueParser;
use serde::{Serialize, Serializer};

#[derive(Subcommand, Serialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum ActionCommand {
    /// Print the business file in force
    Config,
    /// Count bookings, no-shows, time and revenue
    Report {
        /// First date
        from: String,
        /// Last date
        to: String,
        /// A row for each
        #[arg(long, value_parser = ["staff", "service", "month", "day"])]
        per: Option<String>,
        /// Only this person's work
        #[arg(long)]
        staff: Option<String>,
    },
    /// Show one booking
    Booking { booking_id: String },
    /// Show one customer's note and bookings
    Customer {
        customer_name: String,
        /// Left out for a walk-in
        #[arg(long = "phone", value_name = "PHONE")]
        customer_phone: Option<String>,
    },
    /// Make a link and a QR code that sign someone's phone in to the hosted desk. They work once, within 48 hours
    Invite {
        name: String,
        /// owner, front_desk or professional
        #[arg(long)]
        role: String,
        /// Whose diary, for the role professional
        #[arg(long)]
        staff: Option<String>,
    },
    /// List who may use the hosted desk, with their devices and assistants
    People,
    /// End one device or assistant, and the devices and assistants that it added
    #[command(alias = "sign_out")]
    SignOut {
        /// As `slotkeeper people` lists it
        sign_in_id: String,
        /// One that it added, to leave signed in. Repeat for more
        #[arg(long, value_name = "ID")]
        keep: Vec<String>,
        /// List what would end, and end nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// End someone's invitation, devices and assistants
    #[command(alias = "remove_person")]
    RemovePerson { person_id: String },
    /// Make a key for an agent. It is shown once
    #[command(alias = "create_key")]
    CreateKey {
        /// customer, front_desk, owner or professional
        #[arg(long)]
        role: String,
        /// Whose key it is, for the role professional
        #[arg(long)]
        staff: Option<String>,
        /// A label, to tell keys apart
        #[arg(long)]
        name: Option<String>,
        /// Book only for callers whose number the platform sends
        #[arg(long)]
        require_caller: bool,
        /// [default: 600]
        #[arg(long, value_name = "N")]
        calls_per_minute: Option<u32>,
        /// Bookings and waitlist entries a day, for all callers with no verified number [default: 10 for each staff
        /// member, and at least 20]
        #[arg(long, value_name = "N")]
        unverified_per_day: Option<u32>,
    },
    /// List keys
    Keys,
    /// Stop a key working
    #[command(alias = "revoke_key")]
    RevokeKey { key_id: String },
    /// List bookings of every status
    Bookings {
        /// First date [default: today, or with --phone the customer's first]
        #[arg(long, value_name = "DATE")]
        from: Option<String>,
        /// Last date
        #[arg(long, value_name = "DATE")]
        to: Option<String>,
        /// Only this customer's
        #[arg(long = "phone", value_name = "PHONE")]
        customer_phone: Option<String>,
    },
    /// List what waits for you: late changes, messages, possible holidays, and bookings that are unconfirmed, doubtful or in conflict
    Pending,
    /// Carry out a late change
    Approve { request_id: String },
    /// Turn down a late change, leaving the booking as it is
    Reject { request_id: String },
    /// Keep a booking that is doubtful or in conflict, or be done with a message or a possible holiday
    Dismiss {
        id: String,
        #[command(flatten)]
        #[serde(flatten)]
        seen: Seen,
    },
    /// Cancel the upcoming bookings, and remove the waitlist entries and messages, that unverified callers have made
    #[command(alias = "cancel_unverified")]
    CancelUnverified {
        /// Those made from then on: 2027-01-13, or "2027-01-13 14:00"
        #[arg(long, value_name = "WHEN")]
        since: String,
        /// Only through this key, or "public"
        #[arg(long = "key", value_name = "ID")]
        key_id: Option<String>,
        /// List them, and cancel nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// List free times, and suggest those that leave no awkward gap
    #[command(alias = "find_slots")]
    FindSlots {
        #[arg(required_unless_present = "booking_id")]
        service: Option<String>,
        /// Another service in the same visit. May be repeated
        #[arg(long = "and", value_name = "SERVICE")]
        extra_services: Vec<String>,
        /// [default: the first day with a free time]
        #[arg(long)]
        date: Option<String>,
        /// Search every day up to this one
        #[arg(long, value_name = "DATE")]
        until: Option<String>,
        /// Search only these days, such as thu,fri
        #[arg(long, value_delimiter = ',')]
        weekdays: Vec<String>,
        #[arg(long)]
        staff: Option<String>,
        /// Earliest start
        #[arg(long, value_name = "TIME")]
        after: Option<String>,
        /// Latest start
        #[arg(long, value_name = "TIME")]
        before: Option<String>,
        /// For a move of this booking
        #[arg(long = "booking", value_name = "ID")]
        booking_id: Option<String>,
    },
    /// Book at once, at any time that overlaps no other booking
    Book {
        service: String,
        date: String,
        time: String,
        #[arg(long = "name", value_name = "NAME")]
        customer_name: String,
        #[arg(long = "phone", value_name = "PHONE")]
        customer_phone: Option<String>,
        /// One person, or one for each service: "ana + cleo" [default: anyone at work and free]
        #[arg(long)]
        staff: Option<String>,
        #[arg(long)]
        notes: Option<String>,
        /// Another service in the same visit. May be repeated
        #[arg(long = "and", value_name = "SERVICE")]
        extra_services: Vec<String>,
        #[command(flatten)]
        #[serde(flatten)]
        strict: Strict,
        #[command(flatten)]
        repeat: Option<Repeat>,
    },
    /// Move a booking, or change its services
    Move {
        booking_id: String,
        /// [default: the same date]
        new_date: Option<String>,
        /// [default: the same time]
        new_time: Option<String>,
        /// In place of all its services
        #[arg(long)]
        service: Option<String>,
        /// What follows the first service. May be repeated
        #[arg(long = "and", value_name = "SERVICE")]
        extra_services: Vec<String>,
        /// One person, or one for each service: "ana + cleo" [default: the same people]
        #[arg(long)]
        staff: Option<String>,
        /// For the customer to read, in their text
        #[arg(long)]
        message: Option<String>,
        /// [default: the price that was agreed]
        #[arg(long)]
        price: Option<String>,
        #[command(flatten)]
        #[serde(flatten)]
        seen: Seen,
        #[command(flatten)]
        #[serde(flatten)]
        strict: Strict,
    },
    /// Cancel a booking
    Cancel {
        booking_id: String,
        #[arg(long)]
        reason: Option<String>,
        /// For the customer to read, in their text
        #[arg(long)]
        message: Option<String>,
        /// Also cancel the later bookings of its series
        #[arg(long)]
        rest_of_series: bool,
        #[command(flatten)]
        #[serde(flatten)]
        seen: Seen,
    },
    /// Set a booking's status, payment or price
    #[command(alias = "set_status")]
    SetStatus {
        booking_id: String,
        /// confirmed (which also undoes any other), rejected, cancelled, completed or no_show
        #[arg(required_unless_present_any = ["payment_status", "price", "paid"])]
        status: Option<String>,
        /// none, authorized, captured or refunded
        #[arg(long = "payment", value_name = "STATUS")]
        payment_status: Option<String>,
        /// What was really received, which revenue counts in place of the price. It marks the payment captured
        #[arg(long, value_name = "AMOUNT")]
        paid: Option<String>,
        /// What was really charged
        #[arg(long)]
        price: Option<String>,
        #[command(flatten)]
        #[serde(flatten)]
        seen: Seen,
        #[command(flatten)]
        #[serde(flatten)]
        strict: Strict,
    },
    /// Correct a booking's name, number, length or notes
    Edit {
        booking_id: String,
        #[arg(long = "name", value_name = "NAME")]
        customer_name: Option<String>,
        #[arg(long = "phone", value_name = "PHONE")]
        customer_phone: Option<String>,
        /// Take the number off
        #[arg(long)]
        no_phone: bool,
        /// Of the whole visit
        #[arg(long, value_name = "N")]
        minutes: Option<u32>,
        /// In place of those that it has. "" clears them
        #[arg(long)]
        notes: Option<String>,
        #[command(flatten)]
        #[serde(flatten)]
        seen: Seen,
        #[command(flatten)]
        #[serde(flatten)]
        strict: Strict,
    },
    /// Find customers by part of a name, a number or its last four digits, or a booking's id
    Customers {
        #[arg(required = true)]
        #[serde(serialize_with = "spaced")]
        query: Vec<String>,
    },
    /// Keep a note on a customer, or bar their number
    #[command(alias = "set_customer")]
    SetCustomer {
        #[arg(value_name = "PHONE")]
        customer_phone: String,
        /// Whom the note is on, if several share the number or they are new
        #[arg(long = "name", value_name = "NAME")]
        customer_name: Option<String>,
        /// For staff and the owner's assistant, in place of the last. "" clears it
        #[arg(long)]
        note: Option<String>,
        /// Send the number's callers to staff. `--barred no` lifts it
        #[arg(long, value_name = "yes|no", num_args = 0..=1, default_missing_value = "yes", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
        barred: Option<bool>,
        /// Whether they may be texted
        #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
        texts: Option<bool>,
    },
    /// List who is waiting for a time
    Waitlist {
        /// [default: from today on]
        #[arg(long)]
        date: Option<String>,
    },
    /// Stop offering someone's time, or everyone's
    Block {
        /// A person, or "everyone"
        staff: String,
        date: String,
        /// [default: the start of the day, or today now]
        start: Option<String>,
        /// [default: the end of the day]
        end: Option<String>,
        /// The same on each day up to this one
        #[arg(long, value_name = "DATE")]
        until: Option<String>,
        /// For staff
        #[arg(long)]
        reason: Option<String>,
    },
    /// List blocked time
    Blocks {
        /// First date [default: today]
        #[arg(long, value_name = "DATE")]
        from: Option<String>,
        /// Last date
        #[arg(long, value_name = "DATE")]
        to: Option<String>,
    },
    /// Undo a block
    Unblock { block_id: String },
    /// Give one session of a class another teacher, call it off, or put on an extra one
    Session {
        service: String,
        date: String,
        time: String,
        /// Who is to teach it
        #[arg(long, required_unless_present = "cancel")]
        staff: Option<String>,
        /// Call it off, and cancel its seats
        #[arg(long, conflicts_with_all = ["staff", "add"])]
        cancel: bool,
        /// Put on a session that the timetable does not have
        #[arg(long)]
        add: bool,
        /// Whose session is meant, where several teach the class at that time
        #[arg(long)]
        teacher: Option<String>,
        /// For the customer to read, in their text
        #[arg(long)]
        message: Option<String>,
        /// It goes with each pupil's event, and is in no text
        #[arg(long)]
        reason: Option<String>,
    },
    /// Keep the busy times of someone's own calendar free
    #[command(alias = "add_calendar")]
    AddCalendar {
        staff: String,
        /// Its secret address, in iCal format
        url: String,
    },
    /// List staff's own calendars, and when each was last read
    Calendars,
    /// Stop going by someone's own calendar
    #[command(alias = "remove_calendar")]
    RemoveCalendar { calendar_id: String },
    /// Remove a customer's name, phone, notes and record for good, and cancel what is upcoming
    #[group(required = true, multiple = false)]
    Erase {
        #[arg(long = "phone", value_name = "PHONE")]
        customer_phone: Option<String>,
        /// For a booking without a phone
        #[arg(long = "booking", value_name = "ID")]
        booking_id: Option<String>,
    },
    /// Send news of bookings to a URL. Its signing secret is shown once
    #[command(alias = "add_webhook")]
    AddWebhook {
        url: String,
        /// Send it the address of each customer's page, with which anyone can change that booking
        #[arg(long)]
        links: bool,
    },
    /// Mail an address whenever something waits for staff
    #[command(alias = "add_email")]
    AddEmail { address: String },
    /// Text a member of staff whenever something waits for staff
    #[command(alias = "add_phone")]
    AddPhone { phone: String },
    /// List webhooks, mail addresses and texts, and what could not be sent to them
    Webhooks,
    /// Send a test to a webhook or mail address, or try the account for texts
    #[command(alias = "test_webhook")]
    TestWebhook { webhook_id: String },
    /// Send again what was given up on
    #[command(alias = "resend_webhook")]
    ResendWebhook { webhook_id: String },
    /// Stop sending to a webhook or mail address, or stop the texts
    #[command(alias = "remove_webhook")]
    RemoveWebhook { webhook_id: String },
    /// Make a secret address for a calendar app. It is shown once
    #[command(alias = "create_feed")]
    CreateFeed {
        /// [default: everyone]
        #[arg(long)]
        staff: Option<String>,
        /// Show customers' names
        #[arg(long)]
        customer_names: bool,
    },
    /// List calendar feeds
    Feeds,
    /// Stop a calendar feed working
    #[command(alias = "revoke_feed")]
    RevokeFeed { feed_id: String },
    /// List the log
    Audit {
        /// Only about this booking
        #[arg(long = "booking", value_name = "ID")]
        booking_id: Option<String>,
        /// First date
        #[arg(long, value_name = "DATE")]
        from: Option<String>,
        /// Last date
        #[arg(long, value_name = "DATE")]
        to: Option<String>,
        /// Print each entry exactly as it was hashed, one a line
        #[arg(long)]
        raw: bool,
    },
    /// Bring a diary from an earlier version up to date. On this machine, that happens by itself
    Upgrade,
}

fn spaced<S: Serializer>(words: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    words.join(" ").serialize(serializer)
}

#[derive(clap::Args, Serialize)]
pub struct Repeat {
    /// Make it a standing appointment, this many times in all
    #[arg(long, value_name = "N", required = false)]
    count: u32,
    /// [default: 1]
    #[arg(long, value_name = "N", requires = "count")]
    every_weeks: Option<u32>,
}

#[derive(clap::Args, Serialize)]
pub struct Seen {
    /// Do it only if the booking is still at this revision
    #[arg(long, value_name = "N")]
    if_revision: Option<u32>,
}

#[derive(clap::Args, Serialize)]
pub struct Strict {
    /// Refuse, instead of warning, if the business is closed, the person is off, the day has passed, or the customer is barred or needs something first
    #[arg(long)]
    strict: bool,
}
