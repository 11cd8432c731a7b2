//! The four tools of the owner's and the professionals' assistants.

use serde_json::{Value, json};
use slotkeeper_rules::base::status::Status;
use slotkeeper_tests::shop::*;

async fn mark(shop: &Shop, id: &str, changes: Value) -> Value {
    shop.call("update_appointment_status", with(json!({"appointmentId": id, "professionalId": "ana"}), changes)).await
}

#[test]
fn only_these_changes_of_status_are_allowed() {
    use Status::*;
    let all = [PendingConfirmation, Confirmed, Completed, NoShow, Cancelled, Rejected];
    let allowed = |from: Status, started| {
        all.into_iter().filter(|to| *to != from && from.may_become(*to, started)).collect::<Vec<_>>()
    };
    assert_eq!(allowed(PendingConfirmation, true), [Confirmed, Cancelled, Rejected]);
    assert_eq!(allowed(Confirmed, false), [Cancelled]);
    assert_eq!(allowed(Confirmed, true), [Completed, NoShow, Cancelled]);
    assert_eq!([allowed(Completed, true), allowed(NoShow, true)], [[NoShow], [Completed]]);
    assert_eq!([allowed(Cancelled, true), allowed(Rejected, true)], [[], []]);
}

#[tokio::test]
async fn a_payment_is_a_change_and_repeating_it_is_not() {
    let shop = Shop::open(salon()).await;
    let owner = shop.as_role(json!({"role": "owner"})).await;
    let id = owner.book(json!({"date": TODAY})).await;
    let deposit = json!({"status": "confirmed", "paymentStatus": "authorized", "reason": "Card held"});
    let (first, second) = (mark(&owner, &id, deposit.clone()).await, mark(&owner, &id, deposit).await);
    assert_eq!([&first["noChange"], &second["noChange"]], [false, true]);
    assert_eq!((&first["appointment"], &second["appointment"]["notes"]), (&second["appointment"], &json!("Card held")));
    done(shop.cancel(&id).await);
    let noted = mark(&owner, &id, json!({"status": "confirmed", "reason": "Allergic"})).await;
    assert_eq!((&noted["noChange"], &noted["appointment"]["notes"]), (&json!(true), &json!("Card held\nAllergic")));
    assert_eq!(outcome(&mark(&owner, &id, json!({"status": "cancelled"})).await), "bad_transition");
}

#[tokio::test]
async fn a_booking_holds_its_time_until_it_is_rejected_cancelled_or_missed() {
    for (service, status) in [("colour", "rejected"), ("cut", "cancelled"), ("cut", "no_show")] {
        let shop = Shop::open(salon()).await;
        let (id, owner) = (shop.book(json!({"service": service})).await, shop.as_role(json!({"role": "owner"})).await);
        shop.at("2027-01-13T10:20:00-03:00");
        assert_eq!(outcome(&mark(&owner, &id, json!({"status": status, "professionalId": "bia"})).await), "not_found");
        let walk_in = wish(json!({"time": "10:30", "customer_phone": null}));
        assert_eq!(outcome(&shop.staff("book", walk_in.clone()).await), "slot_taken", "{status}");
        for no_change in [false, true] {
            let marked = mark(&owner, &id, json!({"status": status, "reason": "Rang twice"})).await;
            assert_eq!(json!([marked["noChange"], marked["appointment"]["notes"]]), json!([no_change, "Rang twice"]));
        }
        done(shop.staff("book", walk_in).await);
    }
}

#[tokio::test]
async fn a_professional_is_confined_to_their_own_work() {
    let shop = Shop::open(salon()).await;
    let anas = shop.seat(json!({"date": TODAY, "time": "07:00"})).await;
    let bias = shop.seat(json!({"date": TODAY, "staff": "bia", "customer_name": "Davi Dias"})).await;
    done(shop.staff("set_status", json!({"booking_id": anas, "payment_status": "captured"})).await);
    let bia = shop.as_role(json!({"role": "professional", "staff": "Bia"})).await;
    assert_eq!(each(&bia.call("get_appointments_today", json!({})).await["appointments"], "id"), [&bias]);
    assert_eq!(list(&bia.call("get_customer_by_phone", json!({"phone": CARLA})).await["matches"]).len(), 1);
    assert_eq!(bia.call("get_revenue_summary", json!({"period": "year"})).await["appointmentCount"], 0);
    let owner = shop.as_role(json!({"role": "owner"})).await;
    let anas_year = json!({"period": "year", "professionalId": "ana"});
    assert_eq!(owner.call("get_revenue_summary", anas_year.clone()).await["appointmentCount"], 1);
    assert_eq!(outcome(&bia.call("get_revenue_summary", anas_year).await), "not_found");
    for other in ["ana", "nobody"] {
        assert_eq!(outcome(&bia.call("get_appointments_today", json!({"professionalId": other})).await), "not_found");
    }
    for named in ["ana", "bia"] {
        assert_eq!(
            outcome(&mark(&bia, &anas, json!({"status": "no_show", "professionalId": named})).await),
            "not_found"
        );
    }
}

