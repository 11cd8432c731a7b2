//! When each business next has news to send.

use aws_sdk_dynamodb::types::AttributeValue;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::time::Instant;

use crate::item::{FORMAT, Item, past, sortable};
use crate::read::Range;
use crate::{Fault, Store};

/// Like the registry, it belongs to no business. One query then tells that an idle deployment has nothing to do.
const DUE: &str = "#due";

/// A promise to look at a business. It stands until that has been done, so a crash loses nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Due {
    pub business: BusinessId,
    key: String,
}

impl Due {
    /// Two with the same business, time and `tag` are one.
    pub fn new(business: BusinessId, at: Instant, tag: &str) -> Self {
        Self { key: format!("{}#{business}#{tag}", sortable(at)), business }
    }
}

impl Store {
    pub async fn promise(&self, due: &Due) -> Result<(), Fault> {
        let item = Item {
            pk: DUE.into(),
            sk: due.key.clone(),
            format: FORMAT,
            data: serde_json::to_string(due)?,
            ..Item::default()
        };
        self.client
            .put_item()
            .table_name(&self.tables.scratch)
            .set_item(Some(serde_dynamo::to_item(item)?))
            .send()
            .await?;
        Ok(())
    }

    pub async fn due(&self, now: Instant) -> Result<Vec<Due>, Fault> {
        let range = Range::whole(&self.tables.scratch, DUE.into()).between("0", past(sortable(now)));
        self.query(range, usize::MAX).await?.iter().map(Item::value).collect()
    }

    pub async fn keep_promise(&self, due: &Due) -> Result<(), Fault> {
        let request =
            self.client.delete_item().table_name(&self.tables.scratch).key("pk", AttributeValue::S(DUE.into()));
        request.key("sk", AttributeValue::S(due.key.clone())).send().await?;
        Ok(())
    }
}
