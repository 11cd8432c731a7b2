//! The tables as someone with direct access to DynamoDB sees and edits them.

use serde_json::{Value, json};
use slotkeeper_embedded::{Answer, Database};

/// One item, in DynamoDB's JSON.
#[derive(Clone, Debug, PartialEq)]
pub struct Item(pub Value);

impl Item {
    pub fn text(&self, attribute: &str) -> &str {
        self.0[attribute]["S"].as_str().unwrap_or_default()
    }

    pub fn set(&mut self, attribute: &str, text: &str) {
        self.0[attribute] = json!({"S": text});
    }

    pub fn shelf(&self) -> &str {
        self.text("pk").rsplit('#').next().unwrap_or_default()
    }

    pub fn seq(&self) -> u64 {
        self.0["seq"]["N"].as_str().and_then(|seq| seq.parse().ok()).unwrap_or_default()
    }

    pub fn data(&self) -> Value {
        serde_json::from_str(self.text("data")).unwrap_or_default()
    }

    pub fn key(&self) -> Value {
        json!({"pk": self.0["pk"], "sk": self.0["sk"]})
    }
}

pub fn request(database: &Database, operation: &str, body: &Value) -> Value {
    let Answer(status, reply) = database.answer(operation, body.to_string().as_bytes());
    assert_eq!(status, 200, "{reply}");
    serde_json::from_str(&reply).expect("the database answers in JSON")
}

/// Every item of a table, in key order.
pub fn scan(database: &Database, table: &str) -> Vec<Item> {
    let mut items = vec![];
    let mut body = json!({"TableName": table});
    loop {
        let mut page = request(database, "Scan", &body);
        items.extend(page["Items"].as_array().into_iter().flatten().cloned().map(Item));
        body["ExclusiveStartKey"] = page["LastEvaluatedKey"].take();
        if body["ExclusiveStartKey"].is_null() {
            items.sort_by(|a, b| (a.text("pk"), a.text("sk")).cmp(&(b.text("pk"), b.text("sk"))));
            return items;
        }
    }
}

pub fn put(database: &Database, table: &str, item: &Item) {
    request(database, "PutItem", &json!({"TableName": table, "Item": item.0}));
}

pub fn delete(database: &Database, table: &str, item: &Item) {
    request(database, "DeleteItem", &json!({"TableName": table, "Key": item.key()}));
}
