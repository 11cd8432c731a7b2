//! Whatever is put in one argument of a call that would otherwise succeed, it gets an answer and no fault.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};
use slotkeeper_actions::Action;
use slotkeeper_engine::Handler;
use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::shop::*;

const VALUES_FOR_A_FIELD: usize = 3;

fn anything() -> impl Strategy<Value = Value> {
    let texts = [
        "0000-01-01",
        "9999-12-31",
        "2199-12-31",
        "1970-01-01",
        WED,
        "24:00",
        "23:59+23:59",
        "10:00",
        "cut",
        "ana",
        CARLA,
        "BK-23456789",
    ];
    let leaf = prop_oneof![
        6 => select(texts.to_vec()).prop_map(Value::from),
        2 => any::<String>().prop_map(Value::from),
        1 => any::<i64>().prop_map(Value::from),
        1 => any::<bool>().prop_map(Value::from),
    ];
    prop_oneof![8 => leaf.clone(), 1 => leaf.prop_map(|leaf| json!([leaf]))]
}

/// The address of an empty calendar.
async fn calendar() -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a port");
    let url = format!("http://{}/", listener.local_addr().expect("an address"));
    let empty = axum::Router::new().fallback(async || "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n");
    tokio::spawn(axum::serve(listener, empty).into_future());
    url
}

/// A shop that has what `handler` works on, and arguments with which it succeeds there.
async fn ready_for(handler: &Handler, is_tool: bool, calendar: &str) -> (Shop, Value) {
    let mut file = with(salon(), json!({"waitlist": true, "take_messages": true}));
    let sessions = json!([{"day": "thu", "time": "17:00", "staff": "bia"}]);
    file["services"][2] =
        json!({"id": "mat", "name": "Mat", "minutes": 60, "price": 1, "seats": 4, "sessions": sessions});
    file["staff"][1]["services"] = json!(["mat"]);
    file["packs"] =
        json!([{"id": "ten-classes", "name": "Ten", "services": ["mat"], "count": 10, "price": 90, "valid_days": 60}]);
    let desk = Shop::open(file.clone()).await;
    let id = desk.seat(json!({"date": TODAY, "time": "15:00"})).await;
    if is_tool {
        let for_agents = json!({"booking_id": id, "new_date": THU, "new_time": "10:00", "text": "Hello"});
        let for_owners = json!({"appointmentId": id, "professionalId": "ana", "status": "cancelled", "phone": CARLA, "period": "week", "from": WED, "to": THU, "query": "carla"});
        let for_notes = json!({"customerId": desk.customer_id("carla").await, "note": "6N, 20 vol"});
        let (all, schema) = (wish(with(with(for_agents, for_owners), for_notes)), (handler.input_schema)());
        let names = schema["properties"].as_object().expect("properties").keys();
        return (
            desk.as_role(json!({"role": "owner"})).await,
            names.map(|name| (name.clone(), all[name].clone())).collect(),
        );
    }

    let event = std::fs::read(format!("{}/../infra/events/{}.json", env!("CARGO_MANIFEST_DIR"), handler.name));
    let event: Value = serde_json::from_slice(&event.expect("an event")).expect("JSON");
    let made = async |action, fields, name: &str| json!({name: done(desk.staff(action, fields).await)[name]});
    let real = match handler.name {
        "approve" | "reject" => json!({"request_id": desk.cancel(&id).await["request"]}),
        "dismiss" => {
            done(desk.call("leave_message", json!({"text": "Hello", "customer_phone": CARLA})).await);
            json!({"id": desk.staff("pending", json!({})).await["messages"][0]["id"]})
        }
        "add_payments" => json!({"secret_key": "rk_test_hush", "api_url": calendar}),
        "refund" => {
            done(desk.staff("pay", json!({"booking_id": id})).await);
            json!({"booking_id": id})
        }
        "export_customer" | "sell_pack" | "set_pack" => json!({"customer_id": desk.customer_id("carla").await}),
        "merge_customers" => {
            desk.seat(json!({"customer_name": "Tiz"})).await;
            json!({"keep": desk.customer_id("carla").await, "merge": desk.customer_id("tiz").await})
        }
        "extend" => {
            let made = desk.staff("book", wish(json!({"date": THU, "repeat": {"count": 2}}))).await;
            json!({"booking_id": done(made)["booking"]["id"]})
        }
        "set_status" => json!({"booking_id": id, "status": "confirmed"}),
        "apply" => json!({"config": with(file, json!({"closed": [TODAY]}))}),
        "session" => json!({"time": "17:00"}),
        "add_calendar" => json!({"url": calendar}),
        "remove_calendar" => made("add_calendar", json!({"staff": "ana", "url": calendar}), "calendar_id").await,
        "remove_person" => made("invite", json!({"name": "Mira", "role": "owner"}), "person_id").await,
        "sign_out" => json!({"sign_in_id": Browser::of(&desk, json!({"role": "owner"})).await.device()}),
        "revoke_feed" => made("create_feed", json!({}), "feed_id").await,
        "revoke_key" => made("create_key", json!({"role": "owner"}), "key_id").await,
        "unblock" => made("block", json!({"date": THU}), "block_id").await,
        _ if event["webhook_id"].is_string() => {
            made("add_email", json!({"address": "a@example.com"}), "webhook_id").await
        }
        _ if event["booking_id"].is_string() => json!({"booking_id": id}),
        _ => json!({}),
    };
    (desk, with(event, real))
}

async fn try_anything(handlers: impl Iterator<Item = &'static Handler>, is_tool: bool) {
    let (calendar, mut runner) = (calendar().await, TestRunner::new(crate::bookings::properties::seeded(1)));
    for handler in handlers {
        let send = async |shop: &Shop, arguments| match is_tool {
            true => shop.call(handler.name, arguments).await,
            false => shop.staff(handler.name, arguments).await,
        };
        let changes = async |shop: &Shop| done(shop.staff("latest", json!({})).await)["changes"].take();
        let (mut shop, mut good) = ready_for(handler, is_tool, &calendar).await;
        let (schema, before) = ((handler.input_schema)(), changes(&shop).await);
        for name in schema["properties"].as_object().expect("properties").keys() {
            for _ in 0..VALUES_FOR_A_FIELD {
                let odd = json!({name: anything().new_tree(&mut runner).expect("a value").current()});
                let reply = send(&shop, with(good.clone(), odd.clone())).await;
                assert!(
                    reply["ok"].is_boolean() && outcome(&reply) != "unavailable",
                    "{} {odd}: {reply}",
                    handler.name
                );
                if changes(&shop).await != before {
                    (shop, good) = ready_for(handler, is_tool, &calendar).await;
                }
            }
        }
        let (shop, good) = ready_for(handler, is_tool, &calendar).await;
        let reply = send(&shop, good).await;
        assert_eq!(reply["ok"], true, "{} needs working arguments in `ready_for`: {reply}", handler.name);
    }
}

#[tokio::test]
async fn any_value_in_any_argument_of_a_tool_gets_an_answer() {
    try_anything(slotkeeper_tools::ALL.iter().map(|tool| &tool.handler), true).await;
}

#[tokio::test]
#[ignore = "slow, so .ci/run runs it apart"]
async fn any_value_in_any_field_of_an_action_gets_an_answer() {
    try_anything(Action::ALL.iter().map(|action| action.handler()), false).await;
}
