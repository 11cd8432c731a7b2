//! Someone who can write to the tables cannot do so unnoticed.

use serde_json::json;
use sha2::{Digest, Sha256};
use slotkeeper_checkpoint::{Order, RestartOrder};
use slotkeeper_embedded::Database;
use slotkeeper_tests::line::Line;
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
        items.into_iter().for_each(|item| put(&self.shop.database, table, &item));
    }

    fn delete(&self, table: &str, items: impl IntoIterator<Item = Item>) {
        items.into_iter().for_each(|item| delete(&self.shop.database, table, &item));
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

fn rehashed(mut entry: Item) -> Item {
    entry.set("hash", &hex::encode(Sha256::digest(entry.text("data"))));
    entry
}

#[tokio::test]
async fn a_customers_record_a_search_term_or_a_bar() {
    let scene = Scene::new().await;
    done(scene.shop.staff("set_customer", json!({"customer_phone": CARLA, "barred": true, "note": "Rude"})).await);
    let key = scene.find("diary", "customers", "")[0].text("sk").to_owned();
    for (shelf, part, from, to) in [
        ("customers", "", "confirmed", "no_show"),
        ("customers", "", "Carla", "Clara"),
        ("customers", "", r#","is_noted":true"#, ""),
        ("terms", "carla", key.as_str(), "0000000000000000"),
        ("phones", "", "true", "false"),
        ("phone_records", "", "Rude", "Kind"),
    ] {
        let item = scene.find("diary", shelf, part).remove(0);
        scene.put("diary", [edited(item.clone(), from, to)]);
        scene.is_caught(&[]).await;
        scene.delete("diary", [item.clone()]);
        scene.is_caught(&[shelf]).await;
        let said = scene.shop.verify(json!({})).await.to_string().to_lowercase();
        assert!(["carla", &key, &CARLA[3..]].iter().all(|personal| !said.contains(personal)), "{said}");
        scene.put("diary", [item]);
        done(scene.shop.verify(json!({})).await);
    }
    scene.put("diary", [edited(scene.find("diary", "terms", "carla").remove(0), "carla", "mallory")]);
    scene.is_caught(&["terms"]).await;
}

#[tokio::test]
async fn a_request_deleted_or_led_to_another_booking() {
    let scene = Scene::new().await;
    let late = scene.shop.seat(json!({"date": TODAY, "time": "15:00"})).await;
    assert_eq!(outcome(&scene.shop.cancel(&late).await), "pending_approval");
    scene.catches_any_change_to("requests", &late, &scene.ids[0]).await;
    assert!(scene.hourly().await.unwrap_err().contains("requests"));
}

#[tokio::test]
async fn a_request_added_in_the_table() {
    let scene = Scene::new().await;
    done(scene.shop.cancel(&scene.shop.seat(json!({"date": TODAY, "time": "15:00"})).await).await);
    let mut forged = scene.find("diary", "requests", "").remove(0);
    forged.set("sk", "RQ-23456789");
    scene.put("diary", [forged]);
    scene.is_caught(&["requests", "added"]).await;
}

#[tokio::test]
async fn a_phones_count_toward_its_limits_edited_or_deleted() {
    Scene::new().await.catches_any_change_to("visits", "verified", "unverified").await;
}

#[tokio::test]
async fn a_phones_count_given_to_another_phone() {
    let scene = Scene::new().await;
    scene.put("diary", [edited(scene.find("diary", "visits", "").remove(0), CARLA, &phone(1))]);
    scene.is_caught(&["visits", "added"]).await;
}

/// A scene with an imported booking of last week, whose id is given.
async fn with_an_import() -> (Scene, serde_json::Value) {
    let scene = Scene::new().await;
    scene.shop.import(vec![wish(json!({"date": "2027-01-05", "customer_phone": phone(1)}))]).await;
    let id = scene.shop.staff("bookings", json!({"from": "2027-01-05", "to": "2027-01-05"})).await["bookings"][0]["id"]
        .take();
    (scene, id)
}

#[tokio::test]
async fn an_erased_imports_row_edited_or_deleted() {
    let (scene, id) = with_an_import().await;
    done(scene.shop.staff("move", json!({"booking_id": id, "new_date": "2027-01-06", "new_time": "10:00"})).await);
    done(scene.shop.staff("erase", json!({"customer_phone": phone(1)})).await);
    done(scene.shop.staff("set_status", json!({"booking_id": id, "status": "completed"})).await);
    scene.catches_any_change_to("erased", "ana", "bia").await;
}

#[tokio::test]
async fn an_import_that_is_first_moved_after_its_erasure_raises_no_alarm() {
    let (scene, id) = with_an_import().await;
    done(scene.shop.staff("erase", json!({"customer_phone": phone(1)})).await);
    done(scene.shop.staff("move", json!({"booking_id": id, "new_date": "2027-01-06", "new_time": "10:00"})).await);
    done(scene.shop.verify(json!({})).await);
}

#[tokio::test]
async fn an_edited_entry() {
    let scene = Scene::new().await;
    let forged = edited(scene.entry(4), r#""actor":"staff""#, r#""actor":"someone else""#);
    scene.put("audit", [forged.clone()]);
    scene.is_caught(&["Entry 4 of the chain changes was edited"]).await;
    scene.put("audit", [rehashed(forged)]);
    scene.is_caught(&["Entry 5 of the chain changes does not follow"]).await;
}

#[tokio::test]
async fn an_entry_hidden_from_listings() {
    let scene = Scene::new().await;
    let mut hidden = scene.entry(4);
    hidden.set("subject", "elsewhere");
    scene.put("audit", [hidden]);
    scene.is_caught(&["Entry 4 ", "edited"]).await;
}

#[tokio::test]
async fn a_removed_entry() {
    let scene = Scene::new().await;
    scene.delete("audit", [scene.entry(4)]);
    scene.is_caught(&["Entry 4 of the chain changes is missing"]).await;
}

#[tokio::test]
async fn an_inserted_entry() {
    let scene = Scene::new().await;
    let mut inserted = scene.entry(4);
    inserted.set("sk", "changes#000000000008");
    scene.put("audit", [inserted.clone()]);
    scene.is_caught(&["Entry 8 ", "inserted"]).await;
    inserted.set("sk", "changes#000000000004a");
    scene.put("audit", [inserted]);
    scene.is_caught(&["stray", "000000000004a"]).await;
}

#[tokio::test]
async fn reordered_entries() {
    let scene = Scene::new().await;
    let (mut fourth, mut fifth) = (scene.entry(4), scene.entry(5));
    std::mem::swap(&mut fourth.0["sk"], &mut fifth.0["sk"]);
    scene.put("audit", [fourth, fifth]);
    scene.is_caught(&["Entry 4 ", "reordered"]).await;
}

#[tokio::test]
async fn a_cut_tail() {
    let scene = Scene::new().await;
    scene.undo_the_move();
    scene.is_caught(&["Entry 7 ", "cut off"]).await;
    assert!(scene.hourly().await.unwrap_err().contains("Entry 7 "));
}

#[tokio::test]
async fn a_wiped_chain() {
    let scene = Scene::new().await;
    scene.hourly().await.unwrap();
    scene.delete("audit", scene.find("audit", "log", "calls-"));
    scene.is_caught(&["Entry 1 of the chain calls-2027-01", "wiped"]).await;
}

#[tokio::test]
async fn a_wiped_business() {
    let scene = Scene::new().await;
    ["diary", "audit"].iter().for_each(|table| scene.delete(table, scan(&scene.shop.database, table)));
    assert!(scene.hourly().await.unwrap_err().starts_with("aurora: "));
}

#[tokio::test]
async fn a_recomputed_chain() {
    let scene = Scene::new().await;
    let (mut from, mut to) = (r#""actor":"staff""#.to_owned(), r#""actor":"someone else""#.to_owned());
    for entry in (4..=7).map(|seq| scene.entry(seq)) {
        let forged = rehashed(edited(entry.clone(), &from, &to));
        (from, to) = (entry.text("hash").into(), forged.text("hash").into());
        scene.put("audit", [forged]);
    }
    scene.is_caught(&["Entry 7 ", "recomputed"]).await;
    assert!(scene.hourly().await.is_err());
}

#[tokio::test]
async fn a_booking_edited_in_the_table() {
    for (copy, place) in ["table, after entry 4", "agenda", "history"].into_iter().enumerate() {
        let scene = Scene::new().await;
        scene.put("diary", [edited(scene.booking(1).remove(copy), "8000", "1000")]);
        scene.is_caught(&[&scene.ids[1], "edited", place]).await;
    }
}

#[tokio::test]
async fn a_booking_added_in_the_table() {
    for copies in [0..3, 1..2] {
        let scene = Scene::new().await;
        scene.put("diary", scene.booking(1).drain(copies).map(|item| edited(item, &scene.ids[1], "BK-23456789")));
        scene.is_caught(&["BK-23456789", "added"]).await;
    }
}

#[tokio::test]
async fn a_booking_deleted_from_the_table() {
    let scene = Scene::new().await;
    scene.delete("diary", scene.booking(1));
    scene.is_caught(&[&scene.ids[1], "deleted"]).await;
}

#[tokio::test]
async fn a_booked_time_freed_in_the_table() {
    let scene = Scene::new().await;
    scene.delete("diary", scene.find("diary", "days", THU));
    scene.is_caught(&[&scene.ids[0], "days"]).await;
}

#[tokio::test]
async fn a_key_given_a_greater_role() {
    let scene = Scene::new().await;
    scene.put("diary", [edited(scene.find("diary", "keys", "").remove(0), "front_desk", "owner")]);
    scene.is_caught(&["keys#KEY-", "edited"]).await;
}

#[tokio::test]
async fn an_edit_that_an_honest_change_then_wrote_over() {
    let scene = Scene::new().await;
    scene.put("diary", scene.booking(1).into_iter().map(|item| edited(item, "8000", "1000")));
    done(scene.shop.cancel(&scene.ids[1]).await);
    scene.is_caught(&[&scene.ids[1], "before entry 8"]).await;
    assert!(scene.hourly().await.is_err());
}

#[tokio::test]
async fn an_old_revision_put_back_and_then_written_over() {
    let scene = Scene::new().await;
    scene.delete("diary", scan(&scene.shop.database, "diary"));
    scene.put("diary", scene.earlier.clone());
    done(scene.shop.cancel(&scene.ids[0]).await);
    scene.is_caught(&[&scene.ids[0], "before entry 8"]).await;
}

#[tokio::test]
async fn the_hourly_check_reads_only_what_is_new_and_never_vouches_for_a_broken_log() {
    let scene = Scene::new().await;
    assert_eq!([scene.hourly().await, scene.hourly().await], [Ok(1), Ok(0)], "the scene's own verify was logged");
    let id = scene.shop.seat(json!({"time": "16:00"})).await;
    let kept = scene.shop.vault().latest(&"aurora".to_owned().try_into().unwrap()).await.unwrap();
    assert!(kept.is_some());
    scene.delete("diary", scene.find("diary", "bookings", &id));
    assert!(scene.hourly().await.unwrap_err().contains(&id));
    assert_eq!(scene.shop.vault().latest(&"aurora".to_owned().try_into().unwrap()).await.unwrap(), kept);
}

#[tokio::test]
async fn after_a_restore_the_log_goes_on_with_the_restart_on_record() {
    let scene = Scene::new().await;
    scene.undo_the_move();
    let restart =
        RestartOrder { business: "aurora".to_owned().try_into().unwrap(), by: "Ana".into(), reason: "Restored".into() };
    slotkeeper_checkpoint::run(&scene.shop.engine, &scene.shop.vault(), Order { restart: Some(restart) })
        .await
        .unwrap();
    scene.shop.seat(json!({"time": "16:00"})).await;
    scene.hourly().await.unwrap();
    let restarts = scene.shop.verify(json!({})).await["checkpoint"]["restarts"].take();
    assert_eq!((each(&restarts, "by"), &restarts[0]["gave_up"]["changes"]["seq"]), (vec!["Ana"], &json!(7)));
}

/// The hourly check's queries of the log, in order: each one's business, and the key that it starts from.
async fn queries_of_the_hourly_check(shop: &Shop, line: &Line) -> Vec<(String, String)> {
    line.state().transcript = Some(vec![]);
    slotkeeper_checkpoint::run(&shop.engine, &shop.vault(), Order::default()).await.expect("a whole log");
    let query = |(_, request, _): (String, String, String)| {
        let values = serde_json::from_str::<serde_json::Value>(&request).ok()?["ExpressionAttributeValues"].take();
        Some((values[":partition"]["S"].as_str()?.strip_suffix("#log")?.into(), values[":from"]["S"].as_str()?.into()))
    };
    line.state().transcript.take().unwrap_or_default().into_iter().filter_map(query).collect()
}

async fn watched_salon() -> (Shop, Line) {
    let (shop, line) = Line::to(Database::in_memory().expect("a database")).await;
    (shop.furnished(salon()).await, line)
}

#[tokio::test]
async fn the_hourly_check_reads_every_businesss_changes_before_anyones_other_calls() {
    let (shop, line) = watched_salon().await;
    let second = with(salon(), json!({"id": "zenith"}));
    done(shop.staff("apply", json!({"config": second, "business": "zenith", "create": true})).await);
    let queries = queries_of_the_hourly_check(&shop, &line).await;
    let order: Vec<_> =
        queries.iter().map(|(business, from)| (business.as_str(), from.starts_with("changes"))).collect();
    assert_eq!(order, [("aurora", true), ("zenith", true), ("aurora", false), ("zenith", false)]);
}

#[tokio::test(start_paused = true)]
async fn an_hourly_check_that_runs_out_of_time_fails_and_the_next_goes_on_from_there() {
    let (shop, line) = watched_salon().await;
    for hour in 10..16 {
        shop.seat(json!({"time": format!("{hour}:00")})).await;
    }
    // The list of businesses takes one second, and the first page of four entries takes the rest.
    line.state().delay = std::time::Duration::from_secs(1);
    let deadline = tokio::time::Instant::now() + std::time::Duration::from_secs(2);
    let failure = slotkeeper_checkpoint::run_until(deadline, &shop.engine, &shop.vault(), Order::default()).await;
    assert!(
        failure.unwrap_err().starts_with("aurora: It could not be checked: time ran out before the end of its changes")
    );
    let next = slotkeeper_checkpoint::run(&shop.engine, &shop.vault(), Order::default()).await;
    assert_eq!(next.map(|summary| summary.entries), Ok(4));
}

#[tokio::test]
async fn the_hourly_check_seals_a_finished_month_and_then_passes_over_it() {
    let (shop, line) = watched_salon().await;
    done(shop.slots(json!({})).await);
    queries_of_the_hourly_check(&shop, &line).await;
    shop.at("2027-01-31T23:59:00Z");
    done(shop.call("list_services", json!({})).await);
    shop.at("2027-02-02T12:00:00Z");
    let sealing = slotkeeper_checkpoint::run(&shop.engine, &shop.vault(), Order::default()).await;
    assert_eq!(sealing.map(|summary| summary.entries), Ok(1));
    let queries = queries_of_the_hourly_check(&shop, &line).await;
    assert!(queries.iter().all(|(_, from)| from.as_str() >= "calls-2027-02"), "{queries:?}");
}

#[tokio::test]
async fn a_sealed_month_that_is_wiped_is_caught_by_a_full_check() {
    let scene = Scene::new().await;
    scene.shop.at("2027-02-02T12:00:00Z");
    scene.hourly().await.unwrap();
    scene.delete("audit", scene.find("audit", "log", "calls-2027-01"));
    scene.is_caught(&["calls-2027-01", "wiped"]).await;
}

#[tokio::test]
async fn a_checkpoint_that_seals_no_month_has_every_month_checked() {
    let scene = Scene::new().await;
    scene.shop.at("2027-02-02T12:00:00Z");
    let mut unsealed = scene.shop.verify(json!({})).await["checkpoint"].take();
    assert!(unsealed.as_object_mut().unwrap().remove("sealed_before").is_some());
    scene.shop.vault().keep(&serde_json::from_value(unsealed).unwrap()).await.unwrap();
    scene.delete("audit", scene.find("audit", "log", "calls-2027-01"));
    assert!(scene.hourly().await.unwrap_err().contains("wiped"));
}
