//! The search, against trying everyone for every service, one minute at a time.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use slotkeeper_rules::base::time::{Dates, Instant, Interval, hh_mm, minute_of, minutes};
use slotkeeper_rules::booking::diary::Diary;
use slotkeeper_rules::booking::hold::{Busy, BusyBy, Resource, ResourceUse};
use slotkeeper_rules::config;
use slotkeeper_rules::scheduling::alternatives;
use slotkeeper_rules::scheduling::availability::{Availability, RuleSet};
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_rules::scheduling::search::{self, ALL_DAY};
use slotkeeper_tests::shop::*;

/// In minutes after midnight.
type Span = std::ops::Range<u32>;

const OPEN: [Span; 2] = [540..720, 720..1020];
const STEP: u32 = 7;

struct Service {
    cleanup: u32,
    gap: Option<Span>,
    needs_room: bool,
}

struct StaffMember {
    /// For each service that they offer.
    lengths: Vec<Option<u32>>,
    shift: Span,
    busy: Vec<Span>,
    blocked: Vec<Span>,
}

struct Case {
    services: Vec<Service>,
    people: Vec<StaffMember>,
    rooms: usize,
    rooms_in_use: Vec<Span>,
}

fn spans(rng: &mut StdRng, most: usize) -> Vec<Span> {
    let count = rng.random_range(0..=most);
    let span = |_| {
        let start = rng.random_range(530..1020);
        start..start + rng.random_range(1..50)
    };
    (0..count).map(span).collect()
}

fn written(span: &Span) -> String {
    format!("{}-{}", hh_mm(span.start), hh_mm(span.end))
}

impl Case {
    fn random(rng: &mut StdRng) -> Self {
        let count = rng.random_range(1..=4);
        let service = |_| Service {
            cleanup: [0, 0, 5, 25][rng.random_range(0..4)],
            gap: rng.random_bool(0.3).then(|| 3..rng.random_range(4..=10)),
            needs_room: rng.random_bool(0.3),
        };
        let services = (0..count).map(service).collect();
        let person = |n| StaffMember {
            lengths: (0..count).map(|it| (it % 4 == n || rng.random()).then(|| rng.random_range(10..40))).collect(),
            shift: rng.random_range(500..640)..rng.random_range(860..1060),
            busy: spans(rng, 5),
            blocked: spans(rng, 1),
        };
        let people = (0..4).map(person).collect();
        Self { services, people, rooms: rng.random_range(1..=2), rooms_in_use: spans(rng, 6) }
    }

    fn file(&self) -> Value {
        let service = |(n, it): (usize, &Service)| {
            let gap = it.gap.as_ref().map(|gap| json!({"after_minutes": gap.start, "minutes": gap.len()}));
            let needs = Vec::from_iter(it.needs_room.then_some("room"));
            json!({"id": format!("s{n}"), "name": format!("S{n}"), "minutes": 10, "price": 1, "cleanup_minutes": it.cleanup, "gap": gap, "needs": needs})
        };
        let person = |(n, it): (usize, &StaffMember)| {
            let offered =
                || it.lengths.iter().enumerate().filter_map(|(n, length)| Some((format!("s{n}"), (*length)?)));
            let overrides: Value = offered().map(|(id, length)| (id, json!({"minutes": length}))).collect();
            let services: Value = offered().map(|(id, _)| id).collect();
            json!({"id": format!("p{n}"), "name": format!("p{n}"), "services": services, "overrides": overrides, "hours": {"wed": [written(&it.shift)]}})
        };
        with(
            salon(),
            json!({
                "time_zone": "UTC", "hours": {"wed": OPEN.each_ref().map(written)}, "rules": {"slot_minutes": STEP},
                "resources": [{"id": "room", "name": "Room", "count": self.rooms}],
                "services": self.services.iter().enumerate().map(service).collect::<Value>(),
                "staff": self.people.iter().enumerate().map(person).collect::<Value>(),
            }),
        )
    }

    fn diary(&self, midnight: Instant, rng: &mut StdRng) -> Diary {
        let mut diary = Diary::default();
        Dates::single(midnight.date_naive()).widened(3, 3).iter().for_each(|day| diary.learn(day, Default::default()));
        let mut add = |resource: Value, spans: &[Span], by: &str| {
            for span in spans {
                let resource: Resource = serde_json::from_value(resource.clone()).expect("a resource");
                let by: BusyBy = serde_json::from_value(json!({by: rng.random::<u64>().to_string()})).expect("an id");
                let during = Interval { start: midnight + minutes(span.start), end: midnight + minutes(span.end) };
                diary.add(&ResourceUse {
                    resource,
                    busy: Busy { by, during, session: None, place: None, reason: None },
                });
            }
        };
        add(json!({"room": "room"}), &self.rooms_in_use, "booking");
        for (n, person) in self.people.iter().enumerate() {
            add(json!({"staff": format!("p{n}")}), &person.busy, "booking");
            add(json!({"staff": format!("p{n}")}), &person.blocked, "block");
        }
        diary
    }

