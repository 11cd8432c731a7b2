//! Confirming, moving and cancelling one booking.

use serde_json::json;
use slotkeeper_tests::shop::*;

use super::{Link, assert_says, form_in};

#[tokio::test]
async fn it_moves_and_cancels_under_a_callers_rules_and_reaches_no_other_booking() {
    let mut config = salon();
    config["staff"][0]["overrides"] = json!({"cut": {"price": 90}});
    let link = Link::to(config, "front_desk", json!({})).await;
    let other = link.shop.seat(json!({"time": "14:00"})).await;
    let offered = link.show("show=move").await;
    let is_offered = |wall: &str| offered.contains(&format!("value=\"{wall}\""));
    assert_eq!(
        ["2027-01-13T10:30", "2027-01-13T10:00", "2027-01-13T14:00", "2027-01-17T10:00"].map(is_offered),
        [true, false, false, false]
    );
    for to in ["2027-01-13T14:00", "2027-01-17T10:00", "2027-01-13T10:07", "2026-01-13T10:00", "soon"] {
        assert_eq!(link.press(&format!("move&to={to}")).await.0, 409, "{to}");
    }
    assert_eq!(link.press(&format!("move&to=2027-01-12T09:00&booking_id={other}")).await.0, 303);
    let moved = link.booking().await;
    assert_eq!((&moved["starts_at"], &moved["price"]), (&json!("2027-01-12T09:00:00-03:00"), &json!("90.00 BRL")));

    let stale = link.shop.page("POST", &link.path, "press=cancel&revision=1").await;
    assert!(stale.status() == 409 && stale.body().contains("had changed meanwhile"));

    link.shop.advance(2 * 3600);
    assert!(link.show("show=cancel").await.contains("we must agree to this first"));
    assert_eq!(link.press("cancel").await.0, 303);
    assert!(link.booking().await["pending_request"].is_object() && link.show("").await.contains("You asked to cancel"));
    link.press("move&to=2027-01-12T09:00").await;
    assert!(link.booking().await["pending_request"].is_null());
    link.press("move&to=2027-01-14T09:00").await;
    link.twilio.hears(&link.shop).await;
    done(link.shop.staff("approve", json!({"request_id": link.booking().await["pending_request"]["id"]})).await);
    assert_eq!(link.twilio.words(&link.shop).await.len(), 1);
    assert_eq!(link.press("cancel").await.0, 303);
    assert!(link.show("").await.contains("This booking is cancelled"));
    assert_eq!(link.press("attend").await.0, 409);

    let entries = link.shop.all("audit", "entries", json!({})).await;
    let actors = list(&entries).iter().filter(|it| it["tool"] == "use_page").map(|it| it["actor"].as_str());
    assert_eq!(actors.collect::<std::collections::BTreeSet<_>>(), [Some("page")].into());
    assert_eq!(each(&link.shop.all("bookings", "bookings", json!({})).await, "status"), ["confirmed", "cancelled"]);
    done(link.shop.verify(json!({})).await);
}

