//! Rewriting a quiet diary as format 1 or 2 would have stored it, with a log that agrees.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::revision::text;
use super::transactions::{Commit, TransactItem};
use super::wire::Wire;
use crate::shop::list_or_none;
use crate::tables::{self, Item};

/// The notes that format 2 kept under a number. The first two are on one customer, and the last on someone with no booking.
fn notes_of_format_2(phone: &str) -> Value {
    let note = |name: &str, words: &str| json!({"name": name, "text": format!("{words} {}", &phone[10..])});
    json!([note("Carla Dias", "Allergy"), note("Dias, Carla", "Deaf"), note("", "Landline"), note("Olga", "Owes")])
}

fn digest(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

fn remove(object: Option<&mut Value>, field: &str) {
    if let Some(Value::Object(fields)) = object {
        fields.remove(field);
    }
}

/// Whether only format 3 has the item. The earlier format's histories are made afresh.
fn is_of_format_3(item: &Item) -> bool {
    item.shelf().starts_with("customer") || item.shelf() == "file_revision"
}

struct Rewriter {
    format: u8,
    /// The digest of each rewritten record and log entry, by the digest that it had.
    digests: BTreeMap<String, String>,
}

impl Rewriter {
    fn rewrite(&mut self, item: &mut Item) {
        let mut data = item.data();
        match item.shelf() {
            "bookings" | "agenda" | "history" | "waiting" | "series" => remove(data.get_mut("customer"), "id"),
            "visits" => {
                for active in data.as_array_mut().into_iter().flatten() {
                    remove(Some(active), "customer");
                }
            }
            "business" => {
                remove(Some(&mut data), "has_customer_ids");
                data["has_customers"] = (self.format == 2).into();
                data["has_no_calendars"] = (self.format == 2).into();
            }
            "phone_records" | "phones" => data["notes"] = notes_of_format_2(text(&data["phone"])),
            "log" => {
                remove(data.get_mut("change"), "made");
                for pointer in ["/prev", "/change/digest", "/change/before/digest"] {
                    if let Some(old) = data.pointer_mut(pointer)
                        && let Some(new) = self.digests.get(text(old))
                    {
                        *old = new.as_str().into();
                    }
                }
            }
            _ => return,
        }
        let data = data.to_string();
        self.digests.insert(digest(item.text("data")), digest(&data));
        if item.shelf() == "log" {
            item.set("hash", &digest(&data));
        }
        item.set("data", &data);
        item.0["format"] = json!({"N": self.format.to_string()});
    }
}

/// Format 2's histories and search terms, from those of format 3 in `diary`. Format 2 had a history for each spelling of a name.
fn histories_of_format_2(diary: &[Item]) -> Vec<Item> {
    let bookings = diary.iter().filter(|item| item.shelf() == "bookings");
    let contacts: BTreeMap<&str, Value> = bookings.map(|it| (it.text("sk"), it.data()["customer"].take())).collect();
    let mut found = BTreeMap::<(&str, String), (&Item, Value)>::new();
    for item in diary.iter().filter(|item| item.shelf() == "customers") {
        let (number, _) = item.text("sk").split_once('#').expect("a number and an id");
        for listed in list_or_none(&item.data()["bookings"]) {
            let contact = &contacts[text(&listed["id"])];
            let name = text(&contact["name"]).to_lowercase();
            let key = digest(&format!("{}:{number}{}:{name}", number.len(), name.len()))[..16].to_owned();
            let empty = json!({"person": {"name": contact["name"], "phone": contact["phone"]}, "bookings": []});
            let (_, history) = found.entry(("customers", key.clone())).or_insert((item, empty));
            history["bookings"].as_array_mut().expect("a list").push(listed.clone());
            let digits = format!("#{}", &number[number.len() - 4..]);
            found.insert(("terms", digits), (item, json!({"people": [key]})));
        }
    }
    let stored = |((shelf, key), (like, data)): ((&str, String), (&Item, Value))| {
        let mut item = like.clone();
        item.set("pk", &like.text("pk").replace("customers", shelf));
        item.set("sk", &key);
        item.set("data", &data.to_string());
        item
    };
    found.into_iter().map(stored).collect()
}

impl Wire {
    /// Rewrites the tables, and the commits that the checker will replay. Only staff may have booked so far, each time with a
    /// number, and no customer's record may have changed since it was made.
    pub fn rewrite_in_format(&self, format: u8) {
        let diary = tables::scan(&self.database, "diary");
        let mut rewriter = Rewriter { format, digests: BTreeMap::new() };
        let mut state = self.state();
        for Commit { actions, .. } in &mut state.commits {
            actions.retain(|action| !is_of_format_3(&action.item));
            // An entry names the digests of its record and of the entry before it.
            actions.sort_by_key(|action| action.item.shelf() == "log");
            for action in actions.iter_mut().filter(|action| action.kind == "Put") {
                rewriter.rewrite(&mut action.item);
                if action.item.shelf() == "log" {
                    tables::put(&self.database, &action.table, &action.item);
                }
            }
        }
        if format == 2 {
            for item in histories_of_format_2(&diary) {
                tables::put(&self.database, "diary", &item);
                state.commits.last_mut().expect("a commit").actions.push(TransactItem::put("diary", item));
            }
        }
        for mut item in diary {
            if is_of_format_3(&item) {
                tables::delete(&self.database, "diary", &item);
            } else {
                rewriter.rewrite(&mut item);
                tables::put(&self.database, "diary", &item);
            }
        }
    }
}
