//! The console events in `infra/events/` follow from the actions' examples. With `INSTA_UPDATE=always`, this writes them anew.

use serde_json::{Map, Value, json};
use slotkeeper_actions::{Action, CALL_TOOL, LATEST};
use slotkeeper_tests::shop::*;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../infra/events");

/// Each event, with the name of its action. Two calls of the staff function are not actions, so their examples are here.
fn events() -> Vec<(&'static str, Value)> {
    let others = [
        (CALL_TOOL, r#"{"role": "owner", "tool": "get_revenue_summary", "arguments": {"period": "month"}}"#),
        (LATEST, "{}"),
    ];
    let examples = Action::ALL.iter().map(|action| (action.name(), action.example())).chain(others);
    let event = |(name, example): (&'static str, &str)| {
        let mut event = Map::from_iter([("action".into(), json!(name))]);
        event.extend(serde_json::from_str::<Map<_, _>>(example).expect(name));
        (name, event.into())
    };
    examples.map(event).collect()
}

#[test]
fn the_console_events_are_the_actions_examples() {
    let events = events();
    for (name, event) in &events {
        let file = format!("{FOLDER}/{name}.json");
        let is_current =
            || std::fs::read(&file).is_ok_and(|it| serde_json::from_slice(&it).ok().as_ref() == Some(event));
        if !is_current() && std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always") {
            std::fs::write(&file, format!("{event:#}\n")).unwrap();
        }
        assert!(
            is_current(),
            "infra/events/{name}.json is out of date: run INSTA_UPDATE=always cargo test console_events"
        );
    }
    assert_eq!(std::fs::read_dir(FOLDER).unwrap().count(), events.len(), "infra/events has an event of no action");
}

#[tokio::test]
async fn every_action_understands_its_example() {
    let shop = Shop::open(salon()).await;
    for (name, event) in events() {
        let reply = shop.staff(name, event).await;
        // The ids, the class, the key and the calendar's address in the examples are there to be replaced.
        match name {
            "add_calendar" => assert_eq!([&reply["reason"], &reply["field"]], ["malformed_url", "url"]),
            "add_payments" => assert_eq!([&reply["reason"], &reply["field"]], ["bad_stripe_key", "secret_key"]),
            "session" => assert_eq!([&reply["reason"], &reply["field"]], ["unknown_service", "service"]),
            _ => assert!(["ok", "not_found"].contains(&outcome(&reply)), "{name}: {reply}"),
        }
    }
}
