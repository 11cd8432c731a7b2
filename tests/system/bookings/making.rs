//! Finding a time and booking it.

use serde_json::json;
use slotkeeper_tests::shop::*;

#[tokio::test]
async fn the_menu_has_every_service_in_the_order_of_the_file() {
    let menu = Shop::open(salon()).await.call("list_services", json!({})).await;
    assert_eq!(each(&menu["services"], "id"), ["cut", "colour", "nails"]);
}

#[tokio::test]
async fn a_booking_reads_aloud() {
    let shop = Shop::open(salon()).await;
    let nails = json!({"service": "nails", "staff": null});
    let preview = shop.ask(nails.clone()).await["preview"].take();
    let booking = shop.confirm(nails).await["booking"].take();
    let details = json!({
        "service": "Manicure", "service_id": "nails", "staff": "Bia Rocha", "staff_id": "bia", "date": WED,
        "weekday": "Wednesday", "start": "10:00", "end": "10:45", "starts_at": "2027-01-13T10:00:00-03:00",
        "customer": "Carla Dias", "price": "45.50 BRL",
    });
    assert_eq!(preview, with(details.clone(), json!({"phone": CARLA})));
    assert_eq!(booking, with(details, json!({"id": booking["id"], "status": "confirmed"})));
}

#[tokio::test]
async fn a_confirmation_books_only_what_was_previewed() {
    let shop = Shop::open(salon()).await;
    done(shop.ask(json!({})).await);
    let differences = [
        json!({"time": "11:00"}),
        json!({"date": THU}),
        json!({"service": "colour"}),
        json!({"staff": "bia"}),
        json!({"customer_name": "Davi Dias"}),
        json!({"customer_phone": phone(1)}),
    ];
    for difference in differences {
        assert_eq!(outcome(&shop.confirm(difference.clone()).await), "preview", "{difference}");
    }
    assert_eq!(outcome(&shop.as_role(json!({"role": "front_desk"})).await.confirm(json!({})).await), "preview");
    assert_eq!(outcome(&shop.confirm(json!({"customer_name": "carla  DIAS"})).await), "confirmed");
    assert_eq!(list(&shop.all("bookings", "bookings", json!({})).await).len(), 1, "no preview booked anything");
}

#[tokio::test]
async fn a_preview_lasts_thirty_minutes_and_one_price() {
    let shop = Shop::open(salon()).await;
    done(shop.ask(json!({})).await);
    shop.advance(30 * 60 + 1);
    assert_eq!(outcome(&shop.confirm(json!({})).await), "preview");

    let mut dearer = salon();
    dearer["services"][0]["price"] = json!(90);
    done(shop.staff("apply", json!({"config": dearer})).await);
    assert_eq!(shop.confirm(json!({})).await["preview"]["price"], "90.00 BRL");
    shop.advance(30 * 60);
    assert_eq!(outcome(&shop.confirm(json!({})).await), "confirmed");
}

#[tokio::test]
async fn a_repeated_confirmation_is_the_same_booking_while_it_stands() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({})).await;
    assert_eq!(shop.confirm(json!({})).await["booking"]["id"], id);
    done(shop.cancel(&id).await);
    assert_eq!(outcome(&shop.confirm(json!({})).await), "preview");
    let anew = shop.confirm(json!({})).await;
    assert!(outcome(&anew) == "confirmed" && anew["booking"]["id"] != id, "{anew}");
}

#[tokio::test]
async fn with_no_one_named_the_narrowest_and_then_the_least_busy_is_chosen() {
    let mut config = salon();
    let shop = Shop::open(config.clone()).await;
    let anyone = json!({"staff": null, "time": "15:00"});
    shop.book(json!({"customer_phone": phone(1)})).await;
    assert_eq!(shop.ask(anyone.clone()).await["preview"]["staff_id"], "bia");
    config["staff"][0]["services"] = json!(["cut"]);
    done(shop.staff("apply", json!({"config": config})).await);
    assert_eq!(shop.confirm(anyone).await["booking"]["staff_id"], "bia", "the one previewed is kept");
    assert_eq!(shop.ask(json!({"staff": null, "time": "12:00"})).await["preview"]["staff_id"], "ana");
}

#[tokio::test]
async fn slots_come_in_runs_that_share_their_staff() {
    let shop = Shop::open(salon()).await;
    shop.book(json!({})).await;
    let day = shop.slots(json!({"staff": null, "after": "9:00", "before": "09:30"})).await;
    let runs = json!([{"times": ["09:00"], "staff": ["Ana Lima", "Bia Rocha"]}, {"times": ["09:15", "09:30"], "staff": ["Bia Rocha"]}]);
    assert_eq!(day["slots"], runs);
}

#[tokio::test]
async fn an_empty_day_gives_its_reason_and_the_next_day() {
    let mut config = with(salon(), json!({"closed": ["2027-01-18..2027-01-30"]}));
    config["staff"][0]["time_off"] = json!([THU]);
    let shop = Shop::open(config).await;
    shop.book(json!({})).await;
    let cases = [
        (json!({"date": "2027-01-17"}), "closed", json!("2027-02-01")),
        (json!({"date": "2027-01-20"}), "closed", json!("2027-02-01")),
        (json!({"date": THU}), "staff_off", json!("2027-01-15")),
        (json!({"after": "17:15"}), "outside_hours", json!(null)),
        (json!({"date": TODAY, "before": "09:45"}), "too_soon", json!("2027-01-12")),
        (json!({"after": "09:15", "before": "10:45"}), "window_full", json!("2027-01-15")),
    ];
    for (asked, reason, next) in cases {
        let day = shop.slots(asked).await;
        assert_eq!((times(&day), &day["reason"], &day["next"]["date"]), (vec![], &json!(reason), &next));
    }
}

