//! Reading by key and by range. Every read of a table is strongly consistent.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use aws_sdk_dynamodb::types::{AttributeValue, Get, KeysAndAttributes, TransactGetItem};
use futures::future::try_join_all;
use serde::de::DeserializeOwned;

use crate::db::item::{Attributes, Item, ItemKey, Stored};
use crate::db::tables::{Index, PRIMARY};
use crate::shelf::Shelf;
use crate::{BusinessStore, Fault, Partition, Store, Verb};

const MAX_KEYS: usize = 100;
const MAX_ROUNDS: u64 = 10;

/// The items of one partition whose sort keys lie from `from` to `to`, both included.
#[derive(Clone, Debug)]
pub(crate) struct Range<'a> {
    pub table: &'a str,
    pub index: Index,
    pub partition: String,
    pub from: String,
    pub to: String,
    pub backwards: bool,
}

impl<'a> Range<'a> {
    pub fn whole(table: &'a str, partition: String) -> Self {
        Self { table, index: PRIMARY, partition, from: "!".into(), to: char::MAX.into(), backwards: false }
    }

    pub fn between(self, from: impl ToString, to: impl ToString) -> Self {
        Self { from: from.to_string(), to: to.to_string(), ..self }
    }

    /// Leaves out the keys up to and including `key`.
    pub fn after(self, key: Option<&str>) -> Self {
        match key {
            Some(key) => Self { from: self.from.clone().max(format!("{key} ")), ..self },
            None => self,
        }
    }

    pub fn backwards(self) -> Self {
        Self { backwards: true, ..self }
    }
}

impl Store {
    /// The first `limit` items, or all if there are fewer. DynamoDB may end a page anywhere, so this follows it on.
    pub(crate) async fn query(&self, range: Range<'_>, limit: usize) -> Result<Vec<Item>, Fault> {
        match range.index.name {
            Some(_) => self.assert_granted(Verb::List, Partition::LogIndexes),
            None => self.assert_allowed(Verb::List, &range.partition),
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
                .await?;
            items.extend(page.items.unwrap_or_default().into_iter().map(Item::from_attributes));
            start = page.last_evaluated_key;
            if start.is_none() {
                break;
            }
        }
        Ok(items)
    }

    /// The SDK does not ask again for the keys that DynamoDB left unprocessed.
    async fn batch_get(&self, table: &str, mut keys: Vec<Attributes>) -> Result<Vec<Item>, Fault> {
        let mut items = vec![];
        for round in 0..MAX_ROUNDS {
            let wanted = KeysAndAttributes::builder().set_keys(Some(keys)).consistent_read(true).build()?;
            let reply = self.client.batch_get_item().request_items(table, wanted).send().await?;
            items.extend(reply.responses.unwrap_or_default().into_values().flatten().map(Item::from_attributes));
            keys = reply.unprocessed_keys.unwrap_or_default().into_values().flat_map(|left| left.keys).collect();
            if keys.is_empty() {
                return Ok(items);
            }
            tokio::time::sleep(Duration::from_millis(10 * round)).await;
        }
        Err(Fault::transient("keys were still unprocessed"))
    }
}

impl BusinessStore<'_> {
    pub(crate) fn shelf(&self, shelf: Shelf) -> Range<'_> {
        Range::whole(self.table(shelf), self.partition(shelf))
    }

    pub(crate) async fn query(&self, range: Range<'_>, limit: usize) -> Result<Vec<Item>, Fault> {
        self.store.query(range, limit).await
    }

    /// Those of `places` that exist, read together. They must be in one table.
    pub(crate) async fn get_many(&self, places: BTreeSet<ItemKey>) -> Result<BTreeMap<ItemKey, Item>, Fault> {
        let places: Vec<ItemKey> = places.into_iter().collect();
        for key in &places {
            self.store.assert_granted(Verb::Get, Partition::Shelf(key.shelf));
        }
        let batches = places.chunks(MAX_KEYS).map(|batch| {
            self.store.batch_get(self.table(batch[0].shelf), batch.iter().map(|place| self.key(place)).collect())
        });
        let items = try_join_all(batches).await?.into_iter().flatten();
        let mut found: BTreeMap<_, _> = items.map(|item| ((item.pk.clone(), item.sk.clone()), item)).collect();
        let take =
            |place: ItemKey| found.remove(&(self.partition(place.shelf), place.sk.clone())).map(|it| (place, it));
        Ok(places.into_iter().filter_map(take).collect())
    }

    /// Fails for as long as another transaction has one of these items half written.
    pub(crate) async fn check_settled(&self, keys: impl IntoIterator<Item = &ItemKey>) -> Result<(), Fault> {
        let mut gets = vec![];
        for key in keys {
            self.store.assert_granted(Verb::Get, Partition::Shelf(key.shelf));
            let get = Get::builder().table_name(self.table(key.shelf)).set_key(Some(self.key(key))).build()?;
            gets.push(TransactGetItem::builder().get(get).build());
        }
        self.store.client.transact_get_items().set_transact_items(Some(gets)).send().await?;
        Ok(())
    }

    pub(crate) async fn get<T: DeserializeOwned>(&self, place: ItemKey) -> Result<Option<Stored<T>>, Fault> {
        self.get_many([place].into()).await?.values().next().map(Item::stored).transpose()
    }
}
