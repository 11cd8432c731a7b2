//! What the staff function tells the desk's page.

use serde_json::{Value, json};
use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::shop::*;

#[tokio::test]
async fn a_night_stays_on_its_evenings_page_with_true_lengths_when_the_clocks_change() {
    let late = ["20:00-03:00"];
    let shop =
        Shop::open(with(salon(), json!({"time_zone": "Europe/London", "hours": {"sat": late, "sun": late}}))).await;
    shop.seat(json!({"date": "2027-10-31", "time": "01:00", "extra_services": ["nails"]})).await;
    let page = async |date: &str| done(shop.staff("day", json!({"date": date})).await)["pages"][0].take();
    let (saturday, sunday) = (page("2027-10-30").await, page("2027-10-31").await);
    let [ana, bia] = [0, 1].map(|n| &saturday["columns"][n]);
    let drawn = json!([ana["working"], ana["parts"][0]["during"], bia["parts"][0]["during"], saturday["clock_change"]]);
    assert_eq!(drawn, json!([[[1200, 1680]], [1500, 1560], [1560, 1605], {"at": 1560, "minutes": -60}]));
    assert_eq!(
        json!([sunday["during"], sunday["columns"][0]["parts"], sunday["clock_change"]["at"]]),
        json!([[180, 1620], [], 60])
    );

    for (now, today) in [("2027-10-31T02:59:00Z", "2027-10-30"), ("2027-10-31T03:00:00Z", "2027-10-31")] {
        shop.at(now);
        assert_eq!(
            [&shop.staff("latest", json!({})).await["today"], &shop.staff("day", json!({})).await["pages"][0]["date"]],
            [today; 2]
        );
    }
}

#[tokio::test]
async fn a_week_is_one_persons_from_monday() {
    let shop = Shop::open(salon()).await;
    shop.seat(json!({})).await;
    let bias = shop.seat(json!({"date": THU, "staff": "bia"})).await;
    let week = done(shop.staff("day", json!({"date": WED, "week": true, "staff": "bia"})).await);
    assert_eq!((each(&week["pages"], "date")[0], list(&week["pages"]).len()), (TODAY, 7));
    assert!(list(&week["pages"]).iter().all(|page| each(&page["columns"], "staff_id") == ["bia"]));
    assert_eq!(week["bookings"].as_object().unwrap().keys().collect::<Vec<_>>(), [&bias]);
}

#[tokio::test]
async fn a_booking_says_what_can_be_done_with_it_and_each_of_those_works() {
    for (status, has_started) in ["pending_confirmation", "confirmed", "completed", "no_show", "cancelled", "rejected"]
        .into_iter()
        .flat_map(|it| [(it, true), (it, false)])
    {
        let shop = Shop::open(salon()).await;
        let steps = [
            ("confirm", "confirmed"),
            ("reject", "rejected"),
            ("complete", "completed"),
            ("no_show", "no_show"),
            ("cancel", "cancelled"),
        ];
        let mut ids = vec![];
        for n in 0..steps.len() {
            ids.push(
                shop.book(
                    json!({"service": "colour", "date": format!("2027-01-{}", 12 + n), "customer_phone": phone(n)}),
                )
                .await,
            );
        }
        shop.advance(if has_started { 7 * 24 * 3600 } else { 0 });
        for (id, (step, to)) in ids.iter().zip(steps) {
            let mark = async |status: &str| shop.staff("set_status", json!({"booking_id": id, "status": status})).await;
            if ["completed", "no_show"].contains(&status) {
                mark("confirmed").await;
            }
            mark(status).await;
            let booking = done(shop.staff("booking", json!({"booking_id": id})).await)["booking"].take();
            let can = |step: &str| list(&booking["can"]).contains(&step.into());
            let works = booking["status"] != to && mark(to).await["ok"] == true;
            assert_eq!(can(step) || (to == "confirmed" && can("restore")), works, "{step} {booking}");
        }
    }
}

