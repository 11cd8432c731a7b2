//! Signing a device or an assistant out, and what ends with a lost phone.

use futures::future::join;
use serde_json::{Value, json};
use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::simulation::with_latency;

async fn owner_of(shop: &Shop) -> Browser {
    Browser::of(shop, json!({"name": "Ana", "role": "owner"})).await
}

async fn owner() -> Browser {
    owner_of(&Shop::open(salon()).await).await
}

async fn joined(shop: &Shop, invited: Value) -> Browser {
    let mut browser = Browser { person_id: invited["person_id"].clone(), ..Browser::new(shop) };
    done(browser.join(&done(invited)["url"], 0).await.json());
    browser
}

/// Another device of the same person's.
async fn added_by(device: &Browser) -> Browser {
    joined(&device.shop, device.staff("add_device", json!({})).await).await
}

async fn invited_by(device: &Browser, role: &str) -> Browser {
    joined(&device.shop, device.staff("invite", json!({"name": "Rui", "role": role})).await).await
}

async fn is_in(device: &Browser) -> bool {
    device.staff("me", json!({})).await["ok"] == true
}

async fn connect(device: &Browser) -> Value {
    device.token(&device.allow().await).await
}

fn naming(device: &Browser) -> Value {
    json!({"sign_in_id": device.device()})
}

