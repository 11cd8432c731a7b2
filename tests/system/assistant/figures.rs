//! Ranking customers, listing what is unpaid, and marking an appointment by its id alone.

use super::*;

const FRIDAY: &str = "2027-01-08";

/// Books as staff, and then sets the booking's status or payment.
async fn visit(shop: &Shop, booking: Value, outcome: Value) -> String {
    let id = shop.seat(booking).await;
    done(shop.staff("set_status", with(json!({"booking_id": id}), outcome)).await);
    id
}

async fn find(who: &Shop, arguments: Value) -> Value {
    who.call("find_customers", arguments).await
}

async fn unpaid(who: &Shop, changes: Value) -> Value {
    done(who.call("get_report", with(json!({"from": "2027-01-01", "to": "2027-01-31"}), changes)).await)["unpaid"]
        .take()
}

#[tokio::test]
async fn customers_are_ranked_by_no_shows_visits_or_spend() {
    let owner = open(json!({})).await;
    for date in ["2026-11-02", "2026-11-03"] {
        visit(&owner, json!({"date": date}), json!({"paid": 10})).await;
    }
    visit(&owner, rui(json!({"date": "2026-11-04"})), json!({"status": "no_show"})).await;
    visit(&owner, rui(json!({"date": "2025-11-04"})), json!({"paid": 900})).await;
    let nina = json!({"customer_name": "Nina Dias", "date": FRIDAY, "extra_services": ["nails"]});
    visit(&owner, nina, json!({"payment_status": "captured"})).await;
    for (arguments, wanted) in [
        (json!({"sortBy": "no_shows"}), vec!["Rui Melo", "Carla Dias", "Nina Dias"]),
        (json!({"sortBy": "visits"}), vec!["Carla Dias", "Nina Dias", "Rui Melo"]),
        (json!({"sortBy": "spend"}), vec!["Nina Dias", "Carla Dias", "Rui Melo"]),
        (json!({"sortBy": "spend", "spentSince": "2025-06-01"}), vec!["Rui Melo", "Nina Dias", "Carla Dias"]),
        (json!({"sortBy": "spend", "notSeenSince": "2027-01-01"}), vec!["Carla Dias", "Rui Melo"]),
        (json!({"sortBy": "last_visit", "query": "dias"}), vec!["Nina Dias", "Carla Dias"]),
    ] {
        assert_eq!(each(&find(&owner, arguments.clone()).await["customers"], "name"), wanted, "{arguments}");
    }
    let all = find(&owner, json!({"sortBy": "spend"})).await;
    assert_eq!(
        json!([all["spentSince"], all["currency"], all["customers"][0]["spentCents"]]),
        json!(["2026-01-12", "BRL", 12_550])
    );
    let bias = find(&professional(&owner, "bia").await, json!({"sortBy": "spend"})).await;
    assert_eq!([&bias["total"], &bias["customers"][0]["spentCents"]], [1, 4550]);
}

#[tokio::test]
async fn a_wrong_order_or_first_date_is_refused_by_name() {
    let owner = open(json!({})).await;
    for (arguments, field) in [
        (json!({"sortBy": "age"}), "sortBy"),
        (json!({"spentSince": "2026-01-01"}), "spentSince"),
        (json!({"sortBy": "spend", "spentSince": "2020-01-01"}), "spentSince"),
        (json!({"sortBy": "spend", "spentSince": WED}), "spentSince"),
        (json!({"cursor": "next"}), "cursor"),
    ] {
        assert_eq!(find(&owner, arguments.clone()).await["field"], field, "{arguments}");
    }
}

