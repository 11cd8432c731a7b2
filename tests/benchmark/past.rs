//! A long past, written straight into the tables. Making it by real calls would take an hour.

use chrono::{Days, NaiveDate};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use slotkeeper_embedded::Database;
use slotkeeper_tests::shop::{CARLA, Shop};
use slotkeeper_tests::tables::{Item, request, scan};

fn put_all(database: &Database, table: &str, items: impl Iterator<Item = Value>) {
    let mut puts = items.map(|item| json!({"Put": {"TableName": table, "Item": item}}));
    while let batch @ [_, ..] = &puts.by_ref().take(100).collect::<Vec<Value>>()[..] {
        request(database, "TransactWriteItems", &json!({"TransactItems": batch}));
    }
}

/// Well-formed look-ups, on a chain of January of `year`.
pub fn add_entries(database: &Database, year: u32, count: u64) {
    let (chain, at, mut prev) = (format!("calls-{year}-01-000"), format!("{year}-01-01T12:00:00"), String::new());
    let entry = |seq: u64| {
        let text = json!({
            "business": "aurora", "chain": chain, "seq": seq, "prev": prev, "at": format!("{at}Z"),
            "call": format!("{seq:032x}"), "actor": "key:KEY-23456789", "tool": "find_slots", "outcome": "ok",
        });
        let (text, sk) = (text.to_string(), format!("{chain}#{seq:012}"));
        prev = hex::encode(Sha256::digest(&text));
        json!({
            "pk": {"S": "aurora#log"}, "sk": {"S": sk}, "format": {"N": "1"}, "seq": {"N": seq.to_string()},
            "data": {"S": text}, "hash": {"S": prev}, "time": {"S": format!("{at}.000000Z#{sk}")},
        })
    };
    put_all(database, "audit", (1..=count).map(entry));
}

/// Copies of one real booking, with other ids, phones and dates from 2015 to 2024.
pub async fn add_bookings(shop: &Shop, numbers: std::ops::Range<u64>) {
    let (model, date) = (Shop::open(crate::round::business()).await, "2015-01-01");
    let id = model.seat(json!({"date": date})).await;
    let items: Vec<Item> =
        scan(&model.database, "diary").into_iter().filter(|item| item.text("sk").contains(&id)).collect();
    let first: NaiveDate = date.parse().expect("a date");
    let copies = numbers.flat_map(|n| items.iter().map(move |item| (n, item.clone()))).map(|(n, mut item)| {
        let (day, phone) = ((first + Days::new(n % 3650)).to_string(), format!("+55119444{:05}", n % 20_000));
        for attribute in ["sk", "data"] {
            item.set(
                attribute,
                &item.text(attribute).replace(&id, &format!("BK-{n:08}")).replace(date, &day).replace(CARLA, &phone),
            );
        }
        item.0
    });
    put_all(&shop.database, "diary", copies);
}