#[tokio::test]
async fn the_agenda_is_the_day_in_the_zone_asked_for() {
    let owner = Shop::open(salon()).await.as_role(json!({"role": "owner"})).await;
    let id = owner.seat(json!({"time": "15:00"})).await;
    let agenda = owner.call("get_appointments_today", json!({"date": THU, "timezone": "asia/tokyo"})).await;
    assert_eq!((each(&agenda["appointments"], "id"), &agenda["timezone"]), (vec![id.as_str()], &json!("Asia/Tokyo")));
    assert_eq!(agenda["appointments"][0]["startsAt"], "2027-01-14T03:00:00+09:00");
    assert_eq!(outcome(&owner.call("get_appointments_today", json!({"timezone": "Mars"})).await), "bad_input");
}

#[tokio::test]
async fn with_no_date_the_agenda_is_today_in_that_zone_in_order_and_for_the_person_named() {
    let owner = Shop::open(salon()).await.as_role(json!({"role": "owner"})).await;
    let mut ids = vec![];
    for (time, staff) in [("16:00", "bia"), ("12:00", "ana"), ("09:00", "bia")] {
        ids.push(owner.seat(json!({"date": TODAY, "time": time, "staff": staff})).await);
    }
    // Midnight in Sydney is ten o'clock at the salon, and midnight in Auckland is now.
    for (zone, date, wanted) in [
        (None, TODAY, vec![&ids[2], &ids[0]]),
        (Some("Australia/Sydney"), TODAY, vec![&ids[2]]),
        (Some("Pacific/Auckland"), "2027-01-12", vec![&ids[2], &ids[0]]),
    ] {
        let agenda = owner.call("get_appointments_today", json!({"professionalId": "bia", "timezone": zone})).await;
        assert_eq!(agenda["date"], date);
        assert_eq!(each(&agenda["appointments"], "id"), wanted, "{zone:?}");
    }
}

#[tokio::test]
async fn a_look_up_gives_the_whole_number_and_the_five_newest_appointments() {
    let owner = Shop::open(salon()).await.as_role(json!({"role": "owner"})).await;
    let mut ids = vec![];
    for date in [THU, "2027-01-05", "2026-12-15", "2026-12-01", "2026-11-17", "2026-11-03", "2026-10-20"] {
        ids.push(owner.seat(json!({"date": date})).await);
    }
    let found = owner.call("get_customer_by_phone", json!({"phone": "011 95555 0100"})).await;
    assert_eq!(found["normalized"], CARLA);
    assert_eq!(each(&found["matches"][0]["appointments"], "id"), ids[..5]);
}

#[tokio::test]
async fn revenue_counts_what_was_captured_within_the_window() {
    let owner = Shop::open(salon()).await.as_role(json!({"role": "owner"})).await;
    let paid = [
        ("2027-01-04", "07:59", "ana", "1000", "captured"),
        ("2027-01-04", "08:00", "bia", "10.01", "captured"),
        ("2027-01-05", "10:00", "ana", "1000", "refunded"),
        (TODAY, "08:00", "ana", "20", "captured"),
        (TODAY, "08:01", "bia", "1000", "captured"),
    ];
    for (date, time, staff, price, payment) in paid {
        let id = owner.seat(json!({"date": date, "time": time, "staff": staff, "customer_phone": null})).await;
        done(owner.staff("set_status", json!({"booking_id": id, "price": price, "payment_status": payment})).await);
    }
    let week = owner.call("get_revenue_summary", json!({"period": "week"})).await;
    assert_eq!([&week["appointmentCount"], &week["totalRevenueCents"], &week["averageTicketCents"]], [2, 3001, 1501]);
    assert_eq!([&week["windowStart"], &week["currency"]], ["2027-01-04T08:00:00-03:00", "BRL"]);
}

#[tokio::test]
async fn revenue_is_at_the_prices_that_were_booked_for_the_period_and_the_person_named() {
    let owner = Shop::open(salon()).await.as_role(json!({"role": "owner"})).await;
    let mut visits = vec![];
    for (date, staff, payment) in [
        ("2026-12-11", "ana", "captured"),
        ("2026-12-14", "ana", "captured"),
        ("2027-01-07", "bia", "captured"),
        ("2027-01-08", "ana", "none"),
    ] {
        let id = owner.seat(json!({"date": date, "staff": staff})).await;
        visits.push((id, json!({"status": "completed", "professionalId": staff, "paymentStatus": payment})));
    }
    let mut dearer = salon();
    dearer["services"][0]["price"] = json!(95);
    done(owner.staff("apply", json!({"config": dearer})).await);
    for (id, completed) in visits {
        done(mark(&owner, &id, completed).await);
    }
    for (asked, cents) in [
        (json!({"period": "week"}), 8000),
        (json!({"period": "month"}), 16_000),
        (json!({"period": "month", "professionalId": "ana"}), 8000),
    ] {
        assert_eq!(owner.call("get_revenue_summary", asked.clone()).await["totalRevenueCents"], cents, "{asked}");
    }
}

#[tokio::test]
async fn revenue_is_right_past_a_page_of_one_megabyte() {
    let owner = Shop::open(salon()).await.as_role(json!({"role": "owner"})).await;
    let row = |n: u32| {
        let long = json!({"status": "completed", "payment_status": "captured", "notes": "x".repeat(10_000)});
        wish(with(long, json!({"date": "2027-01-06", "customer_name": format!("Guest {n}"), "customer_phone": null})))
    };
    owner.import((0..220).map(row).collect()).await;
    assert_eq!(owner.call("get_revenue_summary", json!({"period": "week"})).await["totalRevenueCents"], 220 * 8000);
    assert_eq!(list(&owner.all("bookings", "bookings", json!({"from": "2027-01-01"})).await).len(), 220);
}