#[tokio::test]
async fn the_pages_of_a_list_give_everyone_once_and_a_cursor_fits_only_its_own_list() {
    let owner = open(json!({})).await;
    let names: Vec<String> = (100..170).map(|n| format!("Guest {n}")).collect();
    for (n, name) in names.iter().enumerate() {
        done(
            owner
                .staff(
                    "set_customer",
                    json!({"customer_name": name, "customer_phone": phone(n), "note": "x".repeat(99)}),
                )
                .await,
        );
    }
    for mut arguments in [json!({}), json!({"query": "guest"}), json!({"query": "guest", "sortBy": "visits"})] {
        let mut found: Vec<String> = vec![];
        loop {
            let page = done(find(&owner, arguments.clone()).await);
            assert!(page["total"] == names.len() && page.to_string().len() < 8000);
            found.extend(each(&page["customers"], "name").into_iter().map(String::from));
            let Some(cursor) = page.get("cursor") else { break };
            assert_eq!(find(&owner, json!({"sortBy": "no_shows", "cursor": cursor})).await["field"], "cursor");
            arguments["cursor"] = cursor.clone();
        }
        found.sort();
        assert_eq!(found, names, "{arguments}");
    }
}

#[tokio::test]
async fn the_report_lists_what_is_finished_and_unpaid() {
    let owner = open(json!({})).await;
    let at = |time: &str| json!({"date": FRIDAY, "time": time});
    let completed = visit(&owner, at("09:00"), json!({"status": "completed"})).await;
    let held = visit(&owner, at("10:00"), json!({"payment_status": "authorized"})).await;
    visit(&owner, at("11:00"), json!({"status": "completed", "paid": 50})).await;
    visit(&owner, at("12:00"), json!({"status": "no_show"})).await;
    visit(&owner, at("13:00"), json!({"status": "cancelled"})).await;
    visit(&owner, at("14:00"), json!({"status": "completed", "payment_status": "refunded"})).await;
    visit(&owner, at("15:00"), json!({"status": "completed", "price": 0})).await;
    let shared = owner.seat(with(at("16:00"), json!({"extra_services": ["nails"]}))).await;
    owner.seat(json!({"date": TODAY, "time": "07:30"})).await;
    owner.seat(json!({})).await;

    let all = unpaid(&owner, json!({})).await;
    assert_eq!(each(&all["appointments"], "id"), [&shared, &held, &completed]);
    assert_eq!([&all["count"], &all["totalCents"]], [3, 28_550]);
    let bias = unpaid(&professional(&owner, "bia").await, json!({})).await;
    assert_eq!((each(&bias["appointments"], "serviceName"), &bias["totalCents"]), (vec!["Manicure"], &json!(4550)));
    assert_eq!(unpaid(&owner, json!({"professionalId": "bia"})).await, bias);
}

#[tokio::test]
async fn past_fifty_the_unpaid_are_counted_and_not_listed() {
    let owner = open(json!({})).await;
    let row = |n: usize| {
        wish(
            json!({"date": format!("2027-01-{:02}", 1 + n / 6), "time": format!("{}:00", 10 + n % 6), "status": "completed"}),
        )
    };
    owner.import((0..55).map(row).collect()).await;
    let all = unpaid(&owner, json!({})).await;
    assert_eq!(json!([all["count"], all["totalCents"], list(&all["appointments"]).len()]), json!([55, 55 * 8000, 50]));
    let latest = &all["appointments"][0];
    assert_eq!(
        json!([latest["startsAt"], latest["customerWords"]]),
        json!(["2027-01-10T10:00:00-03:00", ["customerName"]])
    );
}

#[tokio::test]
async fn an_appointments_id_is_enough_and_a_professional_still_marks_only_their_own() {
    let owner = open(json!({})).await;
    let anas = owner.seat(json!({"date": FRIDAY})).await;
    let shared = owner.seat(json!({"date": FRIDAY, "time": "14:00", "extra_services": ["nails"]})).await;
    let bia = professional(&owner, "bia").await;
    let mark = async |who: &Shop, id: &str, status: &str| {
        who.call("update_appointment_status", json!({"appointmentId": id, "status": status})).await
    };
    assert_eq!(outcome(&mark(&bia, &anas, "completed").await), "not_found");
    assert_eq!(mark(&bia, &shared, "no_show").await["appointment"]["serviceName"], "Manicure");
    assert_eq!(owner.staff("booking", json!({"booking_id": shared})).await["booking"]["status"], "confirmed");
    let whole = mark(&owner, &shared, "completed").await["appointment"].take();
    assert_eq!([&whole["serviceName"], &whole["status"]], ["Haircut + Manicure", "completed"]);
}
