//! Transactions as DynamoDB runs them: conditions first, then the writes bit by bit, with the items locked against
//! other transactions but not against plain reads.

use rand::RngExt;
use rand::seq::SliceRandom;
use serde_json::{Value, json};
use slotkeeper_embedded::Answer;
use tokio::time::Instant;

use super::wire::{Wire, error};
use crate::shop::list_or_none;
use crate::tables::{self, Item};

/// Every write condition, by the shelf of its item. A `check` is one on an item that is not written.
pub const GUARDS: [&str; 40] = [
    "receipts",
    "log",
    "days",
    "visits",
    "bookings",
    "blocks",
    "keys",
    "business",
    "file_revision check",
    "waiters",
    "public",
    "callers",
    "alerts",
    "customers",
    "customer_terms",
    "phone_records",
    "phones",
    "phones check",
    "customers check",
    "bookings check",
    "messages",
    "wide_blocks",
    "wide_blocks check",
    "sessions",
    "calendars",
    "accounts",
    "usage",
    "endpoints",
    "feeds",
    "outbox",
    "post",
    "due",
    "holidays",
    "accounts check",
    "customer_records",
    "customer_records check",
    "customer_names",
    "texted check",
    "days check",
    "series_dates",
];

/// The write conditions that keep money right. Only runs with money meet those that are not in [`GUARDS`].
pub const MONEY_GUARDS: [&str; 6] =
    ["checkouts", "bookings", "customers", "customers check", "customer_records", "customer_records check"];

/// One action of a transaction.
#[derive(Clone, Debug)]
pub struct TransactItem {
    /// `Put`, `Delete` or `ConditionCheck`.
    pub kind: String,
    pub table: String,
    /// The whole item for a put, and otherwise only its key.
    pub item: Item,
    action: Value,
    /// It is in a transaction that notes a text under its number.
    is_for_a_text: bool,
}

impl TransactItem {
    fn read(action: &Value) -> Self {
        let (kind, action) = action.as_object().and_then(|it| it.iter().next()).expect("an action");
        let item = Item(action.get("Item").unwrap_or(&action["Key"]).clone());
        Self {
            kind: kind.clone(),
            table: action["TableName"].as_str().unwrap_or_default().into(),
            item,
            action: action.clone(),
            is_for_a_text: false,
        }
    }

    pub fn put(table: &str, item: Item) -> Self {
        Self::read(&json!({"Put": {"TableName": table, "Item": item.0}}))
    }

    fn lock(&self) -> String {
        format!("{} {}", self.table, self.item.key())
    }

    fn guard(&self) -> Option<String> {
        // Only the upgrade checks an endpoint, and a run has just one upgrade, so that condition is dropped with the others.
        let check = if self.kind == "ConditionCheck" && self.item.shelf() != "endpoints" { " check" } else { "" };
        // The outbox shares its shelf with each endpoint's lease.
        let name = if self.item.text("sk") == "outbox" { "outbox" } else { self.item.shelf() };
        // A pack's sale is only ever written with its customer's record.
        let name = if name == "pack_sales" { "customer_records" } else { name };
        let name = if self.is_for_a_text { "texted" } else { name };
        self.action.get("ConditionExpression").map(|_| format!("{name}{check}"))
    }

    fn check(&self) -> Value {
        let mut check = json!({"TableName": self.table, "Key": self.item.key()});
        for part in ["ConditionExpression", "ExpressionAttributeValues", "ReturnValuesOnConditionCheckFailure"] {
            if let Some(value) = self.action.get(part) {
                check[part] = value.clone();
            }
        }
        json!({"ConditionCheck": check})
    }

    fn write(&self) -> Value {
        json!({&self.kind: {"TableName": self.table, if self.kind == "Put" { "Item" } else { "Key" }: self.item.0}})
    }
}

/// A transaction that went through. Between `began` and `ended`, readers may have seen only part of it.
#[derive(Clone, Debug)]
pub struct Commit {
    pub began: Instant,
    pub ended: Instant,
    pub actions: Vec<TransactItem>,
}

fn cancelled(reasons: Vec<Value>) -> Answer {
    let kind = "com.amazonaws.dynamodb.v20120810#TransactionCanceledException";
    Answer(400, json!({"__type": kind, "Message": "Transaction cancelled", "CancellationReasons": reasons}).to_string())
}

fn reason(code: &str, applies: bool) -> Value {
    json!({"Code": if applies { code } else { "None" }})
}

