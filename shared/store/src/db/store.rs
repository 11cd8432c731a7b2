//! The connection to the tables, and one business's part of them. Every read of a table is strongly consistent.
//!
//! The SDK's futures are boxed. They are so large that, as part of every caller's, they would overflow the stack of a debug build.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use aws_sdk_dynamodb::config::retry::RetryConfig;
use aws_sdk_dynamodb::config::timeout::TimeoutConfig;
use aws_sdk_dynamodb::config::{BehaviorVersion, Builder, StalledStreamProtectionConfig};
use aws_sdk_dynamodb::types::{AttributeValue, Get, KeysAndAttributes, Select, TransactGetItem};
use futures::FutureExt;
use futures::future::try_join_all;
use serde::de::DeserializeOwned;
use slotkeeper_rules::base::id::BusinessId;

use crate::db::access::{Access, BUSINESSES, Grant, Partition, Verb, WARM_UP};
use crate::db::fault::Fault;
use crate::db::item::{Attributes, Item, ItemKey, Stored};
use crate::db::range::Range;
use crate::db::record::Record;
use crate::db::tables::Tables;
use crate::db::write::Versioned;
use crate::shelf::Shelf;

/// How long a function waits to open a connection during Init, which Lambda ends after ten seconds.
pub const WARM_UP_TIME: Duration = Duration::from_secs(2);
/// DynamoDB's limit on the keys of one `BatchGetItem`.
const MAX_KEYS: usize = 100;
/// How many times a batch is sent before its unprocessed keys become a fault.
const MAX_ATTEMPTS: u64 = 10;
const WALKED_AT_ONCE: usize = 1500;

/// The SDK's behaviour is pinned, so that a new SDK does not change retries or timeouts unnoticed.
pub fn sdk_behaviour() -> BehaviorVersion {
    BehaviorVersion::v2026_12_14()
}

/// The three tables, with every business in them.
#[derive(Clone, Debug)]
pub struct Store {
    pub(crate) client: aws_sdk_dynamodb::Client,
    pub(crate) tables: Tables,
    grants: Vec<Grant>,
}

impl Store {
    /// `config` says where DynamoDB is. Retries and timeouts are set here, to suit a caller who is waiting on the phone.
    pub fn new(config: Builder, tables: Tables) -> Self {
        let retry = RetryConfig::standard().with_max_attempts(3).with_initial_backoff(Duration::from_millis(20));
        let timeouts = TimeoutConfig::builder().operation_attempt_timeout(Duration::from_secs(3)).build();
        // The timeout ends a stalled request sooner than the SDK's stalled-stream protection would.
        let config = config.stalled_stream_protection(StalledStreamProtectionConfig::disabled());
        let config = config.behavior_version(sdk_behaviour()).retry_config(retry).timeout_config(timeouts).build();
        Self { client: aws_sdk_dynamodb::Client::from_conf(config), tables, grants: vec![] }
    }

    /// The same store for `holder`, an operation or a function, who may do no more than `access`. Earlier limits stay.
    pub fn limited_to(&self, holder: &'static str, access: Access) -> Self {
        let mut store = self.clone();
        store.grants.push(Grant { holder, access });
        store
    }

    pub fn of<'a>(&'a self, business: &'a BusinessId) -> BusinessStore<'a> {
        BusinessStore { store: self, business }
    }

    /// Opens the connection with a request that every function may make, so that the first caller does not wait for it.
    pub async fn warm_up(&self) {
        let request = self.query(Range::whole(&self.tables.audit, WARM_UP.into()), 1);
        let _ = tokio::time::timeout(WARM_UP_TIME, request).await;
    }

    /// Creates whichever tables are missing, in a local database. Several processes may do so at once.
    pub async fn create_tables(&self) -> Result<(), Fault> {
        self.tables.create_missing(&self.client).await
    }

    /// The first `limit` businesses, by id.
    pub async fn businesses(&self, limit: usize) -> Result<Vec<BusinessId>, Fault> {
        self.query(Range::whole(&self.tables.diary, BUSINESSES.into()), limit).await?.iter().map(Item::value).collect()
    }

    /// In a debug build, panics unless every holder may use `partition` in this way.
    pub(crate) fn assert_granted(&self, verb: Verb, partition: Partition) {
        for Grant { holder, access } in &self.grants {
            debug_assert!(
                access.allows(verb, partition),
                "{holder} does {verb:?} on {partition:?}, which AWS would deny. Add that to its ACCESS."
            );
        }
    }