#[tokio::test]
async fn saying_that_she_will_be_there_verifies_the_booking() {
    let link = Link::to(salon(), "customer", json!({})).await;
    let carla = link.shop.as_role(json!({"role": "customer"})).await.called_from(CARLA);
    assert!(link.show("").await.contains("show=disown"));
    assert_eq!((link.press("attend").await.0, link.twilio.words(&link.shop).await.len()), (303, 0));
    assert_eq!(link.booking().await["attending"], true);
    assert!(!link.show("").await.contains("show=disown"));
    assert_eq!(outcome(&carla.ask(json!({"staff": "bia"})).await), "customer_busy");

    // She has not said so of a time that staff then choose.
    done(link.shop.staff("move", json!({"booking_id": link.id, "new_date": THU, "new_time": "10:00"})).await);
    assert_ne!(link.booking().await["attending"], true);
    done(link.shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_double_tap_shows_no_error_and_changes_the_booking_once() {
    for (date, press) in [
        (WED, "attend"),
        (WED, "cancel"),
        (WED, "disown"),
        (WED, "move&to=2027-01-14T09:00"),
        (WED, "move&to=2027-01-14T09:00&with=bia"),
        (TODAY, "cancel"),
        (TODAY, "move&to=2027-01-14T09:00"),
    ] {
        let link = Link::to(salon(), "customer", json!({"date": date, "time": "17:00"})).await;
        link.shop.advance(3600);
        let form = format!("revision=1&press={press}");
        let (first, second) = tokio::join!(link.post(&form), link.post(&form));
        assert_eq!([first, second, link.post(&form).await], [303; 3], "{date} {press}");
        assert_eq!(link.booking().await["revision"], 2, "{date} {press}");
    }
}

#[tokio::test]
async fn she_cannot_confirm_a_time_that_she_has_not_seen() {
    let link = Link::to(salon(), "front_desk", json!({})).await;
    done(link.shop.staff("move", json!({"booking_id": link.id, "new_time": "15:00"})).await);
    assert_eq!(link.post("press=attend&revision=1").await, 409);
    assert_ne!(link.booking().await["attending"], true);
}

#[tokio::test]
async fn the_page_says_that_a_change_is_late_before_she_presses() {
    for (late_cancel, words) in [("ask", "we must agree to this first"), ("allow", "counts as a late cancellation")] {
        let config = with(salon(), json!({"rules": {"late_cancel": late_cancel}}));
        let link = Link::to(config, "front_desk", json!({})).await;
        assert_says(&link.show("show=cancel").await, &[], &["close to the appointment"]);
        link.shop.at("2027-01-13T08:00:00-03:00");
        assert_says(&link.show("show=cancel").await, &[words], &[]);
        assert_says(&link.show("show=move").await, &["we must agree to this first"], &[]);
    }
}

#[tokio::test]
async fn the_page_says_that_a_move_will_need_confirming_again() {
    for (service, status) in [("colour", "pending_confirmation"), ("cut", "confirmed")] {
        let link = Link::to(salon(), "front_desk", json!({"service": service})).await;
        done(link.shop.staff("set_status", json!({"booking_id": link.id, "status": "confirmed"})).await);
        let is_said = link.show("show=move").await.contains("confirm the booking again");
        link.press("move&to=2027-01-14T09:00").await;
        assert_eq!((is_said, &link.booking().await["status"]), (status != "confirmed", &json!(status)));
    }
}

#[tokio::test]
async fn she_can_move_to_another_person_once_she_has_seen_their_price() {
    let mut config = salon();
    config["staff"][1]["overrides"] = json!({"cut": {"price": 95}});
    let link = Link::to(config, "front_desk", json!({})).await;
    link.shop.seat(json!({"staff": "bia", "time": "14:00", "customer_phone": phone(1)})).await;
    assert_says(&link.show("show=move").await, &["with=bia", "2027-01-13T14:00"], &["2027-01-13T10:00"]);
    let with_bia = link.show("show=move&with=bia").await;
    assert_says(&with_bia, &["2027-01-13T10:00"], &["2027-01-13T14:00"]);

    let asked = link.shop.page("POST", &link.path, &format!("{}&to=2027-01-13T10:00", form_in(&with_bia))).await;
    assert_says(asked.body(), &["the price is", "95"], &[]);
    assert_eq!(link.booking().await["staff"], "Ana Lima");
    assert_eq!(link.post(&form_in(asked.body())).await, 303);
    assert_eq!(link.booking().await["staff"], "Bia Rocha");
}

#[tokio::test]
async fn a_colleagues_times_are_offered_if_her_person_no_longer_does_the_service() {
    let link = Link::to(salon(), "front_desk", json!({})).await;
    let mut config = salon();
    config["staff"][0]["services"] = json!(["colour"]);
    done(link.shop.staff("apply", json!({"config": config})).await);
    let form = form_in(&link.show("show=move").await);
    assert_eq!(link.post(&format!("{form}&to=2027-01-14T09:00")).await, 303);
    assert_eq!(link.booking().await["staff"], "Bia Rocha");
}

#[tokio::test]
async fn a_seat_moves_to_any_teachers_session_with_no_choice_of_person() {
    let session = |day, staff| json!({"day": day, "time": "10:00", "staff": staff});
    let sessions = [session("wed", "ana"), session("thu", "bia")];
    let mut config = salon();
    config["services"][2] =
        json!({"id": "yoga", "name": "Yoga", "minutes": 60, "price": 20, "seats": 4, "sessions": sessions});
    config["staff"][0]["services"] = json!(["cut", "colour", "yoga"]);
    config["staff"][1]["services"] = json!(["yoga"]);
    let link = Link::to(config, "front_desk", json!({"service": "yoga"})).await;
    assert_says(&link.show("show=move&with=ana").await, &["2027-01-14T10:00"], &["with=", "name=\"with\""]);
}
