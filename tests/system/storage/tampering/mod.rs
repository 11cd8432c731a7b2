//! Someone who can write to the tables cannot do so unnoticed.

mod checkpoints;
mod diary;
mod log;

use serde_json::json;
use slotkeeper_checkpoint::Order;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::{Item, delete, put, scan};

/// A salon whose `changes` chain is: 1 the file, 2 a key, 3 to 6 four bookings, 7 a move of the first.
struct Scene {
    shop: Shop,
    ids: Vec<String>,
    /// The diary as it was before the move.
    earlier: Vec<Item>,
}

impl Scene {
    async fn new() -> Self {
        let (shop, mut ids) = (Shop::open(salon()).await, vec![]);
        for hour in 10..14 {
            ids.push(shop.seat(json!({"time": format!("{hour}:00")})).await);
        }
        let earlier = scan(&shop.database, "diary");
        done(shop.reschedule(&ids[0], THU, "10:00").await);
        let scene = Self { shop, ids, earlier };
        scene.hourly().await.expect("a whole log");
        done(scene.shop.verify(json!({})).await);
        scene
    }

    async fn hourly(&self) -> Result<u64, String> {
        slotkeeper_checkpoint::run(&self.shop.engine, &self.shop.vault(), Order::default()).await.map(|it| it.entries)
    }

    fn find(&self, table: &str, shelf: &str, key_part: &str) -> Vec<Item> {
        let items = scan(&self.shop.database, table).into_iter();
        items.filter(|item| item.shelf() == shelf && item.text("sk").contains(key_part)).collect()
    }

    fn entry(&self, seq: u64) -> Item {
        self.find("audit", "log", &format!("changes#{seq:012}")).remove(0)
    }

    fn put(&self, table: &str, items: impl IntoIterator<Item = Item>) {
        for item in items {
            put(&self.shop.database, table, &item);
        }
    }

    fn delete(&self, table: &str, items: impl IntoIterator<Item = Item>) {
        for item in items {
            delete(&self.shop.database, table, &item);
        }
    }

    /// Puts the diary and the log back to before the move, leaving them in perfect agreement.
    fn undo_the_move(&self) {
        self.delete("audit", [self.entry(7)]);
        self.delete("diary", scan(&self.shop.database, "diary"));
        self.put("diary", self.earlier.clone());
    }

    /// Every item that stands for booking `n`: the record and its copies.
    fn booking(&self, n: usize) -> Vec<Item> {
        ["bookings", "agenda", "history"].iter().flat_map(|shelf| self.find("diary", shelf, &self.ids[n])).collect()
    }

    /// Editing the first item of `shelf` is caught, and so is deleting it.
    async fn catches_any_change_to(&self, shelf: &str, from: &str, to: &str) {
        done(self.shop.verify(json!({})).await);
        let item = self.find("diary", shelf, "").remove(0);
        let mut forged = item.clone();
        forged.set("data", &item.text("data").replace(from, to));
        self.put("diary", [forged]);
        self.is_caught(&[shelf]).await;
        self.delete("diary", [item]);
        self.is_caught(&[shelf]).await;
    }

    async fn is_caught(&self, words: &[&str]) {
        let reply = self.shop.verify(json!({})).await;
        assert_eq!(outcome(&reply), "audit_broken");
        assert!(words.iter().all(|word| reply["message"].as_str().is_some_and(|it| it.contains(word))), "{reply}");
    }
}

fn edited(mut item: Item, from: &str, to: &str) -> Item {
    for attribute in ["sk", "data"] {
        item.set(attribute, &item.text(attribute).replace(from, to));
    }
    item
}