#[tokio::test]
async fn with_no_date_the_search_goes_on_to_the_first_day_that_fits() {
    let shop = Shop::open(with(salon(), json!({"special_hours": {"2027-02-02": ["12:00-20:00"]}}))).await;
    let found = shop.slots(json!({"date": null, "after": "18:45"})).await;
    assert_eq!((&found["date"], times(&found)), (&json!("2027-02-02"), vec!["18:45", "19:00"]));
}

#[tokio::test]
async fn the_first_broken_rule_is_the_answer() {
    let shop = Shop::open(salon()).await;
    // Each fault is added to those before it, and outranks them.
    let faults = [
        (json!({"date": TODAY, "time": "09:00"}), "too_soon"),
        (json!({"time": "09:05"}), "bad_time"),
        (json!({"time": "17:05"}), "outside_hours"),
        (json!({"date": "2027-01-17"}), "closed"),
        (json!({"date": "2027-03-14"}), "too_far"),
        (json!({"date": "2027-01-10"}), "in_past"),
        (json!({"service": "nails"}), "staff_cannot"),
        (json!({"staff": "Zoe"}), "unknown_staff"),
        (json!({"service": "tattoo"}), "unknown_service"),
        (json!({"customer_name": "\u{200b}"}), "missing_name"),
        (json!({"customer_phone": "123"}), "bad_phone"),
        (json!({"time": "soon"}), "bad_time"),
        (json!({"date": "13/01/2027"}), "bad_date"),
        (json!({"customer_phone": null}), "bad_input"),
    ];
    let mut asked = json!({});
    for (fault, code) in faults {
        asked = with(asked, fault);
        assert_eq!(outcome(&shop.ask(asked.clone()).await), code, "{asked}");
    }
}

#[tokio::test]
async fn notice_and_the_horizon_include_their_edges() {
    let shop = Shop::open(salon()).await;
    assert_eq!(outcome(&shop.ask(json!({"date": TODAY})).await), "preview");
    assert_eq!(outcome(&shop.ask(json!({"date": "2027-03-12"})).await), "preview");
    assert_eq!(shop.ask(json!({"date": "2027-03-13"})).await["today"], TODAY);
    shop.advance(1);
    assert_eq!(outcome(&shop.ask(json!({"date": TODAY})).await), "too_soon");
}

#[tokio::test]
async fn alternatives_are_the_nearest_that_this_customer_can_book_with_one_at_the_same_time_of_day() {
    let shop = Shop::open(with(salon(), json!({"closed": ["2027-01-20..2027-01-31"]}))).await;
    shop.book(json!({"customer_phone": phone(1)})).await;
    shop.book(json!({"time": "11:00", "staff": "bia"})).await;
    for (asked, wanted) in [
        (json!({}), ["01-13 09:00", "01-13 12:00", "01-12 10:00"]),
        (json!({"date": "2027-01-27"}), ["02-01 09:00", "02-01 10:00", "02-01 11:00"]),
        (json!({"date": "2027-01-24"}), ["01-19 17:00", "01-19 16:00", "01-19 10:00"]),
        (json!({"date": THU, "time": "22:00"}), ["01-14 17:00", "01-14 16:00", "01-14 15:00"]),
    ] {
        let offered = shop.ask(asked).await["alternatives"].take();
        for offer in list(&offered) {
            let taken = json!({"date": offer["date"], "time": offer["time"], "staff": offer["staff"]});
            assert_eq!(outcome(&shop.ask(taken).await), "preview", "{offer}");
        }
        let offered = each(&offered, "date")
            .into_iter()
            .zip(each(&offered, "time"))
            .map(|(date, time)| format!("{} {time}", &date[5..]))
            .collect::<Vec<_>>();
        assert_eq!(offered, wanted);
    }
}

#[tokio::test]
async fn limits_go_by_phone_and_being_busy_by_person() {
    let shop = Shop::open(with(salon(), json!({"rules": {"max_upcoming_bookings": 3}}))).await;
    let first = shop.book(json!({})).await;
    assert_eq!(outcome(&shop.ask(json!({"staff": "bia", "time": "10:45"})).await), "customer_busy");
    shop.book(json!({"staff": "bia", "customer_name": "Davi Dias"})).await;
    assert_eq!(outcome(&shop.ask(json!({"time": "15:00"})).await), "limit_reached");
    shop.book(json!({"date": THU})).await;
    assert_eq!(outcome(&shop.ask(json!({"date": "2027-01-15"})).await), "limit_reached");
    done(shop.cancel(&first).await);
    shop.book(json!({"time": "15:00"})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn of_sixty_four_racers_one_wins_and_none_is_told_to_try_again() {
    let shop = Shop::open(salon()).await;
    let racer = |n: usize| json!({"customer_phone": phone(n), "time": format!("10:{:02}", n % 4 * 15)});
    for n in 0..64 {
        done(shop.ask(racer(n)).await);
    }
    let replies = futures::future::join_all((0..64).map(|n| shop.confirm(racer(n)))).await;
    let count = |wanted| replies.iter().filter(|reply| outcome(reply) == wanted).count();
    assert_eq!((count("confirmed"), count("slot_taken")), (1, 63));
}
