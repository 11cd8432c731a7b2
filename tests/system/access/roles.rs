//! What each role may do at the hosted desk.

use serde_json::{Value, json};
use slotkeeper_actions::{Action, CALL_TOOL};
use slotkeeper_embedded::Database;
use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::shop::*;

const DIARY: &str =
    "day booking find_slots book extend move cancel set_status edit dismiss mark_told block unblock sign_out pay";
const FRONT_DESK: &str = "bookings approve reject cancel_unverified customer customers set_customer merge_customers export_customer waitlist session refund sell_pack set_pack";
const OWNER: &str = "invite people remove_person audit verify report config apply erase";

fn event(name: &str) -> Value {
    let file = std::fs::read(format!("{}/../infra/events/{name}.json", env!("CARGO_MANIFEST_DIR"))).expect(name);
    let mut event: Value = serde_json::from_slice(&file).expect("JSON");
    event
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|name, _| !["by", "business"].contains(&name.as_str())));
    event
}

#[tokio::test]
async fn every_action_is_open_to_its_roles_and_to_no_other() {
    let shop = Shop::open(salon()).await;
    let roles = [
        (json!({"role": "professional", "staff": "ana"}), DIARY.to_owned()),
        (json!({"role": "front_desk"}), format!("{DIARY} {FRONT_DESK}")),
        (json!({"role": "owner"}), format!("{DIARY} {FRONT_DESK} {OWNER}")),
    ];
    for (role, allowed) in roles {
        let (desk, allowed): (_, Vec<&str>) = (Browser::of(&shop, role.clone()).await, allowed.split(' ').collect());
        let offered = desk.staff("latest", json!({})).await["may"].take();
        for name in Action::ALL.iter().map(|action| action.name()).chain([CALL_TOOL]) {
            let reply = desk.staff(name, event(name)).await;
            let got = [reply["message"] != "Your role does not allow that.", list(&offered).contains(&name.into())];
            assert_eq!(got, [allowed.contains(&name); 2], "{role} {name}: {reply}");
            assert_eq!(outcome(&Browser::new(&shop).staff(name, event(name)).await), "signed_out");
        }
        for name in ["join", "connect_assistant", "create_booking", "use_page"] {
            assert_eq!(outcome(&desk.staff(name, json!({})).await), "not_allowed");
        }
    }
    assert_eq!(outcome(&shop.staff("add_device", json!({})).await), "bad_input");
}

#[tokio::test]
async fn the_business_and_the_name_in_the_log_come_from_the_sign_in() {
    let shop = Shop::open(with(salon(), json!({"take_messages": true, "rules": {"free_change_hours": 200}}))).await;
    let (booking, ours) =
        (shop.seat(json!({"customer_name": "Carla Reis"})).await, Browser::of(&shop, json!({"role": "owner"})).await);
    shop.cancel(&booking).await;
    let request = shop.staff("pending", json!({})).await["requests"][0]["id"].take();
    let block = shop.staff("block", json!({"date": THU})).await["block_id"].take();
    done(shop.staff("apply", json!({"config": with(salon(), json!({"id": "other"})), "create": true})).await);
    let theirs = Browser::of(&shop, json!({"business": "other", "name": "Rui", "role": "owner"})).await;

    assert!(ours.staff("booking", json!({"booking_id": booking})).await.to_string().contains("Carla Reis"));
    assert!(ours.staff("people", json!({})).await.to_string().contains(ours.person_id.as_str().unwrap()));
    let before = ours.staff("latest", json!({})).await["changes"].take();
    let ids = json!({"booking_id": booking, "id": booking, "request_id": request, "block_id": block, "person_id": ours.person_id, "query": "Carla"});
    for name in Action::ALL.iter().map(|action| action.name()) {
        let mut aimed = event(name);
        aimed
            .as_object_mut()
            .unwrap()
            .iter_mut()
            .filter(|(field, _)| !ids[*field].is_null())
            .for_each(|(field, it)| *it = ids[field].clone());
        let reply = theirs.staff(name, aimed.clone()).await.to_string();
        assert!(!reply.contains("Carla Reis") && !reply.contains(ours.person_id.as_str().unwrap()), "{name}: {reply}");
        assert_eq!(theirs.staff(name, with(aimed.clone(), json!({"business": "aurora"}))).await["ok"], false, "{name}");
        let renamed = theirs.cookie.replace("other", "aurora");
        for headers in [&[][..], &[("cookie", renamed.as_str())]] {
            assert_eq!(
                theirs.send("POST", "/desk/staff?business=aurora", headers, &aimed.to_string()).await.status,
                401
            );
        }
    }
    assert_eq!(ours.staff("latest", json!({})).await["changes"], before);

    assert_eq!(outcome(&ours.staff("approve", json!({"request_id": request, "by": "Ana"})).await), "bad_input");
    done(ours.staff("approve", json!({"request_id": request})).await);
    assert_ne!(ours.staff("latest", json!({})).await["changes"], before);
    let actor = format!("person:{}:Mira", ours.person_id.as_str().unwrap());
    done(shop.staff("set_status", json!({"business": "aurora", "booking_id": booking, "paid": 1, "by": actor})).await);
    let log = ours.staff("audit", json!({"booking_id": booking, "changes_only": true})).await;
    assert_eq!(each(&log["entries"], "actor")[2..], [actor.clone(), format!("staff:{actor}")]);
}

