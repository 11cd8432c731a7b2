//! The steps alone, on an empty diary. It is Monday at 08:00, and the booking is at 15:00 that day.

use chrono::NaiveDateTime;
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::json;

use super::EventKind::*;
use super::*;
use crate::base::money::{Amount, Money};
use crate::base::parse::Time;
use crate::base::phone::Phone;
use crate::base::status::{PaymentStatus, Status};
use crate::base::time::{Dates, minutes};
use crate::business::{LateCancel, Override, Rules, Service, Staff};

const CUSTOMER: Actor = Actor::Customer(Verification::Verified);
const CANCEL: Command = Command::Cancel(Cancellation {
    reason: None,
    message: None,
    grouping: Grouping::Alone,
    whose: None,
    ends_series: false,
});

struct Salon {
    business: Business,
    diary: Diary,
    now: Instant,
}

fn read<T: serde::de::DeserializeOwned>(value: serde_json::Value) -> T {
    serde_json::from_value(value).unwrap()
}

fn brl(amount: u32) -> Money {
    Money::parse(&Amount::Number(amount.into()), read(json!("BRL"))).unwrap()
}

fn monday(time: &str) -> NaiveDateTime {
    format!("2027-01-11T{time}:00").parse().unwrap()
}

fn to<'a>(time: &str, staff: Option<&'a str>) -> Command<'a> {
    Command::Amend(Amendment { time: Time::parse(time).ok(), staff, ..Amendment::default() })
}

fn status(status: Status) -> Command<'static> {
    Command::Mark(Mark { status: Some(status), ..Mark::default() })
}

fn kinds(transition: &Transition) -> Vec<EventKind> {
    transition.events().iter().map(|event| event.kind).collect()
}

impl Salon {
    /// Bia takes longer and charges more than Ana and Cid.
    fn new(rules: Rules) -> Self {
        let cut = || read(json!("cut"));
        let staff = |id: &str, own: Override| Staff {
            id: read(json!(id)),
            name: id.into(),
            services: vec![cut()],
            description: None,
            hours: None,
            special_hours: Default::default(),
            time_off: vec![],
            takes_new_customers: true,
            overrides: [(cut(), own)].into(),
        };
        let business = Business {
            how_to_pay: None,
            packs: vec![],
            takes_cards: false,
            language: Default::default(),
            texts: Default::default(),
            id: read(json!("aurora")),
            name: "Aurora".into(),
            zone: read(json!("UTC")),
            country: read(json!("BR")),
            currency: read(json!("BRL")),
            about: Default::default(),
            takes_messages: false,
            waitlist: false,
            public: false,
            rules,
            hours: read(json!({"mon": ["09:00-20:00"]})),
            special_hours: Default::default(),
            closed: vec![],
            places: vec![],
            first_with_places: None,
            rooms: vec![],
            services: vec![Service {
                deposit: None,
                id: cut(),
                name: "Cut".into(),
                description: None,
                length: minutes(60),
                cleanup: minutes(0),
                price: brl(80),
                needs_confirmation: false,
                needs: vec![],
                gap: None,
                class: None,
                sold: Default::default(),
                is_price_from: false,
                ask: None,
                requires: None,
            }],
            staff: vec![
                staff("ana", Override::default()),
                staff("bia", Override { length: Some(minutes(90)), price: Some(brl(200)) }),
                staff("cid", Override::default()),
            ],
        };
        let now = monday("08:00").and_utc();
        let mut diary = Diary::default();
        Dates::single(now.date_naive()).widened(1, 3).iter().for_each(|day| diary.learn(day, Default::default()));
        Self { business, diary, now }
    }

    fn as_actor(&self, actor: Actor) -> Lifecycle<'_, '_> {
        Lifecycle {
            author: "staff",
            has_next_date: false,
            business: &self.business,
            diary: &self.diary,
            now: self.now,
            actor,
            customer: CustomerState::UNKNOWN,
        }
    }

    fn book(&self) -> Booking {
        let query = SlotQuery::new(&self.business, "cut", &[], Some("ana"), None).unwrap();
        let rng = &mut StdRng::seed_from_u64(0);
        let customer = Contact::new("Carla", Phone::parse("11 95555-0100", self.business.country).ok(), rng);
        let source = Source::Single { shown: None, through: "test".into(), party: None };
        let new = NewBooking {
            invoicing: Default::default(),
            id: BookingId::random(rng),
            query,
            wall: monday("15:00"),
            customer,
            source,
            strict: false,
            is_phone_doubtful: false,
        };
        self.as_actor(CUSTOMER).create(new).unwrap().booking().clone()
    }

    fn apply(&self, actor: Actor, booking: &Booking, command: Command) -> Result<Transition, &'static str> {
        let rng = &mut StdRng::seed_from_u64(booking.changes.into());
        self.as_actor(actor).apply(booking, command, rng).map_err(|refused| refused.refusal.code())
    }

    fn after(&self, actor: Actor, booking: &Booking, command: Command) -> Booking {
        self.apply(actor, booking, command).unwrap().booking().clone()
    }
}