#[tokio::test]
async fn a_lost_phone_takes_with_it_what_it_added_and_what_those_added() {
    let laptop = owner().await;
    let phone = added_by(&laptop).await;
    let tablet = added_by(&phone).await;
    let tokens = [connect(&laptop).await, connect(&phone).await, connect(&tablet).await];
    let ended = done(laptop.staff("sign_out", naming(&phone)).await);
    assert_eq!(each(&ended["also_ended"], "name"), ["iPhone", "Claude (claude.ai)", "Claude (claude.ai)"]);
    assert_eq!([is_in(&laptop).await, is_in(&phone).await, is_in(&tablet).await], [true, false, false]);
    for (tokens, status) in tokens.iter().zip([200, 401, 401]) {
        assert_eq!(laptop.status(tokens).await, status);
    }
    done(laptop.shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_device_that_signs_itself_out_does_not_hide_what_it_added() {
    let laptop = owner().await;
    let phone = added_by(&laptop).await;
    let go_between = added_by(&phone).await;
    let hidden = added_by(&go_between).await;
    done(go_between.staff("sign_out", json!({})).await);
    assert!(is_in(&hidden).await);
    done(laptop.staff("sign_out", naming(&phone)).await);
    assert!(!is_in(&hidden).await);
}

#[tokio::test]
async fn the_device_that_signs_a_phone_out_stays_with_all_that_it_added() {
    let phone = owner().await;
    let laptop = added_by(&phone).await;
    let tokens = connect(&laptop).await;
    assert_eq!(done(laptop.staff("sign_out", naming(&phone)).await)["also_ended"], json!([]));
    assert_eq!((is_in(&phone).await, is_in(&laptop).await, laptop.status(&tokens).await), (false, true, 200));
}

#[tokio::test]
async fn the_devices_of_people_whom_a_lost_phone_invited_end_too() {
    let phone = owner().await;
    let thief = invited_by(&phone, "owner").await;
    let friend = invited_by(&thief, "front_desk").await;
    let ended = done(phone.shop.staff("sign_out", naming(&phone)).await);
    assert_eq!(each(&ended["also_ended"], "person"), ["Rui", "Rui"]);
    assert_eq!([is_in(&thief).await, is_in(&friend).await], [false, false]);
}

#[tokio::test]
async fn more_people_than_a_transaction_holds_are_all_signed_out() {
    let phone = owner().await;
    for _ in 0..55 {
        invited_by(&phone, "front_desk").await;
    }
    let ended = done(phone.shop.staff("sign_out", naming(&phone)).await);
    assert_eq!(list(&ended["also_ended"]).len(), 55);
    let people = done(phone.shop.staff("people", json!({})).await);
    assert!(list(&people["people"]).iter().all(|person| person["devices"] == json!([])));
}

#[tokio::test]
async fn a_dry_run_lists_what_would_end_and_ends_nothing() {
    let phone = owner().await;
    let tablet = added_by(&phone).await;
    let shown = done(phone.shop.staff("sign_out", with(naming(&phone), json!({"dry_run": true}))).await);
    assert_eq!(each(&shown["also_ended"], "sign_in_id"), [tablet.device()]);
    let own = phone.send("POST", "/desk/staff", &[], r#"{"action": "sign_out", "dry_run": true}"#).await;
    assert_eq!((own.json()["ok"].take(), own.header("set-cookie")), (json!(true), ""));
    assert_eq!([is_in(&phone).await, is_in(&tablet).await], [true, true]);
}

#[tokio::test]
async fn what_is_kept_stays_signed_in() {
    let phone = owner().await;
    let (kept, other) = (added_by(&phone).await, added_by(&phone).await);
    done(phone.shop.staff("sign_out", with(naming(&phone), json!({"keep": [kept.device()]}))).await);
    assert_eq!([is_in(&phone).await, is_in(&kept).await, is_in(&other).await], [false, true, false]);
}

#[tokio::test]
async fn a_mistyped_id_to_keep_is_refused_before_anything_ends() {
    let phone = owner().await;
    let refused = phone.shop.staff("sign_out", with(naming(&phone), json!({"keep": ["SI-7QF3M2XA"]}))).await;
    assert!(refused["message"].as_str().unwrap().contains("\"SI-7QF3M2XA\" is not among"), "{refused}");
    assert!(is_in(&phone).await);
}

#[tokio::test]
async fn an_owner_ends_one_device_or_assistant_of_someone_elses() {
    let owner = owner().await;
    let phone = Browser::of(&owner.shop, json!({"role": "front_desk"})).await;
    let (tablet, tokens) = (added_by(&phone).await, connect(&phone).await);
    let assistant = phone.staff("me", json!({})).await["assistants"][0]["sign_in_id"].take();
    done(owner.staff("sign_out", json!({"sign_in_id": assistant})).await);
    done(owner.staff("sign_out", naming(&tablet)).await);
    assert_eq!((is_in(&phone).await, is_in(&tablet).await, phone.status(&tokens).await), (true, false, 401));
}

#[tokio::test(start_paused = true)]
async fn two_owners_cannot_shut_each_other_out_at_once() {
    let oust = async |by: &Browser, whom: &Browser, action: &str| {
        let fields = if action == "sign_out" { naming(whom) } else { json!({"person_id": whom.person_id}) };
        by.staff(action, fields).await
    };
    for seed in 0..3 {
        let shop = with_latency(salon(), seed).await;
        for actions in [["remove_person"; 2], ["sign_out"; 2], ["remove_person", "sign_out"]] {
            let (one, other) = (owner_of(&shop).await, owner_of(&shop).await);
            join(oust(&one, &other, actions[0]), oust(&other, &one, actions[1])).await;
            assert_ne!(is_in(&one).await, is_in(&other).await, "seed {seed}: {actions:?}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn no_one_joins_by_a_lost_phones_invitation_while_it_is_signed_out() {
    for seed in 0..12 {
        let shop = with_latency(salon(), seed).await;
        let phone = owner_of(&shop).await;
        let link = done(phone.staff("invite", json!({"name": "Rui", "role": "owner"})).await)["url"].take();
        let mut thief = Browser::new(&shop);
        let sign_out = async {
            tokio::time::sleep(std::time::Duration::from_millis(10 * seed)).await;
            done(shop.staff("sign_out", naming(&phone)).await)
        };
        join(thief.join(&link, 0), sign_out).await;
        assert!(!is_in(&thief).await, "seed {seed}");
    }
}
