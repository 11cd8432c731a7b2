//! The last text that a customer got is true, whatever happened before it could go.

use slotkeeper_tests::tables::scan;

use super::*;

#[tokio::test]
async fn a_nights_changes_are_one_text_with_staffs_messages() {
    let (shop, twilio, booking) = with_a_booking().await;
    shop.at(NIGHT);
    for (time, message) in [("11:00", Some("Ana is ill.")), ("12:00", None), ("15:00", Some("Bring a towel."))] {
        done(shop.staff("move", json!({"booking_id": booking, "new_time": time, "message": message})).await);
        assert_eq!(twilio.words(&shop).await, NOTHING);
    }
    assert_eq!(shop.staff("booking", json!({"booking_id": booking})).await["texts"]["waiting"], true);
    assert_eq!(untold(&shop).await, NOTHING);
    shop.at(MORNING);
    assert_eq!(twilio.words(&shop).await, [moved("Wed, 13 Jan at 15:00") + " Ana is ill. Bring a towel."]);
}

#[tokio::test]
async fn a_change_that_is_undone_before_its_text_is_not_texted() {
    let (shop, twilio, booking) = with_a_booking().await;
    shop.at(NIGHT);
    move_to(&shop, &booking, WED, "11:00").await;
    twilio.hears(&shop).await;
    move_to(&shop, &booking, WED, "10:00").await;
    shop.at(MORNING);
    assert_eq!(twilio.words(&shop).await, NOTHING);
}

#[tokio::test]
async fn staff_who_undo_her_own_change_before_its_text_are_heard() {
    let (shop, twilio, booking) = with_a_booking().await;
    done(shop.reschedule(&booking, WED, "11:00").await);
    move_to(&shop, &booking, WED, "10:00").await;
    assert_eq!(twilio.words(&shop).await, [moved("Wed, 13 Jan at 10:00")]);
}

#[tokio::test]
async fn a_cancellation_names_the_time_that_she_knows() {
    let (shop, twilio, booking) = with_a_booking().await;
    move_to(&shop, &booking, THU, "11:00").await;
    cancel(&shop, &booking).await;
    assert_eq!(
        twilio.words(&shop).await,
        ["Studio Aurora: Haircut with Ana Lima on Wed, 13 Jan at 10:00 is cancelled."]
    );
}

#[tokio::test]
async fn a_text_that_is_resent_says_how_the_booking_stands_now() {
    let (shop, twilio, booking) = with_a_booking().await;
    twilio.state().refuses.insert(CARLA.into(), (400, 21408));
    for time in ["11:00", "15:00"] {
        move_to(&shop, &booking, WED, time).await;
        twilio.hears(&shop).await;
    }
    assert_eq!(errors(&shop, "failed").await.len(), 1);
    twilio.state().refuses.clear();
    done(shop.staff("resend_webhook", json!({"webhook_id": twilio.webhook_id})).await);
    assert_eq!(twilio.words(&shop).await, [moved("Wed, 13 Jan at 15:00")]);
    assert_eq!((errors(&shop, "failed").await, untold(&shop).await), (vec![], vec![]));
}

#[tokio::test]
async fn quiet_hours_give_way_when_she_would_have_under_two_hours() {
    let (shop, twilio) = open(no_reminders()).await;
    let mut bookings = vec![];
    for (n, (staff, time)) in [("ana", "09:45"), ("bia", "10:00")].into_iter().enumerate() {
        bookings.push(
            shop.seat(json!({"date": "2027-01-12", "time": time, "staff": staff, "customer_phone": phone(n)})).await,
        );
    }
    twilio.hears(&shop).await;
    shop.at("2027-01-11T21:05:00-03:00");
    for booking in &bookings {
        cancel(&shop, booking).await;
    }
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [phone(0)]);
    shop.at(MORNING);
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [phone(1)]);
}

#[tokio::test]
async fn a_held_change_goes_at_once_when_a_later_one_makes_it_urgent() {
    let (shop, twilio, booking) = with_a_booking().await;
    shop.at(NIGHT);
    move_to(&shop, &booking, WED, "11:00").await;
    assert_eq!(twilio.words(&shop).await, NOTHING);
    move_to(&shop, &booking, "2027-01-12", "09:00").await;
    assert_eq!(twilio.words(&shop).await, [moved("Tue, 12 Jan at 09:00")]);
    shop.at(MORNING);
    assert_eq!(twilio.words(&shop).await, NOTHING);
}

