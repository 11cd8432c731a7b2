//! What staff may set aside and undo, and what they are told.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

/// Yoga with Ana on Wednesdays at 10:00, in the room that a manicure needs too.
fn studio() -> Value {
    let mut config = with(salon(), json!({"resources": [{"id": "room", "name": "Back room"}]}));
    let sessions = json!([{"day": "wed", "time": "10:00", "staff": "ana"}]);
    config["services"][1] = json!({"id": "yoga", "name": "Yoga", "minutes": 60, "price": 30, "needs": ["room"], "seats": 1, "sessions": sessions});
    config["services"][2]["needs"] = json!(["room"]);
    config["staff"][0]["services"] = json!(["cut", "yoga"]);
    config
}

async fn set(shop: &Shop, id: &str, status: &str) -> Value {
    shop.staff("set_status", json!({"booking_id": id, "status": status})).await
}

#[tokio::test]
async fn staff_act_only_on_the_revision_that_they_saw() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({"service": "colour"})).await;
    let seen =
        json!({"booking_id": id, "if_revision": shop.staff("pending", json!({})).await["unconfirmed"][0]["revision"]});
    done(shop.reschedule(&id, THU, "10:00").await);
    let actions = [
        ("set_status", json!({"status": "confirmed"})),
        ("move", json!({"new_date": WED, "new_time": "15:00"})),
        ("cancel", json!({})),
    ];
    for (n, (action, fields)) in actions.into_iter().enumerate() {
        let fields = with(seen.clone(), fields);
        assert_eq!(outcome(&shop.staff(action, fields.clone()).await), "stale_request");
        assert_eq!(shop.staff(action, with(fields, json!({"if_revision": n + 2}))).await["booking"]["revision"], n + 3);
    }

    let first = shop.seat(json!({"repeat": {"count": 40}})).await;
    let rest = shop.staff("cancel", json!({"booking_id": first, "rest_of_series": true, "if_revision": 1})).await;
    assert_eq!(list(&rest["cancelled"]).len(), 39, "over several transactions");
}

#[tokio::test]
async fn booking_moving_and_confirming_warn_alike_and_strict_refuses() {
    let mut config = salon();
    config["staff"][0]["time_off"] = json!([THU]);
    let cases = [
        ("2027-01-17", "10:00", "closed"),
        (WED, "17:30", "outside_hours"),
        (THU, "10:00", "staff_off"),
        ("2027-01-09", "10:00", "in_past"),
    ];
    for (date, time, code) in cases {
        let shop = Shop::open(config.clone()).await;
        let id = shop.seat(json!({"time": "09:05"})).await;
        let actions = [
            ("move", json!({"booking_id": id, "new_date": date, "new_time": time})),
            ("set_status", json!({"booking_id": id, "status": "confirmed"})),
            ("book", wish(json!({"date": date, "time": time}))),
        ];
        for (action, fields) in actions {
            assert_eq!(
                outcome(&shop.staff(action, with(fields.clone(), json!({"strict": true}))).await),
                code,
                "{action}"
            );
            assert_eq!(each(&shop.staff(action, fields).await["warnings"], "code"), [code], "{action}");
            done(set(&shop, &id, "cancelled").await);
        }
    }
}

#[tokio::test]
async fn anyone_is_never_someone_who_is_off_or_blocked() {
    let mut config = salon();
    config["staff"][1]["hours"] = json!({"wed": ["09:00-15:00"], "thu": ["12:00-18:00"]});
    let shop = Shop::open(config).await;
    done(shop.staff("block", json!({"staff": "bia", "date": WED, "start": "12:00", "end": "13:00"})).await);
    let cases = [
        (WED, "12:30", "staff_off"),
        (WED, "16:00", "staff_off"),
        (WED, "19:00", "staff_off"),
        (WED, "08:00", "ok"),
        (THU, "17:45", "ok"),
        ("2027-01-15", "10:00", "staff_off"),
        ("2027-01-17", "10:00", "ok"),
    ];
    for (date, time, wanted) in cases {
        let nails = wish(json!({"service": "nails", "staff": null, "date": date, "time": time}));
        assert_eq!(outcome(&shop.staff("book", nails).await), wanted, "{date} {time}");
    }
}

