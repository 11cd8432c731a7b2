//! Seeded properties over generated businesses and calls.

use std::collections::BTreeSet;

use chrono::{Days, NaiveDate, TimeDelta};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::simulation::revision::{Use, overlap, uses};
use slotkeeper_tests::tables::scan;

const SEATS: usize = 2;

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        max_shrink_iters: 30,
        ..Config::default()
    }
}

fn run<T>(test: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime").block_on(test)
}

fn week() -> impl Strategy<Value = Value> {
    let days = [
        json!([]),
        json!(["09:00-12:30", "13:30-17:00"]),
        json!(["21:00-04:00"]),
        json!(["00:00-05:00"]),
        json!(["10:30-24:00"]),
    ];
    let day = || select(days.to_vec());
    (day(), day(), day()).prop_map(|(sat, sun, mon)| json!({"sat": sat, "sun": sun, "mon": mon}))
}

/// Ana spends each day's first stretch in the north and Bia hers in the south, and both then change over. The basin is in the north.
fn add_places(config: &mut Value, travel_minutes: u32) {
    config["places"] = ["north", "south"].map(|id| json!({"id": id, "name": id, "address": "Rua Alfa 1"})).into();
    config["rules"]["travel_minutes"] = travel_minutes.into();
    config["resources"][0]["place"] = "north".into();
    for (n, order) in [["north", "south"], ["south", "north"]].into_iter().enumerate() {
        let placed = |day: &Value| -> Value {
            let stretches = list(day).iter().filter_map(Value::as_str).flat_map(|stretch| match stretch {
                "10:30-24:00" => vec!["10:30-17:00", "17:00-24:00"],
                whole => vec![whole],
            });
            stretches.zip(order).map(|(stretch, place)| format!("{stretch} @{place}")).collect()
        };
        let week = config["staff"][n]["hours"].as_object().or(config["hours"].as_object());
        config["staff"][n]["hours"] =
            week.into_iter().flatten().map(|(name, day)| (name.clone(), placed(day))).collect();
    }
}

/// A business, and a Saturday. In all but one zone the clocks change that weekend.
fn business() -> impl Strategy<Value = (Value, NaiveDate)> {
    let zones = vec![
        ("America/Sao_Paulo", "2027-01-16"),
        ("America/New_York", "2027-03-13"),
        ("Europe/London", "2027-10-30"),
        ("Australia/Lord_Howe", "2027-10-02"),
        ("America/Santiago", "2027-04-03"),
    ];
    let sizes = (select(vec![30, 60, 90]), 20..150_u32, 0..40_u32);
    let travel = proptest::option::of(select(vec![0, 45, 120]));
    (select(zones), week(), proptest::option::of(week()), sizes, travel).prop_map(
        |((zone, saturday), hours, own, (slot, minutes, cleanup), travel)| {
            let mut config = with(
                salon(),
                json!({"time_zone": zone, "hours": hours, "rules": {"slot_minutes": slot, "free_change_hours": 48}}),
            );
            config["services"][0] =
                json!({"id": "cut", "name": "Haircut", "minutes": minutes, "price": 1, "cleanup_minutes": cleanup});
            config["staff"][1]["hours"] = own.into();
            config["staff"][0]["overrides"] = json!({"cut": {"minutes": 30}});
            config["resources"] = json!([{"id": "basin", "name": "Basin"}]);
            config["services"][1] = json!({"id": "colour", "name": "Colour", "minutes": 90, "price": 1, "needs": ["basin"], "gap": {"after_minutes": 30, "minutes": 30}});
            config["services"][2] = json!({"id": "nails", "name": "Nails", "minutes": 45, "price": 1, "needs": ["basin"]});
            // A class meets when the business first opens on Saturday, if it does.
            if let Some(stretch) = config["hours"]["sat"][0].as_str().map(String::from) {
                let sessions = json!([{"day": "sat", "time": stretch[..5], "staff": "ana"}]);
                let yoga = json!({"id": "yoga", "name": "Yoga", "minutes": 60, "price": 1, "seats": SEATS, "sessions": sessions});
                config["services"] = [list(&config["services"]), &[yoga]].concat().into();
                config["staff"][0]["services"] = json!(["cut", "colour", "yoga"]);
            }
            if let Some(minutes) = travel {
                add_places(&mut config, minutes);
            }
            (config, saturday.parse().expect("a date"))
        },
    )
}

#[derive(Clone, Debug)]
struct Step {
    kind: u8,
    day: u64,
    half_hour: u32,
    staff: Option<&'static str>,
    customer: usize,
    visit: Value,
}

fn visit() -> impl Strategy<Value = Value> {
    let visits =
        [&["cut"][..], &["cut"], &["colour"], &["nails"], &["yoga"], &["cut", "nails"], &["colour", "cut", "nails"]];
    select(visits.map(|services| json!({"service": services[0], "extra_services": services[1..]})).to_vec())
}

fn steps(most: usize) -> impl Strategy<Value = Vec<Step>> {
    let step = (0..9_u8, 0..2_u64, 0..48_u32, select(vec![None, Some("ana"), Some("bia")]), 0..6_usize, visit());
    proptest::collection::vec(
        step.prop_map(|(kind, day, half_hour, staff, customer, visit)| Step {
            kind,
            day,
            half_hour,
            staff,
            customer,
            visit,
        }),
        most / 2..most,
    )
}

/// A search is refused for a class that the business lacks, for someone who cannot do it, and at a place that lacks its room.
fn times_or_none(reply: &Value) -> Vec<&str> {
    if ["unknown_service", "staff_cannot"].contains(&outcome(reply)) || reply["reason"] == "only_at" {
        vec![]
    } else {
        times(reply)
    }
}