#[tokio::test]
async fn a_strict_refusal_names_every_rule_and_says_that_it_can_be_set_aside() {
    let shop = Shop::open(salon()).await;
    done(shop.staff("set_customer", json!({"customer_phone": CARLA, "barred": true})).await);
    let refused = shop.staff("book", wish(json!({"time": "20:00", "strict": true}))).await;
    assert_eq!((outcome(&refused), &refused["overridable"]), ("outside_hours", &json!(true)));
    assert!(refused["message"].as_str().unwrap().ends_with("This number is barred."));
    shop.seat(json!({"time": "20:00"})).await;
    let taken = shop.staff("book", wish(json!({"time": "20:00", "customer_phone": null, "strict": true}))).await;
    assert_eq!((outcome(&taken), &taken["overridable"]), ("slot_taken", &Value::Null));
}

#[tokio::test]
async fn each_free_time_comes_with_its_people_length_and_price_and_can_be_booked_so() {
    let mut config = salon();
    config["staff"][1]["overrides"] = json!({"cut": {"minutes": 30, "price": 70}});
    let shop = Shop::open(config).await;
    let offers = async |staff: Option<&str>, more: &[&str]| {
        let search = json!({"service": "cut", "extra_services": more, "staff": staff, "date": WED, "before": "09:00", "detailed": true});
        let found = done(shop.staff("find_slots", search).await);
        assert_eq!([each(&found["best"], "time"), each(&found["suggested"], "time")], [["09:00"]; 2]);
        list(&found["offers"]).iter().map(|it| json!([it["staff_ids"], it["minutes"], it["price"]])).collect::<Value>()
    };
    assert_eq!(offers(None, &[]).await, json!([[["ana"], 60, "80.00 BRL"], [["bia"], 30, "70.00 BRL"]]));
    assert_eq!(offers(Some("ana"), &["nails"]).await, json!([[["ana", "bia"], 105, "125.50 BRL"]]));
    let booked = shop
        .staff(
            "book",
            wish(json!({"extra_services": ["nails"], "time": "09:00", "staff": "ana + bia", "strict": true})),
        )
        .await;
    assert_eq!(done(booked)["booking"]["price"], "125.50 BRL");
}

#[tokio::test]
async fn a_record_has_the_next_visit_first_and_only_that_persons_bookings() {
    let shop = Shop::open(salon()).await;
    let mut ids = vec![];
    for date in [THU, "2026-12-01", WED, "2026-12-08"] {
        ids.push(shop.seat(json!({"date": date})).await);
    }
    let walk_in = shop.seat(json!({"time": "15:00", "customer_name": "Nina", "customer_phone": null})).await;
    shop.seat(json!({"time": "12:00", "customer_name": "Nina"})).await;
    for note in [json!({"note": "Shared"}), json!({"customer_name": "Carla Dias", "note": "Hers", "barred": true})] {
        done(shop.staff("set_customer", with(json!({"customer_phone": CARLA}), note)).await);
    }
    let carla =
        done(shop.staff("customer", json!({"customer_name": "carla dias", "customer_phone": "11 95555-0100"})).await);
    assert_eq!(
        [each(&carla["upcoming"], "id"), each(&carla["history"], "id")],
        [[&ids[2], &ids[0]], [&ids[3], &ids[1]]]
    );
    assert_eq!(
        json!([carla["note"], carla["shared_note"], carla["barred"], carla["visits"]]),
        json!(["Hers", "Shared", true, 2])
    );
    assert_eq!(each(&shop.staff("customer", json!({"customer_name": "Nina"})).await["upcoming"], "id"), [walk_in]);
    assert_eq!(outcome(&shop.staff("customer", json!({"customer_name": "Carla Dias"})).await), "not_found");
}