    /// Whether the people `chosen` can do the services in turn, from `start` and by `closes`.
    fn works(&self, chosen: &[usize], mut start: u32, closes: u32) -> bool {
        let users = |spans: &[Span], minute: u32| spans.iter().filter(|span| span.contains(&minute)).count();
        let mut owed_cleanup = 0;
        chosen.iter().zip(&self.services).enumerate().all(|(n, (who, service))| {
            let person = &self.people[*who];
            let Some(end) = person.lengths[n].map(|length| start + length) else { return false };
            owed_cleanup = service.cleanup.max(owed_cleanup);
            let cleanup = if chosen.get(n + 1) == Some(who) { 0 } else { std::mem::take(&mut owed_cleanup) };
            let began = std::mem::replace(&mut start, end);
            let is_needed = |minute: &u32| service.gap.as_ref().is_none_or(|gap| !gap.contains(&(minute - began)));
            end <= closes
                && (began..end).all(|minute| person.shift.contains(&minute) && users(&person.blocked, minute) == 0)
                && (began..end + cleanup).filter(is_needed).all(|minute| users(&person.busy, minute) == 0)
                && (began..end + service.cleanup)
                    .all(|it| !service.needs_room || users(&self.rooms_in_use, it) < self.rooms)
        })
    }

    /// Every choice of people that works at each start that has one.
    fn by_brute_force(&self) -> Vec<(u32, Vec<Vec<usize>>)> {
        let count = self.services.len() as u32;
        let choices =
            || (0..4_usize.pow(count)).map(|code| (0..count).map(|n| code / 4_usize.pow(n) % 4).collect::<Vec<_>>());
        let starts =
            OPEN.into_iter().flat_map(|open| open.clone().step_by(STEP as usize).map(move |start| (start, open.end)));
        let ways = starts
            .map(|(start, closes)| (start, choices().filter(|it| self.works(it, start, closes)).collect::<Vec<_>>()));
        ways.filter(|(_, ways)| !ways.is_empty()).collect()
    }
}

#[test]
fn the_search_finds_what_trying_everyone_finds() {
    let midnight: Instant = format!("{WED}T00:00:00Z").parse().unwrap();
    let (mut shared, mut alone) = (0, 0);
    for seed in 0..150 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let case = Case::random(rng);
        let (business, diary) = (config::read_new(&case.file()).unwrap(), case.diary(midnight, rng));
        let availability =
            Availability { business: &business, diary: &diary, now: midnight, rule_set: RuleSet::Customer };
        let extra: Vec<String> = (1..case.services.len()).map(|n| format!("s{n}")).collect();
        let query = SlotQuery::new(&business, "s0", &extra, None, None).unwrap();
        let found = search::slots(availability, &query, midnight.date_naive(), &ALL_DAY).unwrap_or_default();

        let wanted = case.by_brute_force();
        let leads = |(start, ways): &(u32, Vec<Vec<usize>>)| {
            let is_alone = |way: &&Vec<usize>| way.iter().all(|who| *who == way[0]);
            let any_alone = ways.iter().any(|way| is_alone(&way));
            *(if any_alone { &mut alone } else { &mut shared }) += 1;
            let leads = (0..4).filter(|who| ways.iter().any(|way| way[0] == *who && (!any_alone || is_alone(&way))));
            (*start, leads.map(|who| format!("p{who}")).collect::<Vec<_>>())
        };
        let listed: Vec<_> = found
            .iter()
            .map(|slot| {
                (minute_of(slot.wall), slot.leads.iter().map(|it| it.staff(&business).name.clone()).collect::<Vec<_>>())
            })
            .collect();
        assert_eq!(listed, wanted.iter().map(leads).collect::<Vec<_>>(), "seed {seed}");

        for (slot, (_, ways)) in found.iter().zip(&wanted).step_by(9) {
            let plan = alternatives::find(availability, &query, slot.wall, Dates::single(midnight.date_naive()))
                .plans
                .remove(0);
            let chosen: Vec<usize> = plan.segments().map(|it| it.staff[1..].parse().unwrap()).collect();
            assert!(plan.start() == slot.start && ways.contains(&chosen), "seed {seed}: {plan:?}");
        }
    }
    assert!(shared > 500 && alone > 500, "{shared} shared visits, and {alone} by one person");
}

#[tokio::test]
async fn a_long_visit_whose_last_service_no_one_can_reach_is_answered() {
    let service = |id: &str| json!({"id": id, "name": id, "minutes": 30, "price": 1});
    let person = |n| json!({"id": format!("p{n}"), "name": format!("P{n}"), "services": ["cut"]});
    let zed = json!({"id": "zed", "name": "Zed", "services": ["wax"], "hours": {"wed": ["09:00-12:00"]}});
    let staff: Value = (0..10).map(person).chain([zed]).collect();
    let shop = Shop::open(with(salon(), json!({"services": [service("cut"), service("wax")], "staff": staff}))).await;
    let visit = json!({"service": "cut", "extra_services": ["cut", "cut", "cut", "cut", "cut", "cut", "wax"]});
    assert_eq!(shop.call("find_slots", visit).await["reason"], "staff_off");
}

#[tokio::test]
async fn a_day_that_can_hold_no_more_is_not_offered_and_says_so() {
    let shop = Shop::open(salon()).await;
    shop.seat(json!({"time": "09:00"})).await;
    // As a day of 2,000 seats would leave it.
    let mut day =
        slotkeeper_tests::tables::scan(&shop.database, "diary").into_iter().find(|it| it.shelf() == "days").unwrap();
    let mut data = day.data();
    data["holds"] = vec![data["holds"][0].clone(); 2000].into();
    day.set("data", &data.to_string());
    slotkeeper_tests::tables::put(&shop.database, "diary", &day);

    assert_eq!(shop.slots(json!({})).await["reason"], "full");
    let block = json!({"staff": "ana", "date": WED, "start": "15:00", "end": "16:00"});
    for reply in [shop.ask(json!({"time": "15:00"})).await, shop.staff("block", block).await] {
        assert!(outcome(&reply) == "limit_reached" && reply["message"].to_string().contains("2000"), "{reply}");
    }
    shop.book(json!({"time": "15:00", "staff": null})).await;
}