#[tokio::test]
async fn a_professional_reaches_their_own_diary_and_no_other() {
    let shop = Shop::open(with(salon(), json!({"take_messages": true}))).await;
    let ana = Browser::of(&shop, json!({"role": "professional", "staff": "ana"})).await;
    let bias = shop.seat(json!({"staff": "bia", "customer_name": "Rui Melo", "customer_phone": phone(1)})).await;
    let shared = shop.seat(json!({"time": "14:00", "extra_services": ["nails"]})).await;
    let blocks = [
        shop.staff("block", json!({"staff": "bia", "date": WED, "end": "11:00"})).await,
        shop.staff("block", json!({"date": "2027-01-20"})).await,
    ];
    done(shop.call("leave_message", json!({"text": "From Rui", "customer_phone": phone(1)})).await);
    let message = shop.staff("pending", json!({})).await["messages"][0]["id"].take();

    let own = done(ana.staff("book", wish(json!({"staff": null}))).await)["booking"]["id"].take();
    let day = done(ana.staff("day", json!({"date": WED})).await);
    assert_eq!(
        (each(&day["pages"][0]["columns"], "staff_id"), day["bookings"].as_object().unwrap().len()),
        (vec!["ana"], 2)
    );
    assert!(
        shop.staff("day", json!({"date": WED})).await.to_string().contains("Rui") && !day.to_string().contains("Rui")
    );
    let search = json!({"service": "cut", "date": THU});
    let found = [shop.staff("find_slots", search.clone()).await, ana.staff("find_slots", search).await];
    assert_eq!(found.map(|it| done(it).to_string().contains("Bia")), [true, false]);
    assert_eq!(done(ana.staff("block", json!({"date": THU, "start": "17:00"})).await)["staff_id"], "ana");
    assert_eq!(ana.staff("set_status", json!({"booking_id": shared, "paid": 10})).await["error"], "not_allowed");
    done(ana.staff("move", json!({"booking_id": own, "new_time": "11:00"})).await);

    assert_eq!(ana.staff("move", json!({"booking_id": own, "new_time": "14:00"})).await["error"], "customer_busy");
    assert_eq!(
        ana.staff("book", wish(json!({"time": "11:00", "customer_phone": null}))).await["message"],
        "That time is taken."
    );
    let refused = [
        ("book", wish(json!({"date": THU, "staff": "bia"})), "not_allowed"),
        ("book", wish(json!({"date": THU, "extra_services": ["nails"]})), "not_allowed"),
        ("move", json!({"booking_id": own, "new_time": "12:00", "staff": "bia"}), "not_allowed"),
        ("move", json!({"booking_id": shared, "new_time": "15:00"}), "not_allowed"),
        ("move", json!({"booking_id": own, "extra_services": ["nails"]}), "not_allowed"),
        ("edit", json!({"booking_id": shared, "customer_phone": phone(2)}), "not_allowed"),
        ("set_status", json!({"booking_id": shared, "price": 1}), "not_allowed"),
        ("find_slots", json!({"booking_id": shared}), "not_allowed"),
        ("find_slots", json!({"service": "cut", "extra_services": ["nails"]}), "not_allowed"),
        ("block", json!({"date": THU, "staff": "everyone"}), "not_allowed"),
        ("find_slots", json!({"booking_id": bias}), "not_found"),
        ("move", json!({"booking_id": bias, "new_time": "16:00", "staff": "ana"}), "not_found"),
        ("booking", json!({"booking_id": bias}), "not_found"),
        ("cancel", json!({"booking_id": bias}), "not_found"),
        ("edit", json!({"booking_id": bias, "notes": "x"}), "not_found"),
        ("set_status", json!({"booking_id": bias, "paid": 1}), "not_found"),
        ("dismiss", json!({"id": bias}), "not_found"),
        ("dismiss", json!({"id": message}), "not_found"),
        ("unblock", json!({"block_id": blocks[0]["block_id"]}), "not_found"),
        ("unblock", json!({"block_id": blocks[1]["block_id"]}), "not_found"),
    ];
    for (action, fields, wanted) in refused {
        assert_eq!(outcome(&ana.staff(action, fields.clone()).await), wanted, "{action} {fields}");
    }
}

#[tokio::test]
async fn the_desk_reads_no_outside_services_secret() {
    let (shop, line) = Line::to(Database::in_memory().unwrap()).await;
    let shop = shop.furnished(salon()).await;
    done(shop.staff("add_webhook", json!({"url": "https://example.com/hook"})).await);
    let owner = Browser::of(&shop, json!({"role": "owner"})).await;
    let read_secrets = || {
        let requests = format!("{:?}", line.state().transcript.replace(vec![]));
        ["endpoints", "calendars"].map(|shelf| requests.contains(&format!("\\\"S\\\":\\\"aurora#{shelf}\\\"")))
    };
    read_secrets();
    for name in Action::ALL.iter().map(|action| action.name()) {
        owner.staff(name, event(name)).await;
    }
    done(owner.staff("verify", json!({})).await);
    assert_eq!(read_secrets(), [false; 2]);
    done(shop.verify(json!({})).await);
    assert_eq!(read_secrets(), [true; 2]);
}
