//! `verify` catches any change to the log itself.

use sha2::{Digest, Sha256};
use slotkeeper_tests::tables::{Item, scan};

use super::{Scene, edited};

fn rehashed(mut entry: Item) -> Item {
    entry.set("hash", &hex::encode(Sha256::digest(entry.text("data"))));
    entry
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
