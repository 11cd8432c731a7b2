//! Every DynamoDB key, item and write condition. `docs/design.md` lists the access patterns.

mod accounts;
mod blocks;
mod bookings;
mod budget;
mod calendars;
mod commit;
mod config;
mod conflicts;
mod customers;
mod delivery;
mod due;
mod fault;
mod item;
mod keys;
mod log;
mod messages;
mod meter;
mod outbox;
mod past_hours;
mod phone_records;
mod prerequisites;
mod put_booking;
mod quota;
mod read;
mod scratch;
mod search;
mod sessions;
mod shelf;
mod survey;
mod suspects;
mod tables;
mod texts;
mod unit_of_work;
mod upgrade;
pub mod verify;
mod versioned;
mod waitlist;

pub use accounts::Admitted;
pub use bookings::{Page, Position};
pub use calendars::CalendarStatus;
pub use commit::{Commit, Rejection};
pub use config::StoredConfig;
pub use conflicts::InConflict;
pub use delivery::{Failed, Fate, Sending};
pub use due::Due;
pub use fault::{DISK_FULL, Fault};
pub use item::Stored;
pub use log::{LogFilter, Logged};
pub use meter::Meter;
pub use outbox::{MAX_RESENT, Outbox};
pub use quota::Count;
pub use scratch::Receipt;
pub use shelf::{Erasure, Shelf};
pub use tables::Tables;
pub use unit_of_work::{Needs, UnitOfWork, Writes};
pub use upgrade::Upgrade;
pub use versioned::Versioned;
pub use waitlist::PhoneWaitlist;

use std::time::Duration;

use aws_sdk_dynamodb::config::retry::RetryConfig;
use aws_sdk_dynamodb::config::timeout::TimeoutConfig;
use aws_sdk_dynamodb::config::{BehaviorVersion, Builder, StalledStreamProtectionConfig};
use slotkeeper_rules::base::id::BusinessId;

/// How long a function waits to open a connection during Init, which Lambda ends after ten seconds.
pub const WARM_UP_TIME: Duration = Duration::from_secs(2);

/// Pinned, so that a new SDK does not change retries or timeouts unnoticed.
pub fn sdk_behaviour() -> BehaviorVersion {
    BehaviorVersion::v2026_12_14()
}

#[derive(Clone, Debug)]
pub struct Store {
    client: aws_sdk_dynamodb::Client,
    tables: Tables,
}

impl Store {
    /// `config` says where DynamoDB is. Retries and timeouts are set here, for a caller who is waiting on the phone.
    pub fn new(config: Builder, tables: Tables) -> Self {
        let retry = RetryConfig::standard().with_max_attempts(3).with_initial_backoff(Duration::from_millis(20));
        let timeouts = TimeoutConfig::builder().operation_attempt_timeout(Duration::from_secs(3)).build();
        // The timeout ends a stalled request before the SDK's watch on each body would.
        let config = config.stalled_stream_protection(StalledStreamProtectionConfig::disabled());
        let config = config.behavior_version(sdk_behaviour()).retry_config(retry).timeout_config(timeouts).build();
        Self { client: aws_sdk_dynamodb::Client::from_conf(config), tables }
    }

    /// Opens the connection with a request that every function may make, so that the first caller does not wait for it.
    pub async fn warm_up(&self) {
        let request = self.query(read::Range::whole(&self.tables.audit, "#warm-up".into()), 1);
        let _ = tokio::time::timeout(WARM_UP_TIME, request).await;
    }

    pub fn of<'a>(&'a self, business: &'a BusinessId) -> BusinessStore<'a> {
        BusinessStore { store: self, business }
    }
}

/// One business's part of the store. Every key that it makes starts with the business's id.
#[derive(Clone, Copy, Debug)]
pub struct BusinessStore<'a> {
    store: &'a Store,
    business: &'a BusinessId,
}