impl Wire {
    pub(super) fn read_transaction(&self, request: &Value) -> Answer {
        let actions: Vec<TransactItem> =
            list_or_none(&request["TransactItems"]).iter().map(TransactItem::read).collect();
        self.conflict(&actions).unwrap_or_else(|| self.forward("TransactGetItems", request))
    }

    pub(super) async fn write(self, request: Value) -> Answer {
        let token = request["ClientRequestToken"].as_str().unwrap_or_default().to_owned();
        let finished = self.state().tokens.get(&token).copied();
        let mut actions: Vec<TransactItem> =
            list_or_none(&request["TransactItems"]).iter().map(TransactItem::read).collect();
        let is_for_a_text = actions.iter().any(|action| action.kind == "Put" && action.item.shelf() == "texted");
        actions.iter_mut().for_each(|action| action.is_for_a_text = is_for_a_text);
        assert!(actions.len() <= 100, "a transaction of {} actions", actions.len());
        let refusal = match finished {
            Some(true) => return Answer(200, "{}".into()),
            Some(false) => Some(error(400, "TransactionInProgressException")),
            None => self
                .conflict(&actions)
                .or_else(|| self.unprovoked_cancellation(&actions))
                .or_else(|| self.failed_conditions(&actions)),
        };
        if let Some(refusal) = refusal {
            return refusal;
        }

        let (position, writes, first_part) = {
            let mut state = self.state();
            state.tokens.insert(token.clone(), false);
            state.locked.extend(actions.iter().map(TransactItem::lock));
            state.commits.push(Commit { began: Instant::now(), ended: Instant::now(), actions: actions.clone() });
            let mut writes: Vec<Value> =
                actions.iter().filter(|action| action.kind != "ConditionCheck").map(TransactItem::write).collect();
            writes.shuffle(&mut state.rng);
            let first_part = state.rng.random_range(1..=writes.len());
            (state.commits.len() - 1, writes, first_part)
        };
        let (first, rest) = writes.split_at(first_part);
        self.delay(3).await;
        tables::request(&self.database, "TransactWriteItems", &json!({"TransactItems": first}));
        self.delay(if !rest.is_empty() && self.strikes("long half-visible", 0.15) { 120 } else { 2 }).await;
        if !rest.is_empty() {
            tables::request(&self.database, "TransactWriteItems", &json!({"TransactItems": rest}));
        }

        let mut state = self.state();
        state.tokens.insert(token, true);
        state.commits[position].ended = Instant::now();
        actions.iter().for_each(|action| _ = state.locked.remove(&action.lock()));
        Answer(200, "{}".into())
    }

    fn conflict(&self, actions: &[TransactItem]) -> Option<Answer> {
        let locked: Vec<bool> = actions.iter().map(|action| self.state().locked.contains(&action.lock())).collect();
        locked.contains(&true).then(|| {
            self.count("transaction conflict");
            cancelled(locked.iter().map(|locked| reason("TransactionConflict", *locked)).collect())
        })
    }

    /// A throttled item, or a conflict with a transaction that was itself cancelled.
    fn unprovoked_cancellation(&self, actions: &[TransactItem]) -> Option<Answer> {
        let code = ["ThrottlingError", "TransactionConflict"]
            .into_iter()
            .find(|_| self.strikes("cancelled transaction", 0.02))?;
        let at = self.state().rng.random_range(0..actions.len());
        Some(cancelled((0..actions.len()).map(|n| reason(code, n == at)).collect()))
    }

    fn failed_conditions(&self, actions: &[TransactItem]) -> Option<Answer> {
        for guard in actions.iter().filter_map(TransactItem::guard) {
            assert!(
                GUARDS.iter().chain(&MONEY_GUARDS).any(|it| *it == guard),
                "the condition on {guard} is missing from GUARDS"
            );
        }
        let is_checked = |action: &&TransactItem| action.guard().is_some() && action.guard().as_deref() != self.without;
        let checks: Vec<Value> = actions.iter().filter(is_checked).map(TransactItem::check).collect();
        checks.first()?;
        let Answer(status, body) = self.forward("TransactWriteItems", &json!({"TransactItems": checks}));
        let answer: Value = serde_json::from_str(&body).expect("JSON");
        let mut reasons = list_or_none(&answer["CancellationReasons"]).iter().cloned();
        let of =
            |action: &TransactItem| if is_checked(&action) { reasons.next().expect(&body) } else { reason("", false) };
        (status != 200).then(|| cancelled(actions.iter().map(of).collect()))
    }
}
