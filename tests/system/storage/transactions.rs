//! The largest changes fit DynamoDB's 100 actions.

use serde_json::{Value, json};
use slotkeeper_embedded::Database;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::shop::*;

/// Of the limits' 18 services and resources, each may touch two UTC days, and five of them a third.
const MAX_DAYS: usize = 41;

fn ids(kind: &str, numbers: &[usize]) -> Vec<String> {
    numbers.iter().map(|n| format!("{kind}{n}")).collect()
}

/// Eight services and ten resources, all different, each running over midnight in UTC.
fn largest() -> Value {
    let needs = [vec![0, 1, 2, 3], vec![4, 5, 6, 7], vec![8, 9], vec![], vec![], vec![], vec![], vec![]];
    let service = |n: usize| json!({"id": format!("s{n}"), "name": format!("Service {n}"), "minutes": 5, "cleanup_minutes": 240, "price": 1, "needs": ids("r", &needs[n])});
    let mut file = with(
        salon(),
        json!({
            "hours": {"wed": ["19:00-23:00"]},
            "resources": (0..10).map(|n| json!({"id": format!("r{n}"), "name": format!("Room {n}")})).collect::<Value>(),
            "services": (0..8).map(service).collect::<Value>(),
            "staff": (0..8).map(|n| json!({"id": format!("p{n}"), "name": format!("Person {n}"), "services": ids("s", &[n])})).collect::<Value>(),
        }),
    );
    file["services"][0]["needs_confirmation"] = true.into();
    file["services"][1]["requires"] = json!({"any_of": ["s7"], "hours_before": 1});
    file
}

/// How many actions of the call's largest transaction are on anything but days.
async fn beside_days(line: &Line, call: impl Future<Output = Value>) -> usize {
    line.state().transcript = Some(vec![]);
    done(call.await);
    let transcript = line.state().transcript.take().unwrap_or_default();
    let count = |request: &str| {
        let request: Value = serde_json::from_str(request).expect("JSON");
        list_or_none(&request["TransactItems"])
            .iter()
            .filter(|action| !action.to_string().contains("aurora#days"))
            .count()
    };
    transcript.iter().map(|(_, request, _)| count(request)).max().unwrap_or_default()
}

#[tokio::test]
async fn the_largest_move_and_the_largest_correction_leave_room_for_all_their_days() {
    let (shop, line) = Line::to(Database::in_memory().unwrap()).await;
    let shop = shop.furnished(largest()).await;
    let name = |letter: char| (0..14).map(|n| format!("{letter}{n}")).collect::<Vec<_>>().join(" ");
    let visit = json!({"service": "s0", "extra_services": ids("s", &[1, 2, 3, 4, 5, 6, 7]), "staff": null, "time": "20:00", "customer_name": name('a')});
    // The second rests on the first, so it is left without its prerequisite when that moves past it.
    let id = shop.seat(with(visit.clone(), json!({"repeat": {"count": 2}}))).await;
    let chat = shop.as_role(json!({"role": "customer"})).await;
    done(chat.reschedule(&id, WED, "20:15").await);
    let moved = beside_days(&line, chat.reschedule(&id, "2027-02-03", "20:00")).await;
    assert_eq!(moved + 2 * MAX_DAYS, 100);
    let back = json!({"booking_id": id, "new_date": WED, "new_time": "20:00", "idempotency_key": "move"});
    assert!(beside_days(&line, shop.staff("move", back)).await + 2 * MAX_DAYS <= 100);
    done(shop.staff("erase", json!({"customer_phone": CARLA})).await);
    let id = shop.seat(with(visit.clone(), json!({"repeat": {"count": 1}}))).await;
    done(shop.staff("set_customer", json!({"customer_phone": CARLA, "note": "Goes with her"})).await);
    let edit = json!({"booking_id": id, "customer_name": name('b'), "customer_phone": phone(1), "minutes": 1440, "idempotency_key": "edit"});
    assert!(beside_days(&line, shop.staff("edit", edit)).await + MAX_DAYS + 5 <= 100);
    for extra in [&[1, 2, 3, 4, 5, 6, 7, 7][..], &[0, 0, 0]] {
        assert_eq!(
            outcome(&shop.ask(with(visit.clone(), json!({"extra_services": ids("s", extra)}))).await),
            "bad_input"
        );
    }
    done(shop.verify(json!({})).await);
}
