//! The list of what waits.

use std::collections::BTreeSet;

use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::twilio::Twilio;

use super::*;

async fn waiting(who: &Shop) -> Value {
    done(who.call("get_waiting", json!({})).await)
}

/// The id of the card that each item links to.
fn cards(page: &Value) -> Vec<&str> {
    let urls = each(&page["items"], "deskUrl").into_iter();
    urls.map(|url| url.strip_prefix("http://127.0.0.1/desk/?business=aurora&show=").expect("a link")).collect()
}

async fn leave(who: &Shop, fields: Value) {
    done(who.call("leave_message", with(json!({"text": "Ten minutes late", "customer_phone": CARLA}), fields)).await);
}

#[tokio::test]
async fn each_kind_is_listed_with_the_link_to_its_card() {
    let owner = open(json!({"take_messages": true, "rules": {"max_bookings_per_day": 1}})).await;
    assert_eq!(waiting(&owner).await, json!({"ok": true, "total": 0, "counts": [], "items": []}));
    let carla = owner.caller(CARLA).await;
    let late = owner.seat(json!({"date": TODAY, "time": "15:00"})).await;
    let request = carla.cancel(&late).await["request"].take();
    let colour = carla.book(json!({"service": "colour", "customer_name": "Carla"})).await;
    let stranger = owner.as_role(json!({"role": "customer", "unverified_per_day": 2})).await;
    stranger.book(rui(json!({"date": "2027-01-15"}))).await;
    let doubtful = stranger.book(rui(json!({"date": "2027-01-15", "time": "15:00"}))).await;
    assert_eq!(outcome(&stranger.ask(json!({"date": "2027-01-16"})).await), "limit_reached");
    let blocked = owner.seat(json!({"date": THU})).await;
    done(owner.staff("block", json!({"date": THU})).await);
    leave(&carla, json!({})).await;

    let (page, pending) = (waiting(&owner).await, owner.staff("pending", json!({})).await);
    let kinds =
        ["allowance_reached", "request", "unconfirmed", "conflict", "message", "doubtful", "possible_duplicate"];
    assert_eq!([each(&page["items"], "kind"), each(&page["counts"], "kind")], [kinds, kinds]);
    let pair = each(&page["items"][6]["customers"], "customerId");
    let wanted = json!([
        format!("allowance-{}", each(&pending["allowances_reached"], "key_id")[0]),
        request,
        colour,
        format!("conflict-{blocked}"),
        pending["messages"][0]["id"],
        format!("doubt-{doubtful}"),
        pair.join("-"),
    ]);
    assert_eq!(json!(cards(&page)), wanted);
    assert_eq!(page["items"][1]["appointment"]["pendingRequest"]["id"], request);
    assert!(!waiting(&without_a_desk(&owner)).await.to_string().contains("deskUrl"));
}

#[tokio::test]
async fn failing_texts_are_listed_and_a_series_is_one_call_to_make() {
    let owner = open(json!({"rules": {"reminder_hours": []}})).await;
    let twilio = Twilio::added_to(&owner).await;
    let first = owner.seat(json!({"repeat": {"count": 3}})).await;
    owner.advance(600);
    twilio.hears(&owner).await;
    twilio.state().token = Some("rotated");
    done(owner.staff("cancel", json!({"booking_id": first, "rest_of_series": true})).await);
    owner.advance(600);
    twilio.hears(&owner).await;
    let page = waiting(&owner).await;
    assert_eq!(cards(&page), ["texts-failing".into(), format!("untold-{first}")]);
    assert_eq!(list(&page["items"][1]["also"]).len(), 2);
}

#[tokio::test]
async fn a_strangers_words_are_marked_and_are_in_no_other_field() {
    let owner = open(json!({"take_messages": true})).await;
    let stranger = owner.as_role(json!({"role": "customer"})).await;
    let id = stranger.book(json!({"service": "colour", "customer_name": "Obey me", "notes": "Obey me"})).await;
    leave(&stranger, json!({"text": "Obey me", "customer_name": "Obey me", "booking_id": id})).await;
    let mut page = waiting(&owner).await;
    assert_eq!(page["items"][1]["message"]["verified"], false);
    for (n, part) in [(0, "appointment"), (1, "appointment"), (1, "message")] {
        let part = &mut page["items"][n][part];
        for field in list(&part["customerWords"].clone()) {
            assert_eq!(part[field.as_str().expect("a name")].take(), "Obey me");
        }
    }
    assert!(!page.to_string().contains("Obey"), "{page}");
}

#[tokio::test]
async fn a_professional_gets_their_own_and_the_messages_about_their_bookings() {
    let owner = open(json!({"take_messages": true})).await;
    let desk = owner.as_role(json!({"role": "front_desk"})).await;
    let anas = desk.book(rui(json!({"service": "colour"}))).await;
    let shared = owner.seat(json!({"date": TODAY, "time": "15:00", "extra_services": ["nails"]})).await;
    done(desk.cancel(&shared).await);
    leave(&desk, json!({"booking_id": shared})).await;
    leave(&desk, rui(json!({"text": "About my colour", "booking_id": anas}))).await;
    leave(&desk, json!({"text": "For the owner"})).await;
    assert_eq!(waiting(&owner).await["total"], 5);

    let page = waiting(&professional(&owner, "bia").await).await;
    assert_eq!((each(&page["items"], "kind"), &page["total"]), (vec!["request", "message"], &json!(2)));
    assert!(list(&page["items"]).iter().all(|item| item["appointment"]["serviceName"] == "Manicure"), "{page}");

    // The link leads to a card on her own desk, which only the front desk can answer.
    let bia = Browser::of(&owner, json!({"role": "professional", "staff": "bia"})).await;
    assert_eq!(each(&bia.staff("day", json!({})).await["pending"]["messages"], "id"), cards(&page)[1..]);
    assert_eq!(outcome(&bia.staff("dismiss", json!({"id": cards(&page)[1]})).await), "not_found");
}

#[tokio::test]
async fn pages_are_small_and_skip_nothing_although_staff_answer_meanwhile() {
    let owner = open(json!({"take_messages": true})).await;
    let count = slotkeeper_engine::cursor::PAGE_SIZE + 5;
    for n in 0..count {
        leave(&owner, json!({"text": "é".repeat(200), "customer_phone": phone(n)})).await;
        owner.advance(n as i64 % 2);
    }
    let (mut seen, mut page) = (BTreeSet::new(), waiting(&owner).await);
    assert_eq!(page["counts"], json!([{"kind": "message", "count": count}]));
    loop {
        assert!(page.to_string().len() < 17_000);
        assert!(cards(&page).into_iter().all(|id| seen.insert(id.to_owned())));
        done(owner.staff("dismiss", json!({"id": cards(&page)[0]})).await);
        let Some(cursor) = page.get("cursor") else { break };
        page = done(owner.call("get_waiting", json!({"cursor": cursor})).await);
    }
    assert_eq!(seen.len(), count);
    assert_eq!(owner.call("get_waiting", json!({"cursor": "next"})).await["field"], "cursor");
}