#[tokio::test]
async fn her_own_change_at_night_is_answered_at_once() {
    let (shop, twilio, booking) = with_a_booking().await;
    shop.at(NIGHT);
    done(shop.reschedule(&booking, THU, "11:00").await);
    assert_eq!(twilio.words(&shop).await, [moved("Thu, 14 Jan at 11:00")]);
}

#[tokio::test]
async fn a_held_change_goes_once_the_quiet_hours_are_taken_away() {
    let (shop, twilio, booking) = with_a_booking().await;
    shop.at(NIGHT);
    move_to(&shop, &booking, WED, "11:00").await;
    twilio.hears(&shop).await;
    let file = with(salon(), json!({"rules": {"reminder_hours": [], "quiet_hours": ""}}));
    done(shop.staff("apply", json!({"config": file})).await);
    assert_eq!(twilio.words(&shop).await, [moved("Wed, 13 Jan at 11:00")]);
}

#[tokio::test]
async fn an_imported_booking_counts_as_told() {
    let (shop, twilio) = open(no_reminders()).await;
    shop.import(vec![wish(json!({}))]).await;
    let booking = shop.staff("bookings", json!({})).await["bookings"][0]["id"].take();
    move_to(&shop, booking.as_str().unwrap(), WED, "11:00").await;
    assert_eq!(twilio.words(&shop).await, [moved("Wed, 13 Jan at 11:00")]);
}

#[tokio::test]
async fn a_booking_that_gets_another_number_is_confirmed_to_it() {
    let (shop, twilio, booking) = with_a_booking().await;
    let confirmed_to = async |number: String| {
        let heard = twilio.hears(&shop).await;
        assert_eq!(each(&heard, "To"), [number]);
        assert!(each(&heard, "Body").concat().contains("is booked for Wed, 13 Jan at 10:00"), "{heard}");
    };
    let cancelled = shop.seat(json!({"date": THU})).await;
    cancel(&shop, &cancelled).await;
    twilio.hears(&shop).await;
    done(shop.set_customer("carla", json!({"customer_phone": phone(1)})).await);
    confirmed_to(phone(1)).await;
    done(shop.staff("edit", json!({"booking_id": booking, "customer_phone": phone(2)})).await);
    confirmed_to(phone(2)).await;
}

#[tokio::test]
async fn an_erased_customer_is_sent_nothing_that_was_held() {
    let (shop, twilio, booking) = with_a_booking().await;
    shop.at(NIGHT);
    move_to(&shop, &booking, WED, "11:00").await;
    twilio.hears(&shop).await;
    done(shop.staff("erase", json!({"customer_phone": CARLA})).await);
    shop.at(MORNING);
    assert_eq!((twilio.words(&shop).await, untold(&shop).await), (vec![], vec![]));
    assert!(!shop.holds(&CARLA[3..]));
}

#[tokio::test]
async fn the_two_hours_are_real_ones_on_a_night_when_the_clocks_change() {
    let hours = json!({"sun": ["01:00-18:00"]});
    let rules = json!({"reminder_hours": [], "quiet_hours": "21:00-01:30"});
    let (shop, twilio) = open(json!({"time_zone": "America/New_York", "hours": hours, "rules": rules})).await;
    shop.at("2027-03-13T12:00:00-05:00");
    let booking = shop.seat(json!({"date": "2027-03-14", "time": "04:00"})).await;
    twilio.hears(&shop).await;
    shop.at("2027-03-13T22:00:00-05:00");
    cancel(&shop, &booking).await;
    assert_eq!(twilio.words(&shop).await.len(), 1);
}

#[tokio::test]
async fn nothing_about_texts_is_kept_under_a_number_that_she_has_left() {
    let (shop, twilio, _) = with_a_booking().await;
    twilio.hears(&shop).await;
    let counted = || scan(&shop.database, "scratch").iter().filter(|item| item.shelf() == "texted").count();
    assert_eq!(counted(), 1);
    let new_number = json!({"customer_id": shop.customer_id("carla").await, "customer_phone": phone(1)});
    done(shop.staff("set_customer", new_number).await);
    assert_eq!(counted(), 0);
}
