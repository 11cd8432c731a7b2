//! The hourly check: what it reads, the months that it seals, and the checkpoints that it keeps.

use serde_json::json;
use slotkeeper_checkpoint::{Order, RestartOrder};
use slotkeeper_embedded::Database;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::shop::*;

use super::Scene;

#[tokio::test]
async fn the_hourly_check_reads_only_what_is_new_and_never_vouches_for_a_broken_log() {
    let scene = Scene::new().await;
    assert_eq!([scene.hourly().await, scene.hourly().await], [Ok(1), Ok(0)], "the scene's own verify was logged");
    let id = scene.shop.seat(json!({"time": "16:00"})).await;
    let kept = scene.shop.vault().latest(&"aurora".to_owned().try_into().unwrap()).await.unwrap();
    assert!(kept.is_some());
    scene.delete("diary", scene.find("diary", "bookings", &id));
    assert!(scene.hourly().await.unwrap_err().contains(&id));
    assert_eq!(scene.shop.vault().latest(&"aurora".to_owned().try_into().unwrap()).await.unwrap(), kept);
}

#[tokio::test]
async fn after_a_restore_the_log_goes_on_with_the_restart_on_record() {
    let scene = Scene::new().await;
    scene.undo_the_move();
    let restart =
        RestartOrder { business: "aurora".to_owned().try_into().unwrap(), by: "Ana".into(), reason: "Restored".into() };
    slotkeeper_checkpoint::run(&scene.shop.engine, &scene.shop.vault(), Order { restart: Some(restart) })
        .await
        .unwrap();
    scene.shop.seat(json!({"time": "16:00"})).await;
    scene.hourly().await.unwrap();
    let restarts = scene.shop.verify(json!({})).await["checkpoint"]["restarts"].take();
    assert_eq!((each(&restarts, "by"), &restarts[0]["gave_up"]["changes"]["seq"]), (vec!["Ana"], &json!(7)));
}

/// The hourly check's queries of the log, in order: each one's business, and the key that it starts from.
async fn queries_of_the_hourly_check(shop: &Shop, line: &Line) -> Vec<(String, String)> {
    line.state().transcript = Some(vec![]);
    slotkeeper_checkpoint::run(&shop.engine, &shop.vault(), Order::default()).await.expect("a whole log");
    let query = |(_, request, _): (String, String, String)| {
        let values = serde_json::from_str::<serde_json::Value>(&request).ok()?["ExpressionAttributeValues"].take();
        Some((values[":partition"]["S"].as_str()?.strip_suffix("#log")?.into(), values[":from"]["S"].as_str()?.into()))
    };
    line.state().transcript.take().unwrap_or_default().into_iter().filter_map(query).collect()
}

async fn watched_salon() -> (Shop, Line) {
    let (shop, line) = Line::to(Database::in_memory().expect("a database")).await;
    (shop.furnished(salon()).await, line)
}

#[tokio::test]
async fn the_hourly_check_reads_every_businesss_changes_before_anyones_other_calls() {
    let (shop, line) = watched_salon().await;
    let second = with(salon(), json!({"id": "zenith"}));
    done(shop.staff("apply", json!({"config": second, "business": "zenith", "create": true})).await);
    let queries = queries_of_the_hourly_check(&shop, &line).await;
    let order: Vec<_> =
        queries.iter().map(|(business, from)| (business.as_str(), from.starts_with("changes"))).collect();
    assert_eq!(order, [("aurora", true), ("zenith", true), ("aurora", false), ("zenith", false)]);
}

#[tokio::test(start_paused = true)]
async fn an_hourly_check_that_runs_out_of_time_fails_and_the_next_goes_on_from_there() {
    let (shop, line) = watched_salon().await;
    for hour in 10..16 {
        shop.seat(json!({"time": format!("{hour}:00")})).await;
    }
    // The list of businesses takes one second, and the first page of four entries takes the rest.
    line.state().delay = std::time::Duration::from_secs(1);
    let deadline = tokio::time::Instant::now() + std::time::Duration::from_secs(2);
    let failure = slotkeeper_checkpoint::run_until(deadline, &shop.engine, &shop.vault(), Order::default()).await;
    assert!(
        failure.unwrap_err().starts_with("aurora: It could not be checked: time ran out before the end of its changes")
    );
    let next = slotkeeper_checkpoint::run(&shop.engine, &shop.vault(), Order::default()).await;
    assert_eq!(next.map(|summary| summary.entries), Ok(4));
}

#[tokio::test]
async fn the_hourly_check_seals_a_finished_month_and_then_passes_over_it() {
    let (shop, line) = watched_salon().await;
    done(shop.slots(json!({})).await);
    queries_of_the_hourly_check(&shop, &line).await;
    shop.at("2027-01-31T23:59:00Z");
    done(shop.call("list_services", json!({})).await);
    shop.at("2027-02-02T12:00:00Z");
    let sealing = slotkeeper_checkpoint::run(&shop.engine, &shop.vault(), Order::default()).await;
    assert_eq!(sealing.map(|summary| summary.entries), Ok(1));
    let queries = queries_of_the_hourly_check(&shop, &line).await;
    assert!(queries.iter().all(|(_, from)| from.as_str() >= "calls-2027-02"), "{queries:?}");
}

#[tokio::test]
async fn a_sealed_month_that_is_wiped_is_caught_by_a_full_check() {
    let scene = Scene::new().await;
    scene.shop.at("2027-02-02T12:00:00Z");
    scene.hourly().await.unwrap();
    scene.delete("audit", scene.find("audit", "log", "calls-2027-01"));
    scene.is_caught(&["calls-2027-01", "wiped"]).await;
}

#[tokio::test]
async fn a_checkpoint_that_seals_no_month_has_every_month_checked() {
    let scene = Scene::new().await;
    scene.shop.at("2027-02-02T12:00:00Z");
    let mut unsealed = scene.shop.verify(json!({})).await["checkpoint"].take();
    assert!(unsealed.as_object_mut().unwrap().remove("sealed_before").is_some());
    scene.shop.vault().keep(&serde_json::from_value(unsealed).unwrap()).await.unwrap();
    scene.delete("audit", scene.find("audit", "log", "calls-2027-01"));
    assert!(scene.hourly().await.unwrap_err().contains("wiped"));
}
