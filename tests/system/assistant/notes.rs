//! Adding a line to a customer's note.

use slotkeeper_rules::base::limits::MAX_CUSTOMER_NOTE;

use super::*;

const FORMULA: &str = "2027-01-11 (assistant): 6N, 20 vol";

/// The owner's assistant, and the id of Carla, who has a booking with Ana.
async fn with_carla() -> (Shop, String) {
    let owner = open(json!({})).await;
    owner.seat(json!({})).await;
    let id = owner.customer_id("carla").await;
    (owner, id)
}

async fn add(who: &Shop, id: &str, note: &str) -> Value {
    who.call("add_customer_note", json!({"customerId": id, "note": note})).await
}

async fn note_of(shop: &Shop, query: &str) -> Value {
    shop.customers(query).await[0]["note"].take()
}

#[tokio::test]
async fn a_line_is_dated_and_follows_what_staff_wrote_and_is_hers_alone() {
    let (owner, id) = with_carla().await;
    owner.seat(json!({"customer_name": "Nina Dias", "time": "12:00"})).await;
    done(owner.set_customer("carla", json!({"note": "Allergic to PPD"})).await);
    let added = add(&owner, &id, "6N,\n  20 vol").await;
    assert_eq!(added, json!({"ok": true, "customerId": id, "name": "Carla Dias", "line": FORMULA, "noChange": false}));
    assert_eq!(note_of(&owner, "carla").await, format!("Allergic to PPD\n{FORMULA}"));
    assert!(!owner.customers("nina").await.to_string().contains("20 vol"));
    done(owner.verify(json!({})).await);
}

#[tokio::test]
async fn the_same_words_are_added_once_a_day() {
    let (owner, id) = with_carla().await;
    for (words, no_change) in [("6N, 20 vol", false), ("6N", false), ("6N, 20 vol", true)] {
        assert_eq!(add(&owner, &id, words).await["noChange"], no_change);
    }
    owner.advance(24 * 3600);
    done(add(&owner, &id, "6N").await);
    let lines = [FORMULA, "2027-01-11 (assistant): 6N", "2027-01-12 (assistant): 6N"];
    assert_eq!(note_of(&owner, "carla").await, lines.join("\n"));
}

#[tokio::test]
async fn a_full_note_an_empty_line_and_an_unknown_customer_are_refused() {
    let (owner, id) = with_carla().await;
    let nearly_full = "é".repeat(MAX_CUSTOMER_NOTE - FORMULA.len() - 1);
    done(owner.set_customer("carla", json!({"note": nearly_full})).await);
    let too_long = add(&owner, &id, "6N, 20 vols").await;
    assert_eq!([&too_long["reason"], &too_long["field"]], ["customer_note_full", "note"]);
    for no_change in [false, true] {
        assert_eq!(add(&owner, &id, "6N, 20 vol").await["noChange"], no_change);
    }
    assert_eq!(add(&owner, &id, " \n").await["field"], "note");
    for unknown in ["CU-23456789", "Carla"] {
        assert_eq!(add(&owner, unknown, "6N").await["reason"], "no_such_customer");
    }
}

#[tokio::test]
async fn a_professional_adds_only_to_their_own_customers_notes() {
    let (owner, id) = with_carla().await;
    owner.seat(json!({"customer_name": "Nina Dias", "staff": "bia"})).await;
    let bia = professional(&owner, "bia").await;
    assert_eq!(add(&bia, &id, "6N").await, add(&bia, "CU-23456789", "6N").await);
    done(add(&professional(&owner, "ana").await, &id, "6N, 20 vol").await);
    assert_eq!(note_of(&owner, "carla").await, FORMULA);
}

#[tokio::test]
async fn a_merged_id_leads_to_the_record_that_was_kept_and_a_retry_there_adds_nothing() {
    let (owner, carla) = with_carla().await;
    done(owner.staff("set_customer", rui(json!({"note": "Early"}))).await);
    let other = owner.customer_id("rui").await;
    done(add(&owner, &carla, "6N, 20 vol").await);
    done(owner.staff("merge_customers", json!({"keep": other, "merge": carla})).await);
    let again = add(&professional(&owner, "ana").await, &carla, "6N, 20 vol").await;
    assert_eq!((&again["customerId"], &again["noChange"]), (&json!(other), &json!(true)));
}

#[tokio::test]
async fn a_line_is_exported_and_erased_with_her() {
    let (owner, id) = with_carla().await;
    done(add(&owner, &id, "6N, 20 vol").await);
    assert!(owner.staff("export_customer", json!({"customer_id": id})).await.to_string().contains(FORMULA));
    done(owner.staff("erase", json!({"customer_id": id})).await);
    assert_eq!(outcome(&add(&owner, &id, "6N, 20 vol").await), "not_found");
    assert!(!owner.holds("20 vol") && !owner.holds("Carla"));
    done(owner.verify(json!({})).await);
}

#[tokio::test]
async fn a_client_list_still_brings_her_note_afterwards() {
    let (owner, id) = with_carla().await;
    done(add(&owner, &id, "6N, 20 vol").await);
    let listed = json!({"customer_name": "Carla Dias", "customer_phone": CARLA, "note": "Allergic to PPD"});
    done(owner.staff("import_clients", json!({"clients": [listed]})).await);
    assert_eq!(note_of(&owner, "carla").await, format!("{FORMULA} / Allergic to PPD"));
}

#[tokio::test]
async fn a_line_does_not_vouch_for_a_strangers_name() {
    let owner = open(json!({})).await;
    owner.as_role(json!({"role": "customer"})).await.book(json!({})).await;
    done(add(&owner, &owner.customer_id("carla").await, "6N").await);
    assert_eq!(owner.customers("carla").await[0]["verified"], false);
}
