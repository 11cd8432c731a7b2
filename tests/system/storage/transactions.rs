//! The largest changes fit DynamoDB's 100 actions, with room left for records that a booking may come to write.

use serde_json::{Value, json};
use slotkeeper_embedded::Database;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::shop::*;

/// A visit at the limits: how many resources each of its eight services needs, and how long the last one takes.
struct Shape {
    needs: [usize; 8],
    last_minutes: u32,
}

/// 18 services and resources, each held on two UTC days.
const WIDEST: Shape = Shape { needs: [4, 2, 0, 0, 0, 0, 0, 4], last_minutes: 5 };
/// 16 services and resources, of which five are held on three UTC days.
const LONGEST: Shape = Shape { needs: [4, 0, 0, 0, 0, 0, 0, 4], last_minutes: 1300 };

/// Each service has its own staff member and resources. From 20:00, every clean-up runs past 21:00, which is midnight in UTC.
fn business(shape: &Shape) -> Value {
    let rooms = |n: usize| (0..shape.needs[n]).map(|room| format!("r{n}-{room}")).collect::<Vec<_>>();
    let service = |n: usize| json!({"id": format!("s{n}"), "name": format!("Service {n}"), "minutes": 5, "cleanup_minutes": 240, "price": 1, "needs": rooms(n)});
    let overnight = ["19:30-19:00"];
    let mut file = with(
        salon(),
        json!({
            "hours": {"wed": overnight},
            "resources": (0..8).flat_map(rooms).map(|id| json!({"id": id, "name": id})).collect::<Value>(),
            "services": (0..8).map(service).collect::<Value>(),
            "staff": (0..8).map(|n| json!({"id": format!("p{n}"), "name": format!("Person {n}"), "services": [format!("s{n}")]})).collect::<Value>(),
        }),
    );
    file["services"][0]["needs_confirmation"] = true.into();
    file["services"][1]["requires"] = json!({"any_of": ["s7"], "hours_before": 1});
    file["services"][7]["minutes"] = shape.last_minutes.into();
    file
}

async fn open(shape: &Shape) -> (Shop, Line) {
    let (shop, line) = Line::to(Database::in_memory().expect("a database")).await;
    (shop.furnished(business(shape)).await, line)
}

/// A name with more words than the search keeps.
fn long_name(letter: char) -> String {
    (0..14).map(|n| format!("{letter}{n}")).collect::<Vec<_>>().join(" ")
}

/// All eight services, on `weeks` Wednesdays.
fn series(weeks: u32) -> Value {
    let extra: Vec<String> = (1..8).map(|n| format!("s{n}")).collect();
    json!({"service": "s0", "extra_services": extra, "staff": null, "time": "20:00", "customer_name": long_name('a'), "repeat": {"count": weeks}})
}

/// The number of actions in the largest transaction of a call that succeeds.
async fn actions(line: &Line, call: impl Future<Output = Value>) -> usize {
    line.state().transcript = Some(vec![]);
    done(call.await);
    let transcript = line.state().transcript.take().unwrap_or_default();
    let requests = transcript.iter().map(|(_, request, _)| serde_json::from_str::<Value>(request).expect("JSON"));
    requests.map(|request| list_or_none(&request["TransactItems"]).len()).max().unwrap_or_default()
}

/// An agent moves the first booking of a series past the second, which loses its prerequisite. The booking waits for staff
/// both before and after, so all four of its copies move too.
async fn largest_move(shape: &Shape) -> usize {
    let (shop, line) = open(shape).await;
    let id = shop.seat(series(2)).await;
    let chat = shop.as_role(json!({"role": "customer"})).await;
    done(chat.reschedule(&id, WED, "20:15").await);
    let count = actions(&line, chat.reschedule(&id, "2027-02-03", "20:00")).await;
    done(shop.verify(json!({})).await);
    count
}

#[tokio::test]
async fn moving_the_widest_visit_leaves_nine_actions_free() {
    assert_eq!(largest_move(&WIDEST).await, 91);
}

#[tokio::test]
async fn moving_the_longest_visit_leaves_seven_actions_free() {
    assert_eq!(largest_move(&LONGEST).await, 93);
}

#[tokio::test]
async fn correcting_the_name_number_and_length_of_the_longest_visit_takes_fewer_actions_than_moving_it() {
    let (shop, line) = open(&LONGEST).await;
    let id = shop.seat(series(1)).await;
    done(shop.staff("set_customer", json!({"customer_phone": CARLA, "note": "Goes with her"})).await);
    let edit = json!({"booking_id": id, "customer_name": long_name('b'), "customer_phone": phone(1), "minutes": 1440, "idempotency_key": "edit"});
    let count = actions(&line, shop.staff("edit", edit)).await;
    assert!((37 + 24..92).contains(&count), "{count}");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_visit_with_more_services_or_resources_is_refused() {
    let (shop, _) = open(&WIDEST).await;
    for extra in [json!(["s1", "s2", "s3", "s4", "s5", "s6", "s6", "s6"]), json!(["s0", "s0", "s0"])] {
        let visit = json!({"service": "s0", "extra_services": extra, "staff": null, "time": "20:00"});
        assert_eq!(shop.ask(visit).await["reason"], "visit_too_large");
    }
}

#[tokio::test]
async fn the_widest_visit_cannot_also_be_the_longest_by_booking_or_by_correction() {
    let (shop, _) = open(&Shape { last_minutes: 1201, ..WIDEST }).await;
    assert_eq!(shop.staff("book", wish(series(1))).await["reason"], "long_visit_too_large");

    let (shop, _) = open(&WIDEST).await;
    let id = shop.seat(series(1)).await;
    let lengthen = |minutes: u32| shop.staff("edit", json!({"booking_id": id, "minutes": minutes}));
    assert_eq!(lengthen(35 + 1201).await["reason"], "long_visit_too_large");
    done(lengthen(35 + 1200).await);
}

#[tokio::test]
async fn a_change_is_conditional_on_the_files_revision_and_not_on_the_file() {
    let (shop, line) = open(&WIDEST).await;
    line.state().transcript = Some(vec![]);
    shop.seat(series(1)).await;
    let transcript = line.state().transcript.take().unwrap();
    let (_, commit, _) = transcript.iter().find(|(operation, ..)| operation == "TransactWriteItems").unwrap();
    assert!(commit.contains("aurora#file_revision") && !commit.contains("aurora#business"), "{commit}");
}