#[tokio::test]
async fn the_log_says_in_words_what_happened_and_so_does_a_lost_race() {
    let shop = Shop::open(with(salon(), json!({"rules": {"free_change_hours": 60}}))).await;
    let (chat, mira) = (
        shop.as_role(json!({"role": "front_desk", "name": "Phone line"})).await,
        Browser::of(&shop, json!({"role": "front_desk"})).await,
    );
    let id = chat.book(json!({"service": "colour", "date": THU})).await;
    done(chat.reschedule(&id, WED, "11:00").await);
    for mark in [json!({"status": "rejected"}), json!({"status": "confirmed"}), json!({"paid": 100})] {
        done(shop.staff("set_status", with(json!({"booking_id": id, "by": "Ana"}), mark)).await);
    }
    let request = json!({"request_id": chat.cancel(&id).await["request"]});
    done(mira.staff("approve", request.clone()).await);
    let log = shop.all("audit", "entries", json!({"booking_id": id, "changes_only": true})).await;
    let said: Vec<String> =
        each(&log, "who").iter().zip(each(&log, "what")).map(|(who, what)| format!("{who}: {what}")).collect();
    let approved = "Approved the request to cancel. Cancelled Wed 13 Jan 2027 at 11:00, late.";
    let wanted = [
        "Agent: Phone line: Booked Coloração with Ana Lima for Thu 14 Jan 2027 at 10:00.",
        "Agent: Phone line: Moved from Thu 14 Jan 2027 at 10:00 to Wed 13 Jan 2027 at 11:00.",
        "Staff, signed \"Ana\": Declined.",
        "Staff, signed \"Ana\": Restored.",
        "Staff, signed \"Ana\": Paid 100.00 BRL.",
        "Agent: Phone line: Asked to cancel.",
        &format!("Mira: {approved}"),
    ];
    assert_eq!(said, wanted);
    let lost = shop.staff("reject", request).await;
    let told = format!("That request no longer waits. Mira, Mon 11 Jan 2027 at 08:00: {approved}");
    assert_eq!((outcome(&lost), &lost["message"]), ("stale_request", &json!(told)));
}

#[tokio::test]
async fn a_booking_has_its_amounts_apart_from_their_currency() {
    let shop = Shop::open(salon()).await;
    let id = done(shop.staff("book", wish(json!({}))).await)["booking"]["id"].take();
    let paid = done(shop.staff("set_status", json!({"booking_id": id, "price": "45.5", "paid": 50})).await);
    let amounts = ["currency", "price", "paid", "balance"].map(|name| &paid["booking"]["amounts"][name]);
    assert_eq!(amounts, ["BRL", "45.50", "50.00", "0.00"]);
}

#[tokio::test]
async fn a_name_may_be_as_long_as_the_desk_is_told_and_no_longer() {
    let shop = Shop::open(salon()).await;
    let limit = done(shop.staff("latest", json!({})).await)["limits"]["name_length"].as_u64().unwrap();
    let book = async |length| shop.staff("book", wish(json!({"customer_name": "a".repeat(length as usize)}))).await;
    assert_eq!(book(limit + 1).await["reason"], "too_long");
    done(book(limit).await);
}

#[tokio::test]
async fn only_the_dry_run_of_an_edit_lists_its_changes() {
    let shop = Shop::open(salon()).await;
    let stored = done(shop.staff("config", json!({})).await);
    let config = with(stored["config"].clone(), json!({"about": "Ring the bell."}));
    let apply = async |more| done(shop.staff("apply", with(json!({"config": config}), more)).await);

    let review = apply(json!({"dry_run": true, "if_revision": stored["revision"]})).await;
    let about = json!({"path": [{"key": "about"}], "kind": "changed", "before": {"text": ""}, "after": {"text": "Ring the bell."}});
    assert_eq!(review["changes"], json!([about]));
    assert_eq!(apply(json!({"dry_run": true})).await.get("changes"), None);
    assert_eq!(apply(json!({"if_revision": stored["revision"]})).await.get("changes"), None);
}
