//! The methods that the store's functions replace, for the callers that have yet to change over.
#![allow(unused_imports, clippy::disallowed_methods, clippy::too_many_arguments, non_upper_case_globals)]
mod of_stored_accounts {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::access::account::{Account, IDLE_LIMIT, SignIn, Usage, Usages};
    use slotkeeper_rules::access::pass::Pass;
    use slotkeeper_rules::base::id::{AccountId, SignInId};
    use slotkeeper_rules::base::time::Instant;
    impl BusinessStore<'_> {
        pub async fn stored_accounts(self, config: &StoredConfig) -> Result<Vec<Stored<Account>>, Fault> {
            accounts::current(self, config).await
        }
    }
}
mod of_is_an_issuer {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::access::account::{Account, IDLE_LIMIT, SignIn, Usage, Usages};
    use slotkeeper_rules::access::pass::Pass;
    use slotkeeper_rules::base::id::{AccountId, SignInId};
    use slotkeeper_rules::base::time::Instant;
    impl BusinessStore<'_> {
        pub async fn is_an_issuer(self, config: &StoredConfig) -> Result<bool, Fault> {
            accounts::is_an_issuer(self, config).await
        }
    }
}
mod of_usages {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::access::account::{Account, IDLE_LIMIT, SignIn, Usage, Usages};
    use slotkeeper_rules::access::pass::Pass;
    use slotkeeper_rules::base::id::{AccountId, SignInId};
    use slotkeeper_rules::base::time::Instant;
    impl BusinessStore<'_> {
        pub async fn usages(self, accounts: &[Account]) -> Result<Usages, Fault> {
            accounts::usages(self, accounts).await
        }
    }
}
mod of_sign_in_named {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::access::account::{Account, IDLE_LIMIT, SignIn, Usage, Usages};
    use slotkeeper_rules::access::pass::Pass;
    use slotkeeper_rules::base::id::{AccountId, SignInId};
    use slotkeeper_rules::base::time::Instant;
    impl BusinessStore<'_> {
        pub async fn sign_in_named(self, pass: &Pass, now: Instant) -> Result<Option<Admitted>, Fault> {
            accounts::sign_in_named(self, pass, now).await
        }
    }
}
mod of_admit_pass {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::access::account::{Account, IDLE_LIMIT, SignIn, Usage, Usages};
    use slotkeeper_rules::access::pass::Pass;
    use slotkeeper_rules::base::id::{AccountId, SignInId};
    use slotkeeper_rules::base::time::Instant;
    impl BusinessStore<'_> {
        pub async fn admit_pass(self, pass: &Pass, now: Instant) -> Result<Option<Admitted>, Fault> {
            accounts::admit(self, pass, now).await
        }
    }
}
mod of_keep_usage {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::access::account::{Account, IDLE_LIMIT, SignIn, Usage, Usages};
    use slotkeeper_rules::access::pass::Pass;
    use slotkeeper_rules::base::id::{AccountId, SignInId};
    use slotkeeper_rules::base::time::Instant;
    impl BusinessStore<'_> {
        pub async fn keep_usage(self, id: &SignInId, usage: &Versioned<Usage>) -> Result<bool, Fault> {
            accounts::save_usage(self, id, usage).await
        }
    }
}
mod of_blocks {
    use crate::verify::*;
    use crate::*;
    use chrono::{Days, NaiveTime};
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::BlockId;
    use slotkeeper_rules::base::time::{Dates, Interval};
    use slotkeeper_rules::booking::block::{Block, WideBlocks};
    impl BusinessStore<'_> {
        pub async fn blocks(self, span: Interval) -> Result<Vec<Block>, Fault> {
            blocks::during(self, span).await
        }
    }
}
mod of_bookings {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::id::{BookingId, SeriesId};
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Instant, Interval};
    use slotkeeper_rules::booking::Booking;
    use std::collections::BTreeMap;
    impl BusinessStore<'_> {
        pub async fn bookings(self, ids: &[BookingId]) -> Result<BTreeMap<BookingId, Stored<Booking>>, Fault> {
            bookings::by_ids(self, ids).await
        }
    }
}
mod of_booking_of {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::{ChangeKind, Entry};
    use slotkeeper_rules::base::id::{BookingId, RequestId};
    use slotkeeper_rules::booking::Booking;
    impl BusinessStore<'_> {
        pub async fn booking_of(self, request: &RequestId) -> Result<Option<Stored<Booking>>, Fault> {
            requests::booking_of(self, request).await
        }
    }
}
mod of_agenda {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::id::{BookingId, SeriesId};
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Instant, Interval};
    use slotkeeper_rules::booking::Booking;
    use std::collections::BTreeMap;
    impl BusinessStore<'_> {
        pub async fn agenda(
            self,
            span: Interval,
            after: Option<&Position>,
            limit: usize,
        ) -> Result<ResultPage<Booking>, Fault> {
            bookings::agenda(self, span, after, limit).await
        }
    }
}
mod of_walk_agenda {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::id::{BookingId, SeriesId};
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Instant, Interval};
    use slotkeeper_rules::booking::Booking;
    use std::collections::BTreeMap;
    impl BusinessStore<'_> {
        pub async fn walk_agenda(self, span: Interval, each: impl FnMut(Booking)) -> Result<(), Fault> {
            bookings::walk_agenda(self, span, each).await
        }
    }
}
mod of_erased_rows {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::{ChangeKind, Entry};
    use slotkeeper_rules::base::id::BookingId;
    use slotkeeper_rules::base::time::Interval;
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::booking::plan::Plan;
    impl BusinessStore<'_> {
        pub async fn erased_rows(self, span: Interval) -> Result<Vec<Plan>, Fault> {
            erased_rows::during(self, span).await
        }
    }
}
mod of_has_bookings {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::id::{BookingId, SeriesId};
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Instant, Interval};
    use slotkeeper_rules::booking::Booking;
    use std::collections::BTreeMap;
    impl BusinessStore<'_> {
        pub async fn has_bookings(self) -> Result<bool, Fault> {
            bookings::exist(self).await
        }
    }
}
mod of_waiting {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::id::{BookingId, SeriesId};
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Instant, Interval};
    use slotkeeper_rules::booking::Booking;
    use std::collections::BTreeMap;
    impl BusinessStore<'_> {
        pub async fn waiting(self, after: Option<&Position>, limit: usize) -> Result<ResultPage<Booking>, Fault> {
            bookings::awaiting_staff(self, after, limit).await
        }
    }
}
mod of_history_during {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::id::{BookingId, SeriesId};
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Instant, Interval};
    use slotkeeper_rules::booking::Booking;
    use std::collections::BTreeMap;
    impl BusinessStore<'_> {
        pub async fn history_during(
            self,
            lookup: &PhoneLookup,
            span: Interval,
            after: Option<&Position>,
            limit: usize,
        ) -> Result<ResultPage<Booking>, Fault> {
            bookings::history_during(self, lookup, span, after, limit).await
        }
    }
}
mod of_series {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::id::{BookingId, SeriesId};
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Instant, Interval};
    use slotkeeper_rules::booking::Booking;
    use std::collections::BTreeMap;
    impl BusinessStore<'_> {
        pub async fn series(self, series: &SeriesId, from: Instant) -> Result<Vec<Booking>, Fault> {
            bookings::of_series(self, series, from).await
        }
    }
}
mod of_history {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::id::{BookingId, SeriesId};
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Instant, Interval};
    use slotkeeper_rules::booking::Booking;
    use std::collections::BTreeMap;
    impl BusinessStore<'_> {
        pub async fn history(
            self,
            lookup: &PhoneLookup,
            until: Option<Instant>,
            limit: usize,
        ) -> Result<ResultPage<Booking>, Fault> {
            bookings::history(self, lookup, until, limit).await
        }
    }
}
mod of_calendars {
    use crate::verify::*;
    use crate::*;
    use chrono::{NaiveDate, TimeDelta};
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::{CalendarId, StaffId};
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::calendars::calendar::{AwayMonth, Calendar};
    use std::collections::BTreeMap;
    impl BusinessStore<'_> {
        pub async fn calendars(self) -> Result<Vec<Stored<Calendar>>, Fault> {
            calendars::current(self).await
        }
    }
}
mod of_calendar_status {
    use crate::verify::*;
    use crate::*;
    use chrono::{NaiveDate, TimeDelta};
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::{CalendarId, StaffId};
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::calendars::calendar::{AwayMonth, Calendar};
    use std::collections::BTreeMap;
    impl BusinessStore<'_> {
        pub async fn calendar_status(self, calendar: &Calendar) -> Result<CalendarStatus, Fault> {
            calendars::status(self, calendar).await
        }
    }
}
mod of_failing_calendars {
    use crate::verify::*;
    use crate::*;
    use chrono::{NaiveDate, TimeDelta};
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::{CalendarId, StaffId};
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::calendars::calendar::{AwayMonth, Calendar};
    use std::collections::BTreeMap;
    impl BusinessStore<'_> {
        pub async fn failing_calendars(self) -> Result<Vec<(CalendarId, StaffId, CalendarStatus)>, Fault> {
            calendars::failing(self).await
        }
    }
}
mod of_holidays {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::CalendarId;
    use slotkeeper_rules::calendars::calendar::Calendar;
    use slotkeeper_rules::calendars::holiday::{FreeDays, Holidays};
    impl BusinessStore<'_> {
        pub async fn holidays(self, config: &StoredConfig) -> Result<Vec<Stored<Holidays>>, Fault> {
            holidays::current(self, config).await
        }
    }
}
mod of_admit {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::access::key::{Key, Token};
    use slotkeeper_rules::base::id::KeyId;
    impl BusinessStore<'_> {
        pub async fn admit(self, token: &Token) -> Result<Option<(Key, Stored<StoredConfig>)>, Fault> {
            keys::admit(self, token).await
        }
    }
}
mod of_inbox {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::MessageId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::customer::message::Message;
    impl BusinessStore<'_> {
        pub async fn inbox(self, limit: usize) -> Result<Vec<Stored<Message>>, Fault> {
            messages::inbox(self, limit).await
        }
    }
}
mod of_messages_from {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::MessageId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::customer::message::Message;
    impl BusinessStore<'_> {
        pub async fn messages_from(self, phone: &Phone, limit: usize) -> Result<Vec<Stored<Message>>, Fault> {
            messages::from_phone(self, phone, limit).await
        }
    }
}
mod of_past_hours {
    use crate::verify::*;
    use crate::*;
    use chrono::DurationRound;
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::time::{Instant, Interval, minutes};
    use slotkeeper_rules::business::Business;
    use slotkeeper_rules::config::PastHours;
    impl BusinessStore<'_> {
        pub async fn past_hours(self, span: Interval) -> Result<Vec<(Instant, Business)>, Fault> {
            past_hours::during(self, span).await
        }
    }
}
mod of_phone_records {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::PhoneRecordId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::customer::identity::CustomerIdentity;
    use slotkeeper_rules::customer::phone_record::PhoneRecord;
    use slotkeeper_rules::customer::record::Customer;
    use std::collections::BTreeMap;
    impl BusinessStore<'_> {
        pub async fn phone_records(self, phones: &[&Phone]) -> Result<BTreeMap<String, PhoneRecord>, Fault> {
            phone_records::of_phones(self, phones).await
        }
    }
}
mod of_unmet {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::refusal::Refusal;
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::business::Business;
    use slotkeeper_rules::customer::identity::{CustomerIdentity, CustomerKey};
    use slotkeeper_rules::customer::prerequisites::{Unsure, check_plan};
    use slotkeeper_rules::customer::record::Customer;
    use std::collections::{BTreeMap, BTreeSet};
    impl BusinessStore<'_> {
        pub async fn unmet(
            self,
            business: &Business,
            now: Instant,
            limit: usize,
            wanted: impl Fn(&Booking) -> bool,
        ) -> Result<Vec<(Booking, Refusal)>, Fault> {
            prerequisites::unmet(self, business, now, limit, wanted).await
        }
    }
}
mod of_previews {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::digest::Digest;
    use slotkeeper_rules::scheduling::preview::{Previews, VALID_FOR};
    impl BusinessStore<'_> {
        pub async fn previews(self, key: &Digest) -> Result<Previews, Fault> {
            previews::get(self, key).await
        }
    }
}
mod of_receipt {
    use crate::verify::*;
    use crate::*;
    use chrono::TimeDelta;
    use slotkeeper_rules::base::digest::Digest;
    impl BusinessStore<'_> {
        pub async fn receipt(self, call: &Digest) -> Result<Option<Receipt>, Fault> {
            receipts::get(self, call).await
        }
    }
}
mod of_customers {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::customer::identity::{CustomerIdentity, CustomerKey};
    use slotkeeper_rules::customer::phone_record::PhoneRecord;
    use slotkeeper_rules::customer::record::{Customer, ListedBooking};
    use slotkeeper_rules::customer::search::{Candidates, Search, SearchTerm};
    use std::collections::{BTreeMap, BTreeSet};
    impl BusinessStore<'_> {
        pub async fn customers(
            self,
            customers: impl Iterator<Item = &CustomerKey>,
        ) -> Result<BTreeMap<CustomerKey, Customer>, Fault> {
            customers::by_keys(self, customers).await
        }
    }
}
mod of_candidates {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::customer::identity::{CustomerIdentity, CustomerKey};
    use slotkeeper_rules::customer::phone_record::PhoneRecord;
    use slotkeeper_rules::customer::record::{Customer, ListedBooking};
    use slotkeeper_rules::customer::search::{Candidates, Search, SearchTerm};
    use std::collections::{BTreeMap, BTreeSet};
    impl BusinessStore<'_> {
        pub async fn candidates(self, search: &Search) -> Result<Option<Candidates>, Fault> {
            customers::candidates(self, search).await
        }
    }
}
mod of_walk_customers {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::customer::identity::{CustomerIdentity, CustomerKey};
    use slotkeeper_rules::customer::phone_record::PhoneRecord;
    use slotkeeper_rules::customer::record::{Customer, ListedBooking};
    use slotkeeper_rules::customer::search::{Candidates, Search, SearchTerm};
    use std::collections::{BTreeMap, BTreeSet};
    impl BusinessStore<'_> {
        pub async fn walk_customers(self, each: impl FnMut(Customer)) -> Result<(), Fault> {
            customers::walk(self, each).await
        }
    }
}
mod of_arrangement {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::booking::arrangement::Arrangement;
    use slotkeeper_rules::scheduling::arranging::Meeting;
    impl BusinessStore<'_> {
        pub async fn arrangement(self, meeting: Meeting<'_>) -> Result<Option<Stored<Arrangement>>, Fault> {
            class_sessions::get(self, meeting).await
        }
    }
}
mod of_last_whole_change {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::{Chain, Entry, Head};
    use slotkeeper_rules::base::digest::Digest;
    use slotkeeper_rules::base::id::BookingId;
    use slotkeeper_rules::base::time::{Instant, Interval};
    impl BusinessStore<'_> {
        pub async fn last_whole_change(self) -> Result<Head, Fault> {
            log::settled_head(self).await
        }
    }
}
mod of_take_in_changes {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::{Change, ChangeKind, Entry, Head};
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::booking::conflict::Conflict;
    use slotkeeper_rules::business::Business;
    impl BusinessStore<'_> {
        pub async fn take_in_changes(self, writes: &mut Writes, head: &mut Head) -> Result<bool, Fault> {
            survey::catch_up(self, writes, head).await
        }
    }
}
mod of_waitlist_of {
    use crate::verify::*;
    use crate::*;
    use chrono::{Days, NaiveDate, NaiveTime};
    use slotkeeper_rules::base::id::WaitlistId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Dates, Instant};
    use slotkeeper_rules::booking::verification::Verification;
    use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
    impl BusinessStore<'_> {
        pub async fn waitlist_of(self, phone: &Phone) -> Result<PhoneWaitlist, Fault> {
            waitlist::of_phone(self, phone).await
        }
    }
}
mod of_waitlist {
    use crate::verify::*;
    use crate::*;
    use chrono::{Days, NaiveDate, NaiveTime};
    use slotkeeper_rules::base::id::WaitlistId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Dates, Instant};
    use slotkeeper_rules::booking::verification::Verification;
    use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
    impl BusinessStore<'_> {
        pub async fn waitlist(self, dates: Dates) -> Result<Vec<WaitlistEntry>, Fault> {
            waitlist::on(self, dates).await
        }
    }
}
mod of_waitlist_entry {
    use crate::verify::*;
    use crate::*;
    use chrono::{Days, NaiveDate, NaiveTime};
    use slotkeeper_rules::base::id::WaitlistId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Dates, Instant};
    use slotkeeper_rules::booking::verification::Verification;
    use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
    impl BusinessStore<'_> {
        pub async fn waitlist_entry(self, date: NaiveDate, id: &WaitlistId) -> Result<Option<WaitlistEntry>, Fault> {
            waitlist::entry(self, date, id).await
        }
    }
}
mod of_told {
    use crate::verify::*;
    use crate::*;
    use chrono::{Days, NaiveDate, NaiveTime};
    use slotkeeper_rules::base::id::WaitlistId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Dates, Instant};
    use slotkeeper_rules::booking::verification::Verification;
    use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
    impl BusinessStore<'_> {
        pub async fn told(self, entry: &WaitlistEntry) -> Result<Vec<String>, Fault> {
            waitlist::offered(self, entry).await
        }
    }
}
mod of_set_told {
    use crate::verify::*;
    use crate::*;
    use chrono::{Days, NaiveDate, NaiveTime};
    use slotkeeper_rules::base::id::WaitlistId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Dates, Instant};
    use slotkeeper_rules::booking::verification::Verification;
    use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
    impl BusinessStore<'_> {
        pub async fn set_told(self, entry: &WaitlistEntry, times: &[String]) -> Result<(), Fault> {
            waitlist::save_offered(self, entry, times).await
        }
    }
}
mod of_head {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::{Chain, Entry, Head};
    use slotkeeper_rules::base::digest::Digest;
    use slotkeeper_rules::base::id::BookingId;
    use slotkeeper_rules::base::time::{Instant, Interval};
    impl BusinessStore<'_> {
        pub async fn head(self, chain: &Chain) -> Result<Head, Fault> {
            log::head(self, chain).await
        }
    }
}
mod of_changes_from {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::{Chain, Entry, Head};
    use slotkeeper_rules::base::digest::Digest;
    use slotkeeper_rules::base::id::BookingId;
    use slotkeeper_rules::base::time::{Instant, Interval};
    impl BusinessStore<'_> {
        pub async fn changes_from(self, seq: u64, limit: usize) -> Result<Vec<Logged>, Fault> {
            log::changes_from(self, seq, limit).await
        }
    }
}
mod of_log {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::{Chain, Entry, Head};
    use slotkeeper_rules::base::digest::Digest;
    use slotkeeper_rules::base::id::BookingId;
    use slotkeeper_rules::base::time::{Instant, Interval};
    impl BusinessStore<'_> {
        pub async fn log(
            self,
            filter: &LogFilter,
            after: Option<&Position>,
            limit: usize,
        ) -> Result<ResultPage<Logged>, Fault> {
            log::list(self, filter, after, limit).await
        }
    }
}
mod of_sending {
    use crate::verify::*;
    use crate::*;
    use chrono::TimeDelta;
    use slotkeeper_rules::base::id::EndpointId;
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::events::delivery::{Delivery, Held, Queued};
    impl BusinessStore<'_> {
        pub async fn sending(self, endpoint: &EndpointId) -> Result<Sending, Fault> {
            delivery::progress(self, endpoint).await
        }
    }
}
mod of_save_sending {
    use crate::verify::*;
    use crate::*;
    use chrono::TimeDelta;
    use slotkeeper_rules::base::id::EndpointId;
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::events::delivery::{Delivery, Held, Queued};
    impl BusinessStore<'_> {
        pub async fn save_sending(self, sending: &mut Sending) -> Result<bool, Fault> {
            delivery::save(self, sending).await
        }
    }
}
mod of_claim {
    use crate::verify::*;
    use crate::*;
    use chrono::TimeDelta;
    use slotkeeper_rules::base::id::EndpointId;
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::events::delivery::{Delivery, Held, Queued};
    impl BusinessStore<'_> {
        pub async fn claim(self, sending: &mut Sending) -> Result<bool, Fault> {
            delivery::claim(self, sending).await
        }
    }
}
mod of_held {
    use crate::verify::*;
    use crate::*;
    use chrono::TimeDelta;
    use slotkeeper_rules::base::id::EndpointId;
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::events::delivery::{Delivery, Held, Queued};
    impl BusinessStore<'_> {
        pub async fn held(self, endpoint: &EndpointId) -> Result<Vec<Held>, Fault> {
            delivery::held(self, endpoint).await
        }
    }
}
mod of_undelivered {
    use crate::verify::*;
    use crate::*;
    use chrono::TimeDelta;
    use slotkeeper_rules::base::id::EndpointId;
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::events::delivery::{Delivery, Held, Queued};
    impl BusinessStore<'_> {
        pub async fn undelivered(
            self,
            fate: Fate,
            endpoint: &EndpointId,
            limit: usize,
        ) -> Result<Vec<FailedNotice>, Fault> {
            delivery::undelivered(self, fate, endpoint, limit).await
        }
    }
}
mod of_count_call {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::digest::Digest;
    use slotkeeper_rules::base::time::Instant;
    impl BusinessStore<'_> {
        pub async fn count_call(
            self,
            key: &Digest,
            caller: Option<&str>,
            now: Instant,
            checked: bool,
        ) -> Result<Option<Meter>, Fault> {
            meters::count_call(self, key, caller, now, checked).await
        }
    }
}
mod of_count_as_unverified {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::digest::Digest;
    use slotkeeper_rules::base::time::Instant;
    impl BusinessStore<'_> {
        pub async fn count_as_unverified(self, key: &Digest, meter: &Meter) -> Result<u64, Fault> {
            meters::count_as_unverified(self, key, meter).await
        }
    }
}
mod of_give_back_call {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::digest::Digest;
    use slotkeeper_rules::base::time::Instant;
    impl BusinessStore<'_> {
        pub async fn give_back_call(self, key: &Digest, meter: &Meter) -> Result<(), Fault> {
            meters::give_back_call(self, key, meter).await
        }
    }
}
mod of_tidy_meter {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::digest::Digest;
    use slotkeeper_rules::base::time::Instant;
    impl BusinessStore<'_> {
        pub async fn tidy_meter(self, key: &Digest, meter: &Meter) -> Result<(), Fault> {
            meters::tidy(self, key, meter).await
        }
    }
}
mod of_outbox {
    use crate::verify::*;
    use crate::*;
    use chrono::{NaiveDate, TimeDelta};
    use slotkeeper_rules::audit::Head;
    use slotkeeper_rules::base::id::EndpointId;
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::events::delivery::Queued;
    use slotkeeper_rules::events::notice::Notice;
    use slotkeeper_rules::events::reminders::ReminderTimes;
    impl BusinessStore<'_> {
        pub async fn outbox(self) -> Result<Versioned<Outbox>, Fault> {
            outbox::progress(self).await
        }
    }
}
mod of_queue {
    use crate::verify::*;
    use crate::*;
    use chrono::{NaiveDate, TimeDelta};
    use slotkeeper_rules::audit::Head;
    use slotkeeper_rules::base::id::EndpointId;
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::events::delivery::Queued;
    use slotkeeper_rules::events::notice::Notice;
    use slotkeeper_rules::events::reminders::ReminderTimes;
    impl BusinessStore<'_> {
        pub async fn queue(
            self,
            outbox: Versioned<Outbox>,
            notices: Vec<Notice>,
            resent: &[(EndpointId, u64)],
            now: Instant,
        ) -> Result<bool, Fault> {
            outbox::add(self, outbox, notices, resent, now).await
        }
    }
}
mod of_notices_after {
    use crate::verify::*;
    use crate::*;
    use chrono::{NaiveDate, TimeDelta};
    use slotkeeper_rules::audit::Head;
    use slotkeeper_rules::base::id::EndpointId;
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::events::delivery::Queued;
    use slotkeeper_rules::events::notice::Notice;
    use slotkeeper_rules::events::reminders::ReminderTimes;
    impl BusinessStore<'_> {
        pub async fn notices_after(self, number: u64, now: Instant) -> Result<Vec<Queued>, Fault> {
            outbox::notices_after(self, number, now).await
        }
    }
}
mod of_count {
    use crate::verify::*;
    use crate::*;
    use chrono::{NaiveDate, TimeDelta};
    use slotkeeper_rules::access::quota::{PUBLIC, Quota};
    use slotkeeper_rules::base::phone::PhoneLookup;
    use slotkeeper_rules::base::refusal::Refusal;
    impl BusinessStore<'_> {
        pub async fn count(self, quota: Option<Quota>, today: NaiveDate) -> Result<Option<QuotaCount>, Fault> {
            quotas::count(self, quota, today).await
        }
    }
}
mod of_allowances_reached {
    use crate::verify::*;
    use crate::*;
    use chrono::NaiveDate;
    use slotkeeper_rules::access::quota::AllowanceReached;
    use slotkeeper_rules::audit::ChangeKind;
    impl BusinessStore<'_> {
        pub async fn allowances_reached(self, date: NaiveDate) -> Result<Vec<AllowanceReached>, Fault> {
            alerts::on(self, date).await
        }
    }
}
mod of_texted {
    use crate::verify::*;
    use crate::*;
    use chrono::TimeDelta;
    use slotkeeper_rules::access::link::{self, Link, Token};
    use slotkeeper_rules::base::id::BookingId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::events::texting::Texted;
    use std::collections::BTreeSet;
    impl BusinessStore<'_> {
        pub async fn texted(self, phone: &Phone) -> Result<Option<Texted>, Fault> {
            texts::sent_to(self, phone).await
        }
    }
}
mod of_opted_out {
    use crate::verify::*;
    use crate::*;
    use chrono::TimeDelta;
    use slotkeeper_rules::access::link::{self, Link, Token};
    use slotkeeper_rules::base::id::BookingId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::events::texting::Texted;
    use std::collections::BTreeSet;
    impl BusinessStore<'_> {
        pub async fn opted_out(self, phones: impl Iterator<Item = &Phone>) -> Result<BTreeSet<String>, Fault> {
            texts::opted_out(self, phones).await
        }
    }
}
mod of_link {
    use crate::verify::*;
    use crate::*;
    use chrono::TimeDelta;
    use slotkeeper_rules::access::link::{self, Link, Token};
    use slotkeeper_rules::base::id::BookingId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::events::texting::Texted;
    use std::collections::BTreeSet;
    impl BusinessStore<'_> {
        pub async fn link(self, token: &Token) -> Result<Option<Link>, Fault> {
            texts::link(self, token).await
        }
    }
}
mod of_first_told {
    use crate::verify::*;
    use crate::*;
    use chrono::TimeDelta;
    use slotkeeper_rules::access::link::{self, Link, Token};
    use slotkeeper_rules::base::id::BookingId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::events::texting::Texted;
    use std::collections::BTreeSet;
    impl BusinessStore<'_> {
        pub async fn first_told(self, booking: &BookingId) -> Result<Option<Instant>, Fault> {
            texts::first_link_sent(self, booking).await
        }
    }
}
mod of_add_link {
    use crate::verify::*;
    use crate::*;
    use chrono::TimeDelta;
    use slotkeeper_rules::access::link::{self, Link, Token};
    use slotkeeper_rules::base::id::BookingId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::events::texting::Texted;
    use std::collections::BTreeSet;
    impl BusinessStore<'_> {
        pub async fn add_link(
            self,
            sending: &mut Sending,
            token: &Token,
            booking: &Booking,
            phone: &Phone,
            now: Instant,
        ) -> Result<(), Fault> {
            texts::add_link(self, sending, token, booking, phone, now).await
        }
    }
}
mod of_verify_page {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::time::Instant;
    impl BusinessStore<'_> {
        pub async fn verify_page(self, progress: &Progress, now: Instant) -> Result<Progress, Stop> {
            verify::next_page(self, progress, now).await
        }
    }
}
mod of_put_first_usage {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::access::account::{Account, IDLE_LIMIT, SignIn, Usage, Usages};
    use slotkeeper_rules::access::pass::Pass;
    use slotkeeper_rules::base::id::{AccountId, SignInId};
    use slotkeeper_rules::base::time::Instant;
    impl UnitOfWork<'_> {
        pub fn put_first_usage(&mut self, id: &SignInId, usage: Usage) -> Result<(), Fault> {
            accounts::put_first_usage(self, id, usage)
        }
    }
}
mod of_load_to_show {
    use crate::verify::*;
    use crate::*;
    use chrono::{Days, NaiveTime};
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::BlockId;
    use slotkeeper_rules::base::time::{Dates, Interval};
    use slotkeeper_rules::booking::block::{Block, WideBlocks};
    impl UnitOfWork<'_> {
        pub async fn load_to_show(&mut self, days: Dates) -> Result<(), Fault> {
            blocks::load_days_to_show(self, days).await
        }
    }
}
mod of_put_block {
    use crate::verify::*;
    use crate::*;
    use chrono::{Days, NaiveTime};
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::BlockId;
    use slotkeeper_rules::base::time::{Dates, Interval};
    use slotkeeper_rules::booking::block::{Block, WideBlocks};
    impl UnitOfWork<'_> {
        pub async fn put_block(
            &mut self,
            event: ChangeKind,
            old: Option<&Stored<Block>>,
            new: &Block,
            wide: Option<WideBlocks>,
        ) -> Result<(), Fault> {
            blocks::put(self, event, old, new, wide).await
        }
    }
}
mod of_put_calendar {
    use crate::verify::*;
    use crate::*;
    use chrono::{NaiveDate, TimeDelta};
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::{CalendarId, StaffId};
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::calendars::calendar::{AwayMonth, Calendar};
    use std::collections::BTreeMap;
    impl UnitOfWork<'_> {
        pub fn put_calendar(
            &mut self,
            config: &Stored<StoredConfig>,
            event: ChangeKind,
            old: Option<&Stored<Calendar>>,
            new: &Calendar,
            months: &BTreeMap<NaiveDate, AwayMonth>,
        ) -> Result<(), Fault> {
            calendars::put(self, config, event, old, new, months)
        }
    }
}
mod of_put_free_days {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::CalendarId;
    use slotkeeper_rules::calendars::calendar::Calendar;
    use slotkeeper_rules::calendars::holiday::{FreeDays, Holidays};
    impl UnitOfWork<'_> {
        pub async fn put_free_days(&mut self, old: &Calendar, new: &Calendar, found: &[FreeDays]) -> Result<(), Fault> {
            holidays::put_found(self, old, new, found).await
        }
    }
}
mod of_note_covered {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::time::{Dates, Interval};
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::booking::conflict::Conflict;
    use slotkeeper_rules::business::Business;
    use slotkeeper_rules::calendars::calendar::Calendar;
    use slotkeeper_rules::scheduling::availability::{Availability, RuleSet, days_needed};
    use std::collections::BTreeMap;
    impl UnitOfWork<'_> {
        pub async fn note_covered(
            &mut self,
            calendar: &Calendar,
            times: &[Interval],
        ) -> Result<Vec<InConflict>, Fault> {
            conflicts::note_for_calendar(self, calendar, times).await
        }
    }
}
mod of_note_conflicts {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::time::{Dates, Interval};
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::booking::conflict::Conflict;
    use slotkeeper_rules::business::Business;
    use slotkeeper_rules::calendars::calendar::Calendar;
    use slotkeeper_rules::scheduling::availability::{Availability, RuleSet, days_needed};
    use std::collections::BTreeMap;
    impl UnitOfWork<'_> {
        pub fn note_conflicts(&mut self, cause: &str, found: &[InConflict]) -> Result<(), Fault> {
            conflicts::note(self, cause, found)
        }
    }
}
mod of_forget_conflicts {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::time::{Dates, Interval};
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::booking::conflict::Conflict;
    use slotkeeper_rules::business::Business;
    use slotkeeper_rules::calendars::calendar::Calendar;
    use slotkeeper_rules::scheduling::availability::{Availability, RuleSet, days_needed};
    use std::collections::BTreeMap;
    impl UnitOfWork<'_> {
        pub async fn forget_conflicts(&mut self, cause: &str) -> Result<(), Fault> {
            conflicts::forget(self, cause).await
        }
    }
}
mod of_is_in_conflict {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::time::{Dates, Interval};
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::booking::conflict::Conflict;
    use slotkeeper_rules::business::Business;
    use slotkeeper_rules::calendars::calendar::Calendar;
    use slotkeeper_rules::scheduling::availability::{Availability, RuleSet, days_needed};
    use std::collections::BTreeMap;
    impl UnitOfWork<'_> {
        pub async fn is_in_conflict(&mut self, business: &Business, booking: &Booking) -> Result<bool, Fault> {
            conflicts::include(self, business, booking).await
        }
    }
}
mod of_conflicts {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::time::{Dates, Interval};
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::booking::conflict::Conflict;
    use slotkeeper_rules::business::Business;
    use slotkeeper_rules::calendars::calendar::Calendar;
    use slotkeeper_rules::scheduling::availability::{Availability, RuleSet, days_needed};
    use std::collections::BTreeMap;
    impl UnitOfWork<'_> {
        pub async fn conflicts(
            &mut self,
            business: &Business,
            limit: usize,
            wanted: impl Fn(&Booking) -> bool,
        ) -> Result<Vec<InConflict>, Fault> {
            conflicts::list(self, business, limit, wanted).await
        }
    }
}
mod of_judge {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::time::{Dates, Interval};
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::booking::conflict::Conflict;
    use slotkeeper_rules::business::Business;
    use slotkeeper_rules::calendars::calendar::Calendar;
    use slotkeeper_rules::scheduling::availability::{Availability, RuleSet, days_needed};
    use std::collections::BTreeMap;
    impl UnitOfWork<'_> {
        pub async fn judge(&mut self, business: &Business, bookings: Vec<Booking>) -> Result<Vec<InConflict>, Fault> {
            conflicts::judge(self, business, bookings).await
        }
    }
}
mod of_keep_past_hours {
    use crate::verify::*;
    use crate::*;
    use chrono::DurationRound;
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::time::{Instant, Interval, minutes};
    use slotkeeper_rules::business::Business;
    use slotkeeper_rules::config::PastHours;
    impl UnitOfWork<'_> {
        pub fn keep_past_hours(&mut self, old: &StoredConfig, new: &StoredConfig) -> Result<(), Fault> {
            past_hours::keep(self, old, new)
        }
    }
}
mod of_put_phone_record {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::PhoneRecordId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::customer::identity::CustomerIdentity;
    use slotkeeper_rules::customer::phone_record::PhoneRecord;
    use slotkeeper_rules::customer::record::Customer;
    use std::collections::BTreeMap;
    impl UnitOfWork<'_> {
        pub async fn put_phone_record(
            &mut self,
            event: ChangeKind,
            phone: &Phone,
            new: &PhoneRecord,
        ) -> Result<(), Fault> {
            phone_records::put(self, event, phone, new).await
        }
    }
}
mod of_put_phone_record_if_room {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::PhoneRecordId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::customer::identity::CustomerIdentity;
    use slotkeeper_rules::customer::phone_record::PhoneRecord;
    use slotkeeper_rules::customer::record::Customer;
    use std::collections::BTreeMap;
    impl UnitOfWork<'_> {
        pub async fn put_phone_record_if_room(
            &mut self,
            event: ChangeKind,
            phone: &Phone,
            new: &PhoneRecord,
        ) -> Result<bool, Fault> {
            phone_records::put_if_room(self, event, phone, new).await
        }
    }
}
mod of_put_booking {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::{ChangeKind, Facts};
    use slotkeeper_rules::base::phone::Phone;
    use slotkeeper_rules::booking::{Booking, By};
    use slotkeeper_rules::business::Business;
    use slotkeeper_rules::customer::identity::CustomerIdentity;
    use slotkeeper_rules::customer::record::Customer;
    use slotkeeper_rules::lifecycle::Transition;
    impl UnitOfWork<'_> {
        pub async fn put_booking(
            &mut self,
            business: &Business,
            old: Option<&Stored<Booking>>,
            transition: &Transition,
        ) -> Result<(), Fault> {
            bookings::put(self, business, old, transition).await
        }
    }
}
mod of_put_booking_if_room {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::{ChangeKind, Facts};
    use slotkeeper_rules::base::phone::Phone;
    use slotkeeper_rules::booking::{Booking, By};
    use slotkeeper_rules::business::Business;
    use slotkeeper_rules::customer::identity::CustomerIdentity;
    use slotkeeper_rules::customer::record::Customer;
    use slotkeeper_rules::lifecycle::Transition;
    impl UnitOfWork<'_> {
        pub async fn put_booking_if_room(
            &mut self,
            business: &Business,
            old: Option<&Stored<Booking>>,
            transition: &Transition,
        ) -> Result<bool, Fault> {
            bookings::put_if_room(self, business, old, transition).await
        }
    }
}
mod of_may_be_overtaken {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::{Change, ChangeKind, Entry, Head};
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::booking::conflict::Conflict;
    use slotkeeper_rules::business::Business;
    impl UnitOfWork<'_> {
        pub fn may_be_overtaken(&mut self, cause: &str, has_new_prerequisites: bool) {
            survey::allow_overtaking(self, cause, has_new_prerequisites)
        }
    }
}
mod of_file_may_be_overtaken {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::{Change, ChangeKind, Entry, Head};
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::booking::conflict::Conflict;
    use slotkeeper_rules::business::Business;
    impl UnitOfWork<'_> {
        pub fn file_may_be_overtaken(&mut self, has_new_prerequisites: bool) {
            survey::allow_overtaking_file(self, has_new_prerequisites)
        }
    }
}
mod of_survey_for_file {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::{Change, ChangeKind, Entry, Head};
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::booking::conflict::Conflict;
    use slotkeeper_rules::business::Business;
    impl UnitOfWork<'_> {
        pub async fn survey_for_file(
            &mut self,
            business: &Business,
            upcoming: Vec<Booking>,
            is_changed: bool,
        ) -> Result<(Vec<InConflict>, usize), Fault> {
            survey::for_file(self, business, upcoming, is_changed).await
        }
    }
}
mod of_upgrade {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::BookingId;
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::customer::identity::CustomerIdentity;
    impl UnitOfWork<'_> {
        pub async fn upgrade(&mut self, config: &Stored<StoredConfig>) -> Result<Upgrade, Fault> {
            upgrade::next_batch(self, config).await
        }
    }
}
mod of_join_waitlist {
    use crate::verify::*;
    use crate::*;
    use chrono::{Days, NaiveDate, NaiveTime};
    use slotkeeper_rules::base::id::WaitlistId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Dates, Instant};
    use slotkeeper_rules::booking::verification::Verification;
    use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
    impl UnitOfWork<'_> {
        pub fn join_waitlist(
            &mut self,
            old: PhoneWaitlist,
            entry: WaitlistEntry,
            today: NaiveDate,
        ) -> Result<(), Fault> {
            waitlist::join(self, old, entry, today)
        }
    }
}
mod of_leave_waitlist {
    use crate::verify::*;
    use crate::*;
    use chrono::{Days, NaiveDate, NaiveTime};
    use slotkeeper_rules::base::id::WaitlistId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Dates, Instant};
    use slotkeeper_rules::booking::verification::Verification;
    use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
    impl UnitOfWork<'_> {
        pub fn leave_waitlist(
            &mut self,
            old: &PhoneWaitlist,
            is_meant: impl Fn(&WaitlistEntry) -> bool,
        ) -> Result<Vec<WaitlistEntry>, Fault> {
            waitlist::leave(self, old, is_meant)
        }
    }
}
mod of_remove_unverified_entries {
    use crate::verify::*;
    use crate::*;
    use chrono::{Days, NaiveDate, NaiveTime};
    use slotkeeper_rules::base::id::WaitlistId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::{Dates, Instant};
    use slotkeeper_rules::booking::verification::Verification;
    use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
    impl UnitOfWork<'_> {
        pub fn remove_unverified_entries(&mut self, entries: &[WaitlistEntry]) -> usize {
            waitlist::remove_unverified(self, entries)
        }
    }
}
mod of_record_once {
    use crate::verify::*;
    use crate::*;
    use chrono::NaiveDate;
    use slotkeeper_rules::access::quota::AllowanceReached;
    use slotkeeper_rules::audit::ChangeKind;
    impl UnitOfWork<'_> {
        pub async fn record_once(&mut self, today: NaiveDate, reached: &AllowanceReached) -> Result<(), Fault> {
            alerts::record_once(self, today, reached).await
        }
    }
}
mod of_forget_texted {
    use crate::verify::*;
    use crate::*;
    use chrono::TimeDelta;
    use slotkeeper_rules::access::link::{self, Link, Token};
    use slotkeeper_rules::base::id::BookingId;
    use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::booking::Booking;
    use slotkeeper_rules::events::texting::Texted;
    use std::collections::BTreeSet;
    impl UnitOfWork<'_> {
        pub fn forget_texted(&mut self, phone: &Phone) {
            texts::forget(self, phone)
        }
    }
}
mod of_put_config {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::access::account::Account;
    use slotkeeper_rules::access::key::{Holder, Key};
    use slotkeeper_rules::access::oauth::OAuth;
    use slotkeeper_rules::audit::{ChangeKind, Entry, RecordVersion};
    use slotkeeper_rules::base::digest::Digest;
    use slotkeeper_rules::base::id::StaffId;
    use slotkeeper_rules::base::refusal::Refusal;
    use slotkeeper_rules::business::Business;
    use slotkeeper_rules::config::{self, Edits};
    use std::collections::BTreeMap;
    impl UnitOfWork<'_> {
        pub fn put_config(&mut self, old: &Stored<StoredConfig>, new: &StoredConfig) -> Result<(), Fault> {
            business_file::put(self, old, new)
        }
    }
}
mod of_put_previews {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::digest::Digest;
    use slotkeeper_rules::scheduling::preview::{Previews, VALID_FOR};
    impl UnitOfWork<'_> {
        pub fn put_previews(&mut self, key: &Digest, previews: &Previews) -> Result<(), Fault> {
            previews::put(self, key, previews)
        }
    }
}
mod of_keep_status {
    use crate::verify::*;
    use crate::*;
    use chrono::{NaiveDate, TimeDelta};
    use slotkeeper_rules::audit::ChangeKind;
    use slotkeeper_rules::base::id::{CalendarId, StaffId};
    use slotkeeper_rules::base::time::Instant;
    use slotkeeper_rules::calendars::calendar::{AwayMonth, Calendar};
    use std::collections::BTreeMap;
    impl UnitOfWork<'_> {
        pub async fn keep_status(self, calendar: &CalendarId, status: &CalendarStatus) -> Result<(), Fault> {
            calendars::save_status(self, calendar, status).await
        }
    }
}
mod of_promise {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::id::BusinessId;
    use slotkeeper_rules::base::time::Instant;
    impl Store {
        pub async fn promise(&self, timer: &Timer) -> Result<(), Fault> {
            timers::set(self, timer).await
        }
    }
}
mod of_keep_promise {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::id::BusinessId;
    use slotkeeper_rules::base::time::Instant;
    impl Store {
        pub async fn keep_promise(&self, timer: &Timer) -> Result<(), Fault> {
            timers::clear(self, timer).await
        }
    }
}
mod of_due {
    use crate::verify::*;
    use crate::*;
    use slotkeeper_rules::base::id::BusinessId;
    use slotkeeper_rules::base::time::Instant;
    impl Store {
        pub async fn due(&self, now: Instant) -> Result<Vec<Timer>, Fault> {
            timers::due(self, now).await
        }
    }
}
use crate::*;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::customer::CustomerState;
impl BusinessStore<'_> {
    pub async fn booking(
        self,
        id: &<slotkeeper_rules::booking::Booking as Record>::Id,
    ) -> Result<Option<Stored<slotkeeper_rules::booking::Booking>>, Fault> {
        self.get(id).await
    }
    pub async fn account(
        self,
        id: &<slotkeeper_rules::access::account::Account as Record>::Id,
    ) -> Result<Option<Stored<slotkeeper_rules::access::account::Account>>, Fault> {
        self.get(id).await
    }
    pub async fn block(
        self,
        id: &<slotkeeper_rules::booking::block::Block as Record>::Id,
    ) -> Result<Option<Stored<slotkeeper_rules::booking::block::Block>>, Fault> {
        self.get(id).await
    }
    pub async fn calendar(
        self,
        id: &<slotkeeper_rules::calendars::calendar::Calendar as Record>::Id,
    ) -> Result<Option<Stored<slotkeeper_rules::calendars::calendar::Calendar>>, Fault> {
        self.get(id).await
    }
    pub async fn key_by_id(
        self,
        id: &<slotkeeper_rules::access::key::Key as Record>::Id,
    ) -> Result<Option<Stored<slotkeeper_rules::access::key::Key>>, Fault> {
        self.get(id).await
    }
    pub async fn feed(
        self,
        id: &<slotkeeper_rules::access::feed::Feed as Record>::Id,
    ) -> Result<Option<Stored<slotkeeper_rules::access::feed::Feed>>, Fault> {
        self.get(id).await
    }
    pub async fn message(
        self,
        id: &<slotkeeper_rules::customer::message::Message as Record>::Id,
    ) -> Result<Option<Stored<slotkeeper_rules::customer::message::Message>>, Fault> {
        self.get(id).await
    }
    pub async fn keys(self) -> Result<Vec<slotkeeper_rules::access::key::Key>, Fault> {
        Ok(self.all().await?.into_iter().map(|it| it.value).collect())
    }
    pub async fn feeds(self) -> Result<Vec<slotkeeper_rules::access::feed::Feed>, Fault> {
        Ok(self.all().await?.into_iter().map(|it| it.value).collect())
    }
    pub async fn endpoints(self) -> Result<Vec<Stored<slotkeeper_rules::events::endpoint::Endpoint>>, Fault> {
        self.all().await
    }
    pub async fn accounts(
        self,
        config: &StoredConfig,
    ) -> Result<Vec<slotkeeper_rules::access::account::Account>, Fault> {
        Ok(accounts::current(self, config).await?.into_iter().map(|it| it.value).collect())
    }
    pub async fn commit(self, commit: Commit<'_>) -> Result<(), Rejection> {
        commit.send(self).await
    }
}
impl UnitOfWork<'_> {
    pub fn put_key<R: Standalone>(&mut self, event: ChangeKind, old: Option<&Stored<R>>, new: &R) -> Result<(), Fault> {
        self.put(event, old, new)
    }
    pub fn put_feed<R: Standalone>(
        &mut self,
        event: ChangeKind,
        old: Option<&Stored<R>>,
        new: &R,
    ) -> Result<(), Fault> {
        self.put(event, old, new)
    }
    pub fn put_endpoint<R: Standalone>(
        &mut self,
        event: ChangeKind,
        old: Option<&Stored<R>>,
        new: &R,
    ) -> Result<(), Fault> {
        self.put(event, old, new)
    }
    pub fn put_account<R: Standalone>(
        &mut self,
        event: ChangeKind,
        old: Option<&Stored<R>>,
        new: &R,
    ) -> Result<(), Fault> {
        self.put(event, old, new)
    }
    pub fn put_message<R: Standalone + PartialEq>(
        &mut self,
        event: ChangeKind,
        old: Option<&Stored<R>>,
        new: &R,
    ) -> Result<(), Fault> {
        self.put_if_changed(event, old, new)
    }
    pub fn put_holidays<R: Standalone + PartialEq>(
        &mut self,
        event: ChangeKind,
        old: Option<&Stored<R>>,
        new: &R,
    ) -> Result<(), Fault> {
        self.put_if_changed(event, old, new)
    }
    pub fn check_account_unchanged<R: Record>(&mut self, it: &Stored<R>) {
        self.check_record_unchanged(it)
    }
    pub fn standing(
        &self,
        it: &slotkeeper_rules::customer::identity::CustomerIdentity,
    ) -> Result<CustomerState<'_>, Fault> {
        self.customer_state(it)
    }
    pub fn standing_of_phone(&self, it: &Phone) -> Result<CustomerState<'_>, Fault> {
        self.phone_state(it)
    }
    pub fn add_to_count(&mut self, it: QuotaCount) -> Result<(), Fault> {
        quotas::spend(self, Some(it))
    }
    pub async fn erase_counts(&mut self, it: &Phone) -> Result<bool, Fault> {
        Ok(quotas::erase(
            self,
            &slotkeeper_rules::base::phone::PhoneLookup {
                phone: it.clone(),
                former: None,
                is_stand_in: false,
                is_doubtful: false,
            },
        )
        .await?
        .is_some())
    }
    pub async fn put_arrangement(
        &mut self,
        _: slotkeeper_rules::scheduling::arranging::Meeting<'_>,
        old: Option<&Stored<slotkeeper_rules::booking::arrangement::Arrangement>>,
        new: &slotkeeper_rules::booking::arrangement::Arrangement,
    ) -> Result<(), Fault> {
        class_sessions::put(self, old, new).await
    }
}
impl Sending {
    pub fn keep_texted(
        &mut self,
        phone: &Phone,
        texted: &slotkeeper_rules::events::texting::Texted,
        now: slotkeeper_rules::base::time::Instant,
    ) -> Result<(), Fault> {
        texts::note_sent(self, phone, texted, now)
    }
}
impl Shelf {
    pub const Waiting: Self = Self::AwaitingStaff;
    pub const Waiters: Self = Self::WaitlistByPhone;
    pub const Waitlist: Self = Self::WaitlistByDate;
    pub const Visits: Self = Self::ActiveBookings;
    pub const Told: Self = Self::WaitlistOffers;
    pub const Post: Self = Self::OutboxProgress;
    pub const Public: Self = Self::AllowanceCounts;
    pub const Callers: Self = Self::CallerCounts;
    pub const Terms: Self = Self::SearchTerms;
    pub const Phones: Self = Self::PhoneRecordsByPhone;
    pub const Senders: Self = Self::MessagesByPhone;
    pub const Sessions: Self = Self::ClassSessions;
    pub const Erased: Self = Self::ErasedRows;
    pub const Unmet: Self = Self::UnmetPrerequisites;
    pub const Held: Self = Self::HeldNotices;
    pub const Failed: Self = Self::FailedNotices;
    pub const Usage: Self = Self::SignInUsage;
}
