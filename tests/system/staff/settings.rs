//! Changing the business file at the desk, and applying a file afterwards.

use serde_json::{Value, json};
use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::shop::*;

fn closed_and_dearer() -> Value {
    let mut edited = with(salon(), json!({"closed": [WED]}));
    edited["services"][0]["price"] = "90.00".into();
    edited
}

#[tokio::test]
async fn an_owner_sees_the_conflicts_first_and_saves_only_over_what_she_saw() {
    let shop = Shop::open(salon()).await;
    let (id, owner) = (shop.seat(json!({})).await, Browser::of(&shop, json!({"role": "owner"})).await);
    let edit =
        json!({"config": closed_and_dearer(), "if_revision": owner.staff("config", json!({})).await["revision"]});
    assert_eq!(owner.staff("apply", with(edit.clone(), json!({"dry_run": true}))).await["conflicts"], json!([id]));
    assert_eq!(
        json!([shop.staff("config", json!({})).await["config"], shop.staff("pending", json!({})).await["conflicts"]]),
        json!([salon(), []])
    );

    let ways_in = [
        json!({"public": true}),
        json!({"id": "other"}),
        json!({"oauth": {"issuer": "https://example.com", "users": []}}),
    ];
    for way_in in ways_in {
        assert_eq!(
            outcome(&owner.staff("apply", with(edit.clone(), json!({"config": with(salon(), way_in)}))).await),
            "not_allowed"
        );
    }
    assert_eq!(done(owner.staff("apply", edit.clone()).await)["conflicts"], json!([id]));
    assert_eq!(shop.staff("pending", json!({})).await["conflicts"][0]["booking"]["id"], id);
    for stale in [edit, json!({"config": salon(), "overwrite": true})] {
        assert_eq!(outcome(&owner.staff("apply", stale).await), "stale_request");
    }
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_file_is_refused_while_it_would_undo_the_desk() {
    let edited = async || {
        let shop = Shop::open(salon()).await;
        done(shop.staff("apply", json!({"config": closed_and_dearer(), "if_revision": 1})).await);
        shop
    };
    let apply = async |shop: &Shop, config: Value| shop.staff("apply", json!({"config": config})).await;
    let shop = edited().await;
    let refused = apply(&shop, with(salon(), json!({"closed": [THU]}))).await;
    assert!(refused["message"].as_str().unwrap().contains(": closed.2027-01-13, services.cut.price. "), "{refused}");

    // It has them, in its own order and spelling, and a change of its own. From then on it is the only source again.
    let mut merged = with(salon(), json!({"closed": [THU, WED]}));
    merged["services"][0]["price"] = 90.into();
    merged["services"].as_array_mut().unwrap().reverse();
    done(apply(&shop, merged).await);
    done(apply(&shop, salon()).await);

    let shop = edited().await;
    done(apply(&shop, closed_and_dearer()).await);
    done(apply(&shop, salon()).await);
    done(edited().await.staff("apply", json!({"config": salon(), "overwrite": true})).await);
}