#[tokio::test]
async fn a_series_leaves_out_closed_days_time_off_and_blocks() {
    let mut config = with(salon(), json!({"closed": ["2027-01-20"]}));
    config["staff"][0]["time_off"] = json!(["2027-01-27"]);
    let shop = Shop::open(config).await;
    done(shop.staff("block", json!({"staff": "ana", "date": "2027-02-03", "start": "08:00", "end": "12:00"})).await);
    let series = shop.staff("book", wish(json!({"time": "08:30", "repeat": {"count": 5}}))).await;
    assert_eq!(each(&series["clashes"], "error"), ["closed", "staff_off", "staff_off"]);
    assert_eq!(
        (each(&series["booked"], "date"), each(&series["warnings"], "code")),
        (vec![WED, "2027-02-10"], vec!["outside_hours"])
    );
}

#[tokio::test]
async fn a_series_that_is_run_again_goes_on_where_it_stopped() {
    let shop = Shop::open(salon()).await;
    let standing = |count: u32| wish(json!({"staff": null, "customer_phone": null, "repeat": {"count": count}}));
    let begun = shop.staff("book", standing(3)).await;
    done(
        shop.staff(
            "move",
            json!({"booking_id": begun["booked"][1]["id"], "new_date": "2027-01-20", "new_time": "15:00"}),
        )
        .await,
    );
    let whole = shop.staff("book", standing(30)).await;
    assert_eq!(
        (&whole["series_id"], &list(&whole["booked"])[..3], &whole["clashes"]),
        (&begun["series_id"], list(&begun["booked"]), &json!([]))
    );
    assert_eq!(list(&shop.all("bookings", "bookings", json!({})).await).len(), 30);

    let another = shop.staff("book", with(standing(2), json!({"customer_name": "Rui Melo"}))).await;
    assert_ne!(done(another)["series_id"], begun["series_id"]);
}

#[tokio::test]
async fn staff_go_by_all_of_a_persons_bookings_and_a_walk_in_has_none() {
    let shop = Shop::open(salon()).await;
    let stranger = shop.as_role(json!({"role": "customer"})).await;
    stranger.book(json!({"staff": "bia"})).await;
    assert_eq!(outcome(&shop.staff("book", wish(json!({}))).await), "customer_busy");
    let late = stranger.book(json!({"date": TODAY})).await;
    let request = stranger.reschedule(&late, WED, "10:00").await["request"].take();
    assert_eq!(outcome(&shop.staff("approve", json!({"request_id": request})).await), "customer_busy");
    for staff in ["ana", "bia"] {
        shop.seat(json!({"date": THU, "staff": staff, "customer_phone": null})).await;
    }
}

