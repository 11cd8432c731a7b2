//! The daily caps, and which texts they hold back.

use slotkeeper_tests::receiver::Receiver;

use super::*;

fn capped_at(per_day: u32) -> Value {
    json!({"waitlist": true, "rules": {"texts_per_day": per_day, "reminder_hours": []}})
}

/// The `n`th of Ana's and Bia's hours on a date, for a customer of its own.
fn nth(n: usize, date: &str) -> Value {
    json!({"date": date, "time": format!("{}:00", 9 + n / 2), "staff": (["ana", "bia"][n % 2]), "customer_phone": phone(n)})
}

#[tokio::test]
async fn a_stranger_can_neither_pester_a_customer_nor_silence_her() {
    let (shop, twilio) = open(capped_at(25)).await;
    let stranger = stranger(&shop).await;
    let abroad = stranger.book(json!({"time": "09:00", "customer_phone": "+447400123456"})).await;
    let hers = stranger.book(json!({"time": "16:00"})).await;
    for n in 0..5 {
        stranger
            .book(json!({"date": THU, "time": format!("{}:00", 10 + n), "customer_name": format!("Pest {n}")}))
            .await;
    }
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [CARLA; 3]);
    assert_eq!((errors(&shop, "dropped").await.len(), untold(&shop).await), (4, vec![]));
    for id in [&abroad, &hers] {
        cancel(&shop, id).await;
    }
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [CARLA]);
    assert_eq!(untold(&shop).await, [abroad]);
}

#[tokio::test]
async fn strangers_have_a_fifth_of_the_cap_and_staff_are_told_when_it_is_reached() {
    let (shop, twilio) = open(capped_at(10)).await;
    let news = Receiver::added_to(&shop).await;
    let stranger = stranger(&shop).await;
    for n in 0..4 {
        stranger.book(nth(n, WED)).await;
    }
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [phone(0), phone(1)]);
    assert_eq!(each(&news.hears(&shop).await, "type").iter().filter(|it| **it == "texts.capped").count(), 1);
    assert_eq!(shop.staff("pending", json!({})).await["texts_capped"], true);
    shop.advance(24 * 3600);
    assert_eq!(shop.staff("pending", json!({})).await["texts_capped"], false);
}

#[tokio::test]
async fn clearing_a_flood_stays_within_the_strangers_share() {
    let (shop, twilio) = open(capped_at(15)).await;
    let stranger = stranger(&shop).await;
    stranger.book(nth(0, THU)).await;
    stranger.book(nth(1, THU)).await;
    assert_eq!(twilio.words(&shop).await.len(), 2);
    for n in 2..6 {
        stranger.book(nth(n, THU)).await;
    }
    done(shop.staff("cancel_unverified", json!({"since": TODAY})).await);
    assert_eq!(twilio.words(&shop).await.len(), 1);
    // Only one who was told that she was booked, and not that it is off, is listed. Her text goes the next day.
    assert_eq!(untold(&shop).await.len(), 1);
    shop.at(MORNING);
    assert_eq!((twilio.words(&shop).await.len(), untold(&shop).await), (1, vec![]));
}

#[tokio::test]
async fn no_cap_drops_the_businesss_change() {
    let (shop, twilio) = open(capped_at(1)).await;
    let booking = shop.seat(json!({})).await;
    for time in ["11:00", "12:00"].repeat(6) {
        move_to(&shop, &booking, WED, time).await;
        assert_eq!(twilio.words(&shop).await.len(), 1);
    }
}

#[tokio::test]
async fn changes_go_before_reminders_which_leave_room_for_customers_own() {
    let (shop, twilio) = open(json!({"rules": {"texts_per_day": 10}})).await;
    shop.import((0..12).map(|n| wish(nth(n, WED))).collect()).await;
    shop.at("2027-01-12T15:00:00-03:00");
    let later = |n| with(nth(n, "2027-01-20"), json!({"customer_phone": phone(20 + n)}));
    shop.book(later(0)).await;
    shop.seat(later(1)).await;
    let heard = twilio.hears(&shop).await;
    assert_eq!((&each(&heard, "To")[..2], list(&heard).len()), (&[&*phone(21), &*phone(20)][..], 9));
    shop.book(later(2)).await;
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [phone(22)]);
}

#[tokio::test]
async fn a_waitlist_entry_hears_of_two_openings_a_day_and_they_use_up_nothing_else() {
    let (shop, twilio) = open(capped_at(30)).await;
    let in_the_way = shop.seat(json!({"date": THU, "customer_phone": phone(1)})).await;
    done(shop.staff("set_customer", json!({"customer_phone": phone(1), "texts": false})).await);
    let waits = json!({"service": "cut", "staff": "ana", "date": THU, "after": "10:00", "before": "10:00"});
    done(
        shop.call("join_waitlist", with(waits, json!({"customer_name": "Carla Dias", "customer_phone": CARLA}))).await,
    );
    let openings = async || {
        let mut count = 0;
        for time in ["15:00", "10:00"].repeat(11) {
            move_to(&shop, &in_the_way, THU, time).await;
            count += twilio.words(&shop).await.len();
        }
        count
    };
    assert_eq!(openings().await, 2);
    shop.book(json!({})).await;
    assert_eq!(twilio.words(&shop).await.len(), 1);
    shop.at("2027-01-12T08:30:00-03:00");
    assert_eq!(openings().await, 2);
}
