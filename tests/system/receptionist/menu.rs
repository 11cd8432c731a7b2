//! `list_services`, and the size of what a model reads.

use super::*;

#[tokio::test]
async fn a_price_or_length_that_depends_on_the_person_is_a_range() {
    let mut config = salon();
    config["staff"][1]["overrides"] = json!({"cut": {"price": 60, "minutes": 90}});
    let menu = Shop::open(config).await.call("list_services", json!({})).await;
    let cut = json!({"id": "cut", "name": "Haircut", "minutes": 60, "max_minutes": 90, "price": "60.00 to 80.00 BRL"});
    assert_eq!(menu["services"][0], with(cut, json!({"staff": ["ana", "bia"]})));
    assert_eq!(each(&menu["staff"], "name"), ["Ana Lima", "Bia Rocha"]);
}

#[tokio::test]
async fn a_menu_of_eighty_services_stays_under_twelve_kilobytes() {
    let id = |n: usize| format!("treatment-{n}");
    let service = |n| json!({"id": id(n), "name": format!("Special treatment {n}"), "minutes": 45, "price": 100 + n});
    let member = |n: usize| {
        let offered: Vec<String> = (0..80).filter(|it| !(it + n).is_multiple_of(3)).map(id).collect();
        let overrides: Value = offered.iter().step_by(4).map(|id| (id, json!({"price": 200 + n}))).collect();
        json!({"id": format!("stylist-{n}"), "name": format!("Stylist Number {n}"), "services": offered, "overrides": overrides})
    };
    let lists =
        json!({"services": (0..80).map(service).collect::<Value>(), "staff": (0..20).map(member).collect::<Value>()});
    let menu = Shop::open(with(salon(), lists)).await.call("list_services", json!({})).await;
    assert_eq!(list(&menu["services"]).len(), 80);
    assert!(menu.to_string().len() < 12_000 && menu["note"].is_string(), "{} bytes", menu.to_string().len());
}

#[tokio::test]
async fn the_front_desks_tools_keep_their_output_schemas_in_under_twenty_kilobytes() {
    let tools = Shop::open(salon()).await.rpc("tools/list", json!({})).await["result"].take();
    assert!(list(&tools["tools"]).iter().all(|tool| tool["outputSchema"]["properties"].is_object()));
    assert!(tools.to_string().len() < 20_000, "{} bytes", tools.to_string().len());
}

#[tokio::test]
async fn each_person_on_a_number_has_her_own_usual_and_next_booking() {
    let carla = called_by_carla(json!({})).await;
    let nails = json!({"customer_name": "Nina Dias", "service": "nails", "staff": "bia"});
    for date in ["2026-11-04", "2026-12-02", TUE] {
        carla.seat(with(nails.clone(), json!({"date": date}))).await;
    }
    let only = carla.call("list_services", json!({})).await["caller"].take();
    assert_eq!((&only["name"], &only["people"]), (&json!("Nina Dias"), &Value::Null));

    carla.seat(json!({"date": "2026-12-03"})).await;
    carla.seat(json!({})).await;
    let caller = carla.call("list_services", json!({})).await["caller"].take();
    assert!(caller["name"].is_null() && caller["next_booking"].is_null());
    let summary = |it: &Value| json!([it["name"], it["usual"], it["next_booking"]["date"]]);
    assert_eq!(
        list(&caller["people"]).iter().map(summary).collect::<Value>(),
        json!([
            ["Nina Dias", {"service": "Manicure", "staff": "Bia Rocha"}, TUE],
            ["Carla Dias", {"service": "Haircut", "staff": "Ana Lima"}, WED],
        ])
    );
}
