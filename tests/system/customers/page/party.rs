//! A party's one page.

use serde_json::json;
use slotkeeper_tests::shop::*;

use super::{Link, assert_says, between, form_in};

/// Carla's link to her and Nina's haircuts.
async fn party(role: &str) -> Link {
    Link::to(salon(), role, json!({"staff": null, "also_for": ["Nina Dias"]})).await
}

/// The part of the party's page that is about the member with this `label`.
async fn part(link: &Link, label: &str) -> String {
    between(&link.show("").await, &format!("aria-label=\"{label}\""), "</section>").into()
}

/// Follows a member's link to the view `show`.
async fn follow(link: &Link, label: &str, show: &str) -> String {
    let who = between(&part(link, label).await, "who=", "\"").to_owned();
    link.show(&format!("show={show}&who={who}")).await
}

async fn nina(link: &Link) -> serde_json::Value {
    let all = link.shop.all("bookings", "bookings", json!({})).await;
    list(&all).iter().find(|it| it["id"] != link.id).cloned().expect("a second booking")
}

#[tokio::test]
async fn it_lists_each_person_and_the_total_and_no_id() {
    let link = party("front_desk").await;
    let id = nina(&link).await["id"].take();
    assert_says(
        &link.show("").await,
        &["Carla", "Nina", "Ana Lima", "Bia Rocha", "Total", "160"],
        &[id.as_str().unwrap()],
    );
}

#[tokio::test]
async fn she_confirms_one_of_them_or_all() {
    let link = party("front_desk").await;
    let for_all = form_in(between(&link.show("").await, "Total", "</section>"));
    assert_eq!(link.post(&form_in(&part(&link, "Nina").await)).await, 303);
    assert_eq!([link.booking().await, nina(&link).await].map(|it| it["attending"] == true), [false, true]);
    assert_eq!(link.post(&for_all).await, 303);
    assert_eq!([link.booking().await, nina(&link).await].map(|it| it["attending"] == true), [true, true]);
}

#[tokio::test]
async fn cancelling_one_names_her_and_leaves_the_other() {
    let link = party("front_desk").await;
    let asked = follow(&link, "Nina", "cancel").await;
    assert_says(&asked, &["only the booking for Nina"], &[]);
    assert_eq!(link.post(&form_in(&asked)).await, 303);
    assert_eq!(link.statuses().await, ["confirmed", "cancelled"]);
    assert!(part(&link, "Nina").await.contains("Cancelled"));
    assert_says(&link.show("").await, &[], &["160"]);
}

#[tokio::test]
async fn she_cancels_for_everyone_even_with_a_double_tap() {
    let link = party("front_desk").await;
    let form = form_in(&link.show("show=cancel_all").await);
    assert_eq!(tokio::join!(link.post(&form), link.post(&form)), (303, 303));
    assert_eq!(link.statuses().await, ["cancelled", "cancelled"]);
    done(link.shop.verify(json!({})).await);
}

#[tokio::test]
async fn no_one_is_cancelled_if_one_of_them_has_changed_meanwhile() {
    let link = party("front_desk").await;
    let form = form_in(&link.show("show=cancel_all").await);
    done(link.shop.staff("move", json!({"booking_id": nina(&link).await["id"], "new_time": "15:00"})).await);
    assert_eq!(link.post(&form).await, 409);
    assert_eq!(link.statuses().await, ["confirmed", "confirmed"]);
}

#[tokio::test]
async fn a_move_is_for_one_member_who_stays_on_the_page() {
    let link = party("front_desk").await;
    let times = follow(&link, "Nina", "move").await;
    assert_says(&times, &["only the booking for Nina"], &[]);
    assert_eq!(link.post(&format!("{}&to=2027-01-14T09:00", form_in(&times))).await, 303);
    assert!(part(&link, "Nina").await.contains("Thu, 14 Jan, 09:00"));
    assert!(part(&link, "Carla").await.contains("Wed, 13 Jan, 10:00"));
}

#[tokio::test]
async fn the_calendar_file_has_one_event_for_each_time() {
    let link = party("front_desk").await;
    assert_eq!(link.show("show=calendar").await.matches("BEGIN:VEVENT").count(), 1);
    done(link.shop.staff("move", json!({"booking_id": nina(&link).await["id"], "new_time": "15:00"})).await);
    assert_eq!(link.show("show=calendar").await.matches("BEGIN:VEVENT").count(), 2);
}

#[tokio::test]
async fn she_disowns_one_of_them_or_all() {
    let link = party("customer").await;
    assert_eq!(link.post(&form_in(&follow(&link, "Person 2", "disown_one").await)).await, 303);
    assert_eq!(link.statuses().await, ["confirmed", "cancelled"]);
    let link = party("customer").await;
    assert_eq!(link.post(&form_in(&link.show("show=disown").await)).await, 303);
    assert_eq!(link.statuses().await, ["cancelled", "cancelled"]);
}

#[tokio::test]
async fn the_partys_text_starts_every_members_time_to_disown() {
    let link = party("customer").await;
    link.shop.at("2027-01-13T08:00:00-03:00");
    assert_says(&link.show("").await, &["Person 2"], &["show=disown"]);
}

#[tokio::test]
async fn a_member_who_gets_another_number_is_out_of_the_links_reach() {
    let link = party("front_desk").await;
    let form = form_in(&follow(&link, "Nina", "cancel").await);
    done(link.shop.set_customer("Nina", json!({"customer_phone": phone(1), "other_phones": [CARLA]})).await);
    let (without_revision, _) = form.rsplit_once('.').unwrap();
    assert_eq!(link.post(&format!("{without_revision}.{}", nina(&link).await["revision"])).await, 409);
    assert_eq!(link.statuses().await, ["confirmed", "confirmed"]);
    assert_says(&link.show("").await, &["Carla"], &["Nina"]);
}