    /// The first `limit` items, or all if there are fewer. DynamoDB may end a page anywhere, so this reads on until it has them.
    pub(crate) async fn query(&self, range: Range<'_>, limit: usize) -> Result<Vec<Item>, Fault> {
        if range.index.name.is_some() {
            self.assert_granted(Verb::List, Partition::LogIndexes);
        } else if cfg!(debug_assertions) && range.partition != WARM_UP {
            let partition = Partition::of_key(&range.partition).expect("every partition key names a shelf");
            self.assert_granted(Verb::List, partition);
        }
        let mut items = vec![];
        let mut start = None;
        while range.from <= range.to && items.len() < limit {
            let page = self
                .client
                .query()
                .table_name(range.table)
                .set_index_name(range.index.name.map(String::from))
                .consistent_read(range.index.name.is_none())
                .key_condition_expression("#partition = :partition AND #sort BETWEEN :from AND :to")
                .expression_attribute_names("#partition", range.index.partition)
                .expression_attribute_names("#sort", range.index.sort)
                .expression_attribute_values(":partition", AttributeValue::S(range.partition.clone()))
                .expression_attribute_values(":from", AttributeValue::S(range.from.clone()))
                .expression_attribute_values(":to", AttributeValue::S(range.to.clone()))
                .scan_index_forward(!range.backwards)
                .set_limit(i32::try_from(limit - items.len()).ok())
                .set_exclusive_start_key(start)
                .send()
                .boxed()
                .await?;
            items.extend(page.items.unwrap_or_default().into_iter().map(Item::from_attributes));
            start = page.last_evaluated_key;
            if start.is_none() {
                break;
            }
        }
        Ok(items)
    }

    /// Asks again for the keys that DynamoDB leaves unprocessed, which the SDK does not do.
    async fn batch_get(&self, table: &str, mut keys: Vec<Attributes>) -> Result<Vec<Item>, Fault> {
        let mut items = vec![];
        for attempt in 0..MAX_ATTEMPTS {
            let wanted = KeysAndAttributes::builder().set_keys(Some(keys)).consistent_read(true).build()?;
            let reply = self.client.batch_get_item().request_items(table, wanted).send().boxed().await?;
            items.extend(reply.responses.unwrap_or_default().into_values().flatten().map(Item::from_attributes));
            keys = reply.unprocessed_keys.unwrap_or_default().into_values().flat_map(|left| left.keys).collect();
            if keys.is_empty() {
                return Ok(items);
            }
            tokio::time::sleep(Duration::from_millis(10 * attempt)).await;
        }
        Err(Fault::transient("keys were still unprocessed"))
    }
}

/// Reads one business's items. Every partition key that it makes starts with the business's id.
#[derive(Clone, Copy, Debug)]
pub struct BusinessStore<'a> {
    pub(crate) store: &'a Store,
    pub(crate) business: &'a BusinessId,
}

impl<'a> BusinessStore<'a> {
    pub async fn get<R: Record>(self, id: &R::Id) -> Result<Option<Stored<R>>, Fault> {
        self.stored_at(R::SHELF.at(id)).await
    }

    /// Every record of one kind, by id.
    pub async fn all<R: Record>(self) -> Result<Vec<Stored<R>>, Fault> {
        self.records(self.shelf(R::SHELF), usize::MAX).await
    }

    /// As [`Self::all`], for a caller that changes none of them and so needs no revisions.
    pub async fn all_values<R: Record>(self) -> Result<Vec<R>, Fault> {
        self.values(self.shelf(R::SHELF), usize::MAX).await
    }