#[tokio::test]
async fn an_undo_needs_the_time_and_the_customer_to_be_free() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({})).await;
    done(shop.cancel(&id).await);
    for (other, wanted) in [(json!({"customer_phone": null}), "slot_taken"), (json!({"staff": "bia"}), "customer_busy")]
    {
        let other = shop.seat(other).await;
        assert_eq!(outcome(&set(&shop, &id, "confirmed").await), wanted);
        done(set(&shop, &other, "cancelled").await);
    }
    assert_eq!(set(&shop, &id, "confirmed").await["booking"]["status"], "confirmed");
    assert_eq!(outcome(&shop.ask(json!({"customer_phone": phone(1)})).await), "slot_taken");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn staff_means_the_same_in_book_move_and_import() {
    let mut config = salon();
    config["staff"] =
        json!([config["staff"][0], config["staff"][1], {"id": "cleo", "name": "Cleo Paz", "services": ["nails"]}]);
    let cases = [
        ("ana + cleo", "Ana Lima + Cleo Paz"),
        ("bia", "Bia Rocha"),
        ("cleo", "staff_cannot"),
        ("ana + ana", "staff_cannot"),
        ("ana + bia + cleo", "bad_input"),
    ];
    for (staff, wanted) in cases {
        let shop = Shop::open(config.clone()).await;
        let visit = |date: &str, staff: &str| json!({"extra_services": ["nails"], "date": date, "staff": staff});
        let id = shop.seat(visit(WED, "ana + bia")).await;
        let row = wish(json!({"service": "cut + nails", "date": "2027-01-15", "staff": staff}));
        let replies = [
            shop.staff("move", json!({"booking_id": id, "new_date": WED, "new_time": "10:00", "staff": staff})).await,
            shop.staff("book", wish(visit(THU, staff))).await,
            shop.staff("import", json!({"rows": [row]})).await["results"][0].take(),
        ];
        let bookings = shop.all("bookings", "bookings", json!({})).await;
        for (n, reply) in replies.iter().enumerate() {
            assert_eq!(reply.get("error").unwrap_or(&bookings[n]["staff"]), wanted, "{staff}, {n}");
        }
    }
}

#[tokio::test]
async fn staff_are_told_what_is_in_the_way_and_callers_only_whether_a_class_is_full() {
    let shop = Shop::open(studio()).await;
    let id = shop.seat(json!({"time": "14:00", "customer_phone": null})).await;
    shop.seat(json!({"service": "yoga", "customer_phone": null})).await;
    let cases = [
        (
            json!({"time": "14:30"}),
            format!("That time is taken. Ana Lima is busy with {id} from 14:00 to 15:00."),
            "That time is taken.",
        ),
        (
            json!({"service": "nails", "staff": "bia"}),
            "That time is taken. Back room is in use for a class from 10:00 to 11:00.".into(),
            "That time is taken.",
        ),
        (json!({"service": "yoga"}), "That class is full.".into(), "That class is full."),
    ];
    for (asked, to_staff, to_callers) in cases {
        assert_eq!(shop.staff("book", wish(asked.clone())).await["message"], to_staff);
        assert_eq!(shop.ask(asked).await["message"], to_callers);
    }
}

#[tokio::test]
async fn a_pupil_who_came_keeps_the_seat_and_a_no_show_gives_it_up() {
    let shop = Shop::open(studio()).await;
    let (id, another) =
        (shop.book(json!({"service": "yoga"})).await, json!({"service": "yoga", "customer_phone": null}));
    shop.at("2027-01-13T10:05:00-03:00");
    done(set(&shop, &id, "completed").await);
    assert_eq!(outcome(&shop.staff("book", wish(another.clone())).await), "slot_taken");
    done(set(&shop, &id, "no_show").await);
    shop.seat(another).await;
    done(set(&shop, &id, "completed").await);
    assert_eq!(outcome(&set(&shop, &id, "confirmed").await), "slot_taken");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn the_desk_finds_a_classs_seats_after_its_length_changes_and_a_block_calls_it_off() {
    let shop = Shop::open(studio()).await;
    let id = shop.book(json!({"service": "yoga"})).await;
    let mut longer = studio();
    longer["services"][1]["minutes"] = 75.into();
    done(shop.staff("apply", json!({"config": longer})).await);
    let classes =
        async |date: &str| shop.staff("day", json!({"date": date})).await["pages"][0]["columns"][0]["classes"].take();
    assert_eq!(classes(WED).await[0]["booking_ids"], json!([id]));
    assert_eq!(shop.reschedule(&id, "2027-01-27", "10:00").await["booking"]["end"], "11:15");

    let nails = json!({"service": "nails", "staff": "bia"});
    assert_eq!(outcome(&shop.ask(nails.clone()).await), "slot_taken");
    done(shop.staff("block", json!({"staff": "ana", "date": WED, "start": "10:30", "end": "12:00"})).await);
    assert_eq!((outcome(&shop.ask(nails).await), classes(WED).await), ("preview", json!([])));
}
