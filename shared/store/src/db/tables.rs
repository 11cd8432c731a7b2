//! The three tables. `template.yaml` declares the same ones for AWS.

use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::types::{
    AttributeDefinition, BillingMode, GlobalSecondaryIndex, KeySchemaElement, KeyType, Projection, ProjectionType,
    ScalarAttributeType, TimeToLiveSpecification,
};

use crate::db::fault::Fault;

/// The names of the tables. They are separate so that IAM can tell them apart: a look-up writes to the log and to scratch, but
/// never to the diary.
#[derive(Clone, Debug)]
pub struct Tables {
    pub diary: String,
    pub audit: String,
    /// What is not the diary and mostly expires: previews, receipts, rate counters, the waitlist and the outbox.
    pub scratch: String,
}

/// A table's own key, or an index over it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Index {
    pub name: Option<&'static str>,
    pub partition: &'static str,
    pub sort: &'static str,
}

pub(crate) const PRIMARY: Index = Index { name: None, partition: "pk", sort: "sk" };
pub(crate) const BY_TIME: Index = Index { name: Some("by_time"), partition: "pk", sort: "time" };
pub(crate) const BY_SUBJECT: Index = Index { name: Some("by_subject"), partition: "subject", sort: "sk" };

impl Index {
    fn schema(self) -> Result<Option<Vec<KeySchemaElement>>, Fault> {
        let element = |name, kind| KeySchemaElement::builder().attribute_name(name).key_type(kind).build();
        Ok(Some(vec![element(self.partition, KeyType::Hash)?, element(self.sort, KeyType::Range)?]))
    }
}

impl Tables {
    pub fn local() -> Self {
        Self { diary: "diary".into(), audit: "audit".into(), scratch: "scratch".into() }
    }

    pub(crate) async fn create_missing(&self, client: &Client) -> Result<(), Fault> {
        let existing = client.list_tables().send().await?.table_names.unwrap_or_default();
        let Self { diary, audit, scratch } = self;
        for (table, indexes) in [(diary, &[][..]), (audit, &[BY_TIME, BY_SUBJECT]), (scratch, &[])] {
            if !existing.contains(table) {
                self.create(client, table, indexes).await?;
            }
        }
        Ok(())
    }

    async fn create(&self, client: &Client, table: &str, indexes: &[Index]) -> Result<(), Fault> {
        let mut request = client.create_table().table_name(table).billing_mode(BillingMode::PayPerRequest);
        let keys = indexes.iter().chain([&PRIMARY]).flat_map(|index| [index.partition, index.sort]);
        for name in keys.collect::<std::collections::BTreeSet<_>>() {
            let attribute = AttributeDefinition::builder().attribute_name(name).attribute_type(ScalarAttributeType::S);
            request = request.attribute_definitions(attribute.build()?);
        }
        for index in indexes {
            let built = GlobalSecondaryIndex::builder()
                .set_index_name(index.name.map(String::from))
                .set_key_schema(index.schema()?)
                .projection(Projection::builder().projection_type(ProjectionType::All).build());
            request = request.global_secondary_indexes(built.build()?);
        }
        match request.set_key_schema(PRIMARY.schema()?).send().await {
            Err(error) if error.as_service_error().is_some_and(|it| it.is_resource_in_use_exception()) => return Ok(()),
            result => result?,
        };
        if table == self.scratch {
            let expiry = TimeToLiveSpecification::builder().attribute_name("expires").enabled(true).build()?;
            client.update_time_to_live().table_name(table).time_to_live_specification(expiry).send().await?;
        }
        Ok(())
    }
}