fn clock(half_hour: u32) -> String {
    format!("{:02}:{:02}", half_hour / 2, half_hour % 2 * 30)
}

async fn play(config: Value, saturday: NaiveDate, steps: Vec<Step>) -> Shop {
    let has_places = config["places"].is_array();
    let shop = Shop::open(config).await;
    shop.at(&format!("{}T03:00:00Z", saturday - Days::new(1)));
    let mut made: Vec<(Value, String)> = vec![];
    let mut made_series = vec![];
    for Step { kind, day, half_hour, staff, customer, visit } in steps {
        let date = (saturday + Days::new(day)).to_string();
        // Agents aim at offered times and staff at any, so that both often succeed.
        let offered = shop.slots(with(visit.clone(), json!({"date": date, "staff": null}))).await;
        let offered = times_or_none(&offered);
        let time =
            offered.get(half_hour as usize % offered.len().max(1)).map_or(clock(half_hour), |time| (*time).into());
        let asked = with(visit, json!({"date": date, "time": time, "staff": staff, "customer_phone": phone(customer)}));
        let (id, owner) = made.get(customer % made.len().max(1)).cloned().unwrap_or_default();
        let to = json!({"booking_id": id, "new_date": date, "new_time": time, "staff": staff});
        let reply = match kind {
            0..=2 => {
                shop.ask(asked.clone()).await;
                shop.confirm(asked).await
            }
            3 | 4 => {
                let repeat = (kind == 4).then(|| json!({"count": 2}));
                let place = [None, Some("north"), Some("south")][customer % 3].filter(|_| has_places);
                let at_any_time = json!({"time": clock(half_hour), "repeat": repeat, "place": place});
                shop.staff("book", wish(with(asked, at_any_time))).await
            }
            5 => shop.call("reschedule_booking", with(to, json!({"customer_phone": owner}))).await,
            6 => {
                let has_series = made_series.contains(&to["booking_id"]);
                shop.staff("move", with(to, json!({"new_time": clock(half_hour), "rest_of_series": has_series}))).await
            }
            7 => shop.call("cancel_booking", json!({"booking_id": id, "customer_phone": owner})).await,
            _ => {
                shop.staff(
                    "approve",
                    json!({"request_id": shop.staff("pending", json!({})).await["requests"][0]["id"]}),
                )
                .await
            }
        };
        assert_ne!(outcome(&reply), "unavailable");
        if kind <= 4 && reply["booking"].is_object() {
            made.push((reply["booking"]["id"].clone(), phone(customer)));
            made_series.extend((kind == 4).then(|| reply["booking"]["id"].clone()));
        }
    }
    shop
}

proptest! {
#![proptest_config(seeded(24))]

#[test]
fn every_offered_time_can_be_booked_and_no_other((config, saturday) in business(), steps in steps(8), day in 0..2_u64, visit in visit(), staff in select(vec![None, Some("ana")]), place in select(vec![None, Some("north"), Some("south")])) {
    run(async {
        let visit = with(visit, json!({"place": place.filter(|_| config["places"].is_array())}));
        let shop = play(config, saturday, steps).await;
        let date = (saturday + Days::new(day)).to_string();
        let listed = shop.slots(with(visit.clone(), json!({"date": date, "staff": staff}))).await;
        let offered: BTreeSet<&str> = times_or_none(&listed).into_iter().collect();
        let asked = |time: &str| with(visit.clone(), json!({"date": date, "time": time, "staff": staff}));
        for time in (0..48).map(clock) {
            let reply = shop.ask(asked(&time)).await;
            assert_eq!(outcome(&reply) == "preview", offered.contains(time.as_str()), "{date} {time}: {reply}");
        }
        for time in offered {
            let id = shop.confirm(asked(time)).await["booking"]["id"].take();
            done(shop.staff("cancel", json!({"booking_id": id})).await);
        }
    });
}

#[test]
fn no_sequence_of_calls_leaves_an_overlap((config, saturday) in business(), steps in steps(40)) {
    let has_bookings = run(async {
        let travel = TimeDelta::minutes(config["rules"]["travel_minutes"].as_i64().unwrap_or(0));
        let shop = play(config, saturday, steps).await;
        let bookings = scan(&shop.database, "diary").into_iter().filter(|item| item.shelf() == "bookings").map(|item| item.data());
        let mut busy: Vec<Use> = vec![];
        let mut whereabouts: Vec<(Value, Use)> = vec![];
        for booking in bookings.filter(|booking| booking["status"] == "confirmed") {
            let (mine, here) = (uses(&booking), &booking["plan"]["place"]);
            for own in uses(&booking).into_iter().filter(|it| it.who != "basin") {
                let journey = (own.span.0 - travel, own.span.1 + travel);
                let is_too_near = |(there, it): &(Value, Use)| there != here && it.who == own.who && overlap(it.span, journey);
                assert!(!whereabouts.iter().any(is_too_near), "{own:?} {whereabouts:?}");
                whereabouts.push((here.clone(), own));
            }
            assert!(!mine.iter().any(|mine| busy.iter().any(|theirs| mine.clashes(theirs))), "{mine:?} {busy:?}");
            assert!(mine.iter().all(|mine| busy.iter().filter(|theirs| *theirs == mine).count() < SEATS), "{busy:?}");
            busy.extend(mine);
        }
        done(shop.verify(json!({})).await);
        !busy.is_empty()
    });
    prop_assume!(has_bookings);
}

}
