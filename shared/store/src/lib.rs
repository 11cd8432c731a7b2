//! Every DynamoDB key, item and write condition. `docs/design.md` lists the access patterns.


mod db;
mod derived;
mod review;
mod scratch;
mod unit_of_work;
mod queues;
mod records;
mod shelf;
pub mod verify;

pub use db::access::{Access, Partition, Verb};
pub use db::commit::{Commit, Rejection};
pub use db::fault::{DISK_FULL, Fault};
pub use db::item::Stored;
pub use db::tables::Tables;
pub use unit_of_work::{Needs, UnitOfWork, Writes};
pub use db::write::Versioned;
pub use db::log::{LogFilter, Logged};
pub use queues::delivery::{Failed, Fate, Sending};
pub use queues::timers::Due;
pub use queues::meters::Meter;
pub use queues::outbox::{MAX_RESENT, Outbox};
pub use queues::quotas::Count;
pub use records::accounts::Admitted;
pub use records::bookings::read::{Page, Position};
pub use records::calendars::CalendarStatus;
pub use records::business_file::StoredConfig;
pub use review::conflicts::InConflict;
pub use db::receipts::Receipt;
pub use records::upgrade::Upgrade;
pub use scratch::waitlist::PhoneWaitlist;
pub use shelf::{Erasure, Shelf};

use std::time::Duration;

use aws_sdk_dynamodb::config::retry::RetryConfig;
use aws_sdk_dynamodb::config::timeout::TimeoutConfig;
use aws_sdk_dynamodb::config::{BehaviorVersion, Builder, StalledStreamProtectionConfig};
use slotkeeper_rules::base::id::BusinessId;

/// How long a function waits to open a connection during Init, which Lambda ends after ten seconds.
pub const WARM_UP_TIME: Duration = Duration::from_secs(2);

/// The empty partition of the audit table that a function queries to open its connection. Every role may.
pub const WARM_UP: &str = "#warm-up";

/// Pinned, so that a new SDK does not change retries or timeouts unnoticed.
pub fn sdk_behaviour() -> BehaviorVersion {
    BehaviorVersion::v2026_12_14()
}

#[derive(Clone, Debug)]
pub struct Store {
    client: aws_sdk_dynamodb::Client,
    tables: Tables,
    grants: Vec<db::access::Grant>,
}

impl Store {
    /// `config` says where DynamoDB is. Retries and timeouts are set here, for a caller who is waiting on the phone.
    pub fn new(config: Builder, tables: Tables) -> Self {
        let retry = RetryConfig::standard().with_max_attempts(3).with_initial_backoff(Duration::from_millis(20));
        let timeouts = TimeoutConfig::builder().operation_attempt_timeout(Duration::from_secs(3)).build();
        // The timeout ends a stalled request before the SDK's watch on each body would.
        let config = config.stalled_stream_protection(StalledStreamProtectionConfig::disabled());
        let config = config.behavior_version(sdk_behaviour()).retry_config(retry).timeout_config(timeouts).build();
        Self { client: aws_sdk_dynamodb::Client::from_conf(config), tables, grants: vec![] }
    }

    /// Opens the connection with a request that every function may make, so that the first caller does not wait for it.
    pub async fn warm_up(&self) {
        let request = self.query(db::store::Range::whole(&self.tables.audit, WARM_UP.into()), 1);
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