    pub(crate) fn table(self, shelf: Shelf) -> &'a str {
        Partition::Shelf(shelf).table(&self.store.tables)
    }

    fn partition(self, shelf: Shelf) -> String {
        format!("{}#{shelf}", self.business)
    }

    /// The key as a request to DynamoDB gives it.
    pub(crate) fn key_attributes(self, key: &ItemKey) -> Attributes {
        let parts = [("pk", self.partition(key.shelf)), ("sk", key.sk.clone())];
        parts.into_iter().map(|(name, value)| (name.into(), AttributeValue::S(value))).collect()
    }

    /// A new item, for writing under `key`.
    pub(crate) fn item(self, key: &ItemKey, data: String) -> Item {
        Item::new(self.partition(key.shelf), key.sk.clone(), data)
    }

    /// The range of a whole shelf.
    pub(crate) fn shelf(self, shelf: Shelf) -> Range<'a> {
        Range::whole(self.table(shelf), self.partition(shelf))
    }

    pub(crate) async fn query(self, range: Range<'_>, limit: usize) -> Result<Vec<Item>, Fault> {
        self.store.query(range, limit).await
    }

    pub(crate) async fn values<T: DeserializeOwned>(self, range: Range<'_>, limit: usize) -> Result<Vec<T>, Fault> {
        self.query(range, limit).await?.iter().map(Item::value).collect()
    }

    /// Calls `each` for every item of a shelf, holding one page in memory at a time.
    pub(crate) async fn walk<T: DeserializeOwned>(
        self,
        shelf: Shelf,
        mut each: impl FnMut(ItemKey, T),
    ) -> Result<(), Fault> {
        let mut after = None;
        loop {
            let mut items = self.query(self.shelf(shelf).after(after.as_deref()), WALKED_AT_ONCE).await?;
            for item in &items {
                each(shelf.at(&item.sk), item.value()?);
            }
            if items.len() < WALKED_AT_ONCE {
                return Ok(());
            }
            after = items.pop().map(|last| last.sk);
        }
    }

    /// How many items a shelf holds. DynamoDB reads them all to count them, but sends none.
    pub(crate) async fn count(self, shelf: Shelf) -> Result<usize, Fault> {
        self.store.assert_granted(Verb::List, Partition::Shelf(shelf));
        let request = self.store.client.query().table_name(self.table(shelf)).consistent_read(true);
        let request = request
            .key_condition_expression("pk = :partition")
            .expression_attribute_values(":partition", AttributeValue::S(self.partition(shelf)))
            .select(Select::Count);
        let pages = request.into_paginator().send().try_collect().await?;
        Ok(pages.iter().map(|page| page.count.unsigned_abs() as usize).sum())
    }

    /// The range may be of copies. A copy has its record's revision, so it can stand for the record in a change.
    pub(crate) async fn records<R: Record>(self, range: Range<'_>, limit: usize) -> Result<Vec<Stored<R>>, Fault> {
        self.query(range, limit).await?.iter().map(Item::stored).collect()
    }

    /// The items under those of `keys` that exist, read in one round trip. The keys must all be in one table.
    pub(crate) async fn items_at(self, keys: BTreeSet<ItemKey>) -> Result<BTreeMap<ItemKey, Item>, Fault> {
        let mut keys = Vec::from_iter(keys);
        keys.sort_by_key(|key| self.table(key.shelf));
        for key in &keys {
            self.store.assert_granted(Verb::Get, Partition::Shelf(key.shelf));
        }
        let by_table = keys.chunk_by(|a, b| self.table(a.shelf) == self.table(b.shelf));
        let batches = by_table.flat_map(|keys| keys.chunks(MAX_KEYS)).map(|batch| {
            self.store.batch_get(self.table(batch[0].shelf), batch.iter().map(|key| self.key_attributes(key)).collect())
        });
        let items = try_join_all(batches).await?.into_iter().flatten();
        let mut found: BTreeMap<_, _> = items.map(|item| ((item.pk.clone(), item.sk.clone()), item)).collect();
        let take = |key: ItemKey| found.remove(&(self.partition(key.shelf), key.sk.clone())).map(|item| (key, item));
        Ok(keys.into_iter().filter_map(take).collect())
    }

    async fn item_at(self, key: ItemKey) -> Result<Option<Item>, Fault> {
        Ok(self.items_at([key].into()).await?.into_values().next())
    }

    pub(crate) async fn value_at<T: DeserializeOwned>(self, key: ItemKey) -> Result<Option<T>, Fault> {
        self.item_at(key).await?.as_ref().map(Item::value).transpose()
    }

    pub(crate) async fn stored_at<T: DeserializeOwned>(self, key: ItemKey) -> Result<Option<Stored<T>>, Fault> {
        self.item_at(key).await?.as_ref().map(Item::stored).transpose()
    }

    pub(crate) async fn versioned<T: DeserializeOwned + Default>(self, key: ItemKey) -> Result<Versioned<T>, Fault> {
        match self.item_at(key).await? {
            Some(item) => Ok(Versioned { value: item.value()?, version: item.seq }),
            None => Ok(Versioned::default()),
        }
    }

    /// Fails for as long as another transaction has one of these items half written.
    pub(crate) async fn check_settled(self, keys: &[ItemKey]) -> Result<(), Fault> {
        let mut gets = vec![];
        for key in keys {
            self.store.assert_granted(Verb::Get, Partition::Shelf(key.shelf));
            let get = Get::builder().table_name(self.table(key.shelf)).set_key(Some(self.key_attributes(key)));
            gets.push(TransactGetItem::builder().get(get.build()?).build());
        }
        self.store.client.transact_get_items().set_transact_items(Some(gets)).send().boxed().await?;
        Ok(())
    }
}