#[test]
fn a_waiting_request_ends_only_with_an_event_and_never_at_the_owners_word() {
    let mut salon = Salon::new(Rules::default());
    salon.business.services[0].needs_confirmation = true;
    let asking = salon.after(CUSTOMER, &salon.book(), CANCEL);
    let id = asking.request.clone().unwrap().id;
    let mark = |mark| Command::Mark(mark);
    let table: [(_, _, Result<&[EventKind], _>); _] = [
        (CUSTOMER, CANCEL, Ok(&[])),
        (CUSTOMER, to("15:00", None), Ok(&[Withdrawn])),
        (CUSTOMER, to("16:00", None), Ok(&[Superseded, Requested])),
        (Actor::Owner, CANCEL, Err("bad_transition")),
        (Actor::Owner, to("15:00", None), Err("bad_transition")),
        (Actor::Owner, to("16:00", None), Err("bad_transition")),
        (Actor::Owner, status(Status::Rejected), Err("bad_transition")),
        (Actor::Owner, status(Status::Confirmed), Ok(&[StatusChanged])),
        (Actor::Owner, mark(Mark { payment: Some(PaymentStatus::Captured), ..Mark::default() }), Ok(&[StatusChanged])),
        (Actor::Owner, mark(Mark { reason: Some("Rang her"), ..Mark::default() }), Ok(&[])),
        (Actor::Staff, mark(Mark { price: Some(brl(1)), ..Mark::default() }), Ok(&[])),
        (Actor::Staff, to("16:00", None), Ok(&[Superseded, Rescheduled])),
        (Actor::Staff, CANCEL, Ok(&[Superseded, Cancelled])),
        (Actor::Staff, Command::Approve(&id), Ok(&[Approved, Cancelled])),
        (Actor::Staff, Command::Reject(&id), Ok(&[Rejected])),
        (Actor::Staff, Command::Erase, Ok(&[Superseded, Cancelled])),
    ];
    for (actor, command, wanted) in table {
        let outcome = salon.apply(actor, &asking, command);
        assert_eq!(outcome.as_ref().map(kinds).map_err(|code| *code), wanted.map(Vec::from), "{actor:?} {command:?}");
        if let Ok(transition) = outcome {
            let has_ended = transition.booking().request.as_ref().is_none_or(|request| request.id != id);
            assert_eq!(has_ended, kinds(&transition).iter().any(|kind| kind.ends_a_request()), "{command:?}");
        }
    }
}

#[test]
fn a_late_change_is_free_only_as_the_rules_say() {
    let grace = Rules { grace_minutes: 15, ..Rules::default() };
    let allow = Rules { late_cancel: LateCancel::Allow, ..Rules::default() };
    let table = [
        (Rules::default(), 0, CANCEL, Requested, false),
        (grace.clone(), 15, CANCEL, Cancelled, false),
        (grace.clone(), 15, to("16:00", None), Rescheduled, false),
        (grace, 16, CANCEL, Requested, false),
        (allow.clone(), 0, CANCEL, Cancelled, true),
        (allow, 0, to("16:00", None), Requested, false),
    ];
    for (rules, waited, command, wanted, late) in table {
        let mut salon = Salon::new(rules);
        let booking = salon.book();
        salon.now += minutes(waited);
        let transition = salon.apply(CUSTOMER, &booking, command).unwrap();
        assert_eq!((kinds(&transition), transition.booking().late), (vec![wanted], late), "{waited} {command:?}");
    }
}

#[test]
fn an_import_starts_no_grace() {
    let salon = Salon::new(Rules { grace_minutes: 15, ..Rules::default() });
    let imported = Booking { origin: Some("a row".into()), ..salon.book() };
    assert_eq!(kinds(&salon.apply(CUSTOMER, &imported, CANCEL).unwrap()), [Requested]);
}

#[test]
fn another_person_takes_their_own_length_and_only_staff_keep_the_price() {
    let salon = Salon::new(Rules { free_change_hours: 0, ..Rules::default() });
    let discounted =
        salon.after(Actor::Staff, &salon.book(), Command::Mark(Mark { price: Some(brl(50)), ..Mark::default() }));
    let priced = Command::Amend(Amendment {
        time: Time::parse("16:00").ok(),
        staff: Some("bia"),
        price: Some(brl(150)),
        ..Amendment::default()
    });
    let table = [
        (CUSTOMER, to("16:00", None), 60, 50),
        (CUSTOMER, to("16:00", Some("cid")), 60, 50),
        (CUSTOMER, to("15:00", Some("bia")), 90, 200),
        (Actor::Owner, to("16:00", Some("bia")), 90, 200),
        (Actor::Staff, to("16:00", Some("bia")), 90, 50),
        (Actor::Staff, priced, 90, 150),
    ];
    for (actor, command, length, price) in table {
        let plan = salon.after(actor, &discounted, command).plan;
        assert_eq!((plan.during().length(), plan.price()), (minutes(length), brl(price)), "{actor:?} {command:?}");
    }
}

#[test]
fn an_approved_move_is_confirmed_and_keeps_a_price_that_was_set_meanwhile() {
    let mut salon = Salon::new(Rules::default());
    salon.business.services[0].needs_confirmation = true;
    let asking = salon.after(CUSTOMER, &salon.book(), to("16:00", None));
    let priced = salon.after(Actor::Staff, &asking, Command::Mark(Mark { price: Some(brl(50)), ..Mark::default() }));
    let approved = salon.apply(Actor::Staff, &priced, Command::Approve(&asking.request.unwrap().id)).unwrap();
    assert_eq!(kinds(&approved), [Approved, Rescheduled, StatusChanged]);
    assert_eq!((approved.booking().status, approved.booking().plan.price()), (Status::Confirmed, brl(50)));
}

#[test]
fn only_staff_undo() {
    let salon = Salon::new(Rules::default());
    for slip in [Status::Cancelled, Status::Rejected, Status::NoShow, Status::Completed] {
        let booking = Booking { status: slip, late: true, ..salon.book() };
        assert_eq!(salon.apply(Actor::Owner, &booking, status(Status::Confirmed)).err(), Some("bad_transition"));
        let undone = salon.after(Actor::Staff, &booking, status(Status::Confirmed));
        assert_eq!((undone.status, undone.late, undone.revision()), (Status::Confirmed, false, 2));
    }
}
