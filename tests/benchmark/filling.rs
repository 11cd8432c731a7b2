//! How much of a day gets sold when callers take what is suggested. It is a simulation: the callers are invented.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::{Dates, Instant, Interval, minute_of, minutes};
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::booking::diary::Diary;
use slotkeeper_rules::booking::hold::Resource;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::config;
use slotkeeper_rules::customer::CustomerState;
use slotkeeper_rules::lifecycle::{Actor, Lifecycle, NewBooking, Source};
use slotkeeper_rules::scheduling::availability::{Availability, RuleSet};
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_rules::scheduling::{Slot, search, suggestions};
use slotkeeper_tests::shop::{NOW, WED, salon, with};

const DAYS: u64 = 500;
const OPENS: u32 = 9 * 60;
const OPEN: u32 = 9 * 60;
/// The staff, and the lengths of the services that they all offer.
const MIXES: [(usize, &[u32]); 6] = [
    (4, &[30, 45, 60, 90, 120]),
    (4, &[30, 60, 90, 120]),
    (2, &[60, 90]),
    (3, &[30, 45]),
    (4, &[20, 30, 50]),
    (8, &[15, 30, 45, 60, 75, 120, 180]),
];

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    AnyFree,
    /// Next to another booking of that person's. Where no time is, any free one.
    Touching,
    Suggested,
}

/// The minutes that get booked on one day, when a day's worth of work is asked for.
fn sold(business: &Business, lengths: &[u32], seed: u64, choice: Choice) -> u32 {
    let (date, now): (NaiveDate, Instant) = (WED.parse().expect("a date"), NOW.parse().expect("an instant"));
    let (callers, rng) = (&mut StdRng::seed_from_u64(seed), &mut StdRng::seed_from_u64(0));
    let (mut diary, mut asked, mut sold) = (Diary::default(), 0, 0);
    Dates::single(date).widened(1, 3).iter().for_each(|day| diary.learn(day, BTreeMap::new()));
    while asked < OPEN * business.staff.len() as u32 {
        let length = lengths[callers.random_range(0..lengths.len())];
        let (wanted, slack) =
            (OPENS + 15 * callers.random_range(0..=(OPEN - length) / 15), callers.random_range(30..=240));
        let named = callers.random_bool(0.4).then(|| format!("p{}", callers.random_range(0..business.staff.len())));
        asked += length;

        let query =
            |staff: Option<&str>| SlotQuery::new(business, &format!("s{length}"), &[], staff, None).expect("a service");
        let availability = Availability { business, diary: &diary, now, rule_set: RuleSet::Customer };
        let slots = search::slots(availability, &query(named.as_deref()), date, &(wanted - slack..=wanted + slack))
            .unwrap_or_default();
        let touching = |slot: &Slot| {
            let around = Interval::lasting(slot.start - minutes(1), minutes(length + 2));
            let mut staff = slot.leads.iter().map(|lead| &lead.staff(business).id);
            Some((
                slot.wall,
                Some(staff.find(|id| !diary.during(&Resource::Staff((*id).clone()), around).is_empty())?.as_str()),
            ))
        };
        let mut offers: Vec<_> = match choice {
            Choice::AnyFree => vec![],
            Choice::Touching => slots.iter().filter_map(touching).collect(),
            Choice::Suggested => {
                let suggested = suggestions::for_day(availability, &query(named.as_deref()), date, &slots, &[]);
                suggested.iter().map(|it| (it.wall, Some(it.lead.staff(business).id.as_str()))).collect()
            }
        };
        if offers.is_empty() {
            offers.extend(slots.iter().map(|slot| (slot.wall, named.as_deref())));
        }
        let Some((wall, staff)) = offers.into_iter().min_by_key(|(wall, _)| minute_of(*wall).abs_diff(wanted)) else {
            continue;
        };

        let (customer, source) =
            (Contact::new("Caller", None, rng), Source::Single { shown: None, through: String::new(), party: None });
        let new = NewBooking {
            invoicing: Default::default(),
            id: BookingId::random(rng),
            query: query(staff),
            wall,
            customer,
            source,
            strict: false,
            is_phone_doubtful: false,
        };
        let booked = Lifecycle {
            author: "staff",
            has_next_date: false,
            business,
            diary: &diary,
            now,
            actor: Actor::Owner,
            customer: CustomerState::UNKNOWN,
        }
        .create(new);
        booked.expect("an offered time").booking().uses().iter().for_each(|used| diary.add(used));
        sold += length;
    }
    sold
}

pub fn measure() {
    println!("| Staff | Services, in minutes | Any free time sells | Touching | Suggested |\n|---|---|---|---|---|");
    for (staff, lengths) in MIXES {
        let ids: Vec<String> = lengths.iter().map(|length| format!("s{length}")).collect();
        let services: Value = ids
            .iter()
            .zip(lengths)
            .map(|(id, length)| json!({"id": id, "name": id, "minutes": length, "price": 1}))
            .collect();
        let people: Value =
            (0..staff).map(|n| json!({"id": format!("p{n}"), "name": format!("P{n}"), "services": ids})).collect();
        let business =
            config::read_new(&with(salon(), json!({"services": services, "staff": people}))).expect("a business");
        let [free, touching, suggested] = [Choice::AnyFree, Choice::Touching, Choice::Suggested]
            .map(|choice| f64::from((0..DAYS).map(|seed| sold(&business, lengths, seed, choice)).sum::<u32>()));
        let share = 100.0 * free / f64::from(OPEN) / staff as f64 / DAYS as f64;
        let lengths = lengths.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
        println!(
            "| {staff} | {lengths} | {share:.0}% of the day | {:.3}× | {:.3}× |",
            touching / free,
            suggested / free
        );
    }
}
