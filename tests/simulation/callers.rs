//! Making calls that may be delivered twice or die midway, and keeping a record of them for the checker.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use chrono::Days;
use futures::future::BoxFuture;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use slotkeeper_actions::Invocation;
use slotkeeper_engine::{Call, Engine, Handler, Reply};
use slotkeeper_router::{Invoke, Router};
use slotkeeper_rules::access::{self, url_policy::UrlPolicy};
use slotkeeper_store::Fault;
use slotkeeper_tools::Tool;
use tokio::time::{Instant, timeout};

use super::record_changes::PRIVATE_NAME;
use super::revision::text;
use super::wire::Wire;
use crate::shop::{Shop, phone, salon, with};

pub const PER_DAY: usize = 2;
pub const UPCOMING: usize = 3;
/// How many hours before a tint its prerequisite, a cut, must be.
pub const HOURS_BEFORE: i64 = 12;
pub const FREE_CHANGE_HOURS: i64 = 36;
pub const SEATS: usize = 2;
/// The spin class has more seats than can follow a new teacher in one transaction.
pub const SPIN_SEATS: usize = 28;
/// The allowance of the key that strangers flood.
pub const FLOOD: u64 = 6;
pub const PUBLIC_PER_DAY: u64 = 20;
pub const TRAVEL_MINUTES: i64 = 30;
const DAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/// The simulated business. It is small, so that callers collide, and its hours cross midnight in UTC. Cleo changes places just then.
pub fn business(closed: &[String]) -> Value {
    let every_day = |stretches: &[&str]| DAYS.map(|day| (day, stretches)).into_iter().collect::<Value>();
    let (hours, north) = (every_day(&["17:00-23:00"]), every_day(&["17:00-23:00 @north"]));
    // Staff close one day after another, so both rules get their turn.
    let late_cancel = if closed.iter().any(|date| date.ends_with('4')) { "allow" } else { "ask" };
    let rules = json!({"slot_minutes": 30, "free_change_hours": FREE_CHANGE_HOURS, "late_cancel": late_cancel, "max_bookings_per_day": PER_DAY, "max_upcoming_bookings": UPCOMING, "public_calls_per_minute": 1000, "public_bookings_per_day": PUBLIC_PER_DAY, "travel_minutes": TRAVEL_MINUTES});
    let daily = |time| DAYS.map(|day| json!({"day": day, "time": time, "staff": "bia"}));
    let gap = json!({"after_minutes": 30, "minutes": 30});
    let services = json!([
        {"id": "cut", "name": "Cut", "minutes": 60, "price": 80},
        {"id": "colour", "name": "Colour", "minutes": 90, "price": 250, "needs_confirmation": true, "gap": gap, "needs": ["basin"]},
        {"id": "nails", "name": "Nails", "minutes": 45, "price": 45, "cleanup_minutes": 15, "needs": ["basin"]},
        {"id": "tint", "name": "Tint", "minutes": 30, "price": 60, "requires": {"any_of": ["cut"], "hours_before": HOURS_BEFORE}},
        {"id": "yoga", "name": "Yoga", "minutes": 60, "price": 20, "seats": SEATS, "sessions": daily("22:00")},
        {"id": "spin", "name": "Spin", "minutes": 60, "price": 20, "seats": SPIN_SEATS, "sessions": daily("17:00")},
        {"id": "wax", "name": "Wax", "minutes": 30, "price": 30, "price_from": true},
    ]);
    let staff = json!([
        {"id": "ana", "name": "Ana", "services": ["cut", "colour", "tint", "yoga", "spin"], "overrides": {"cut": {"minutes": 30, "price": 99}}, "hours": north},
        {"id": "bia", "name": "Bia", "services": ["cut", "nails", "yoga", "spin"], "hours": north},
        {"id": "cleo", "name": "Cleo", "services": ["wax"], "hours": every_day(&["17:00-21:00 @north", "21:00-23:00 @south"])},
    ]);
    let places = ["north", "south"].map(|id| json!({"id": id, "name": id, "address": "Rua Alfa 1"}));
    let lists = json!({"places": places, "resources": [{"id": "basin", "name": "Basin"}], "services": services, "staff": staff});
    with(
        with(salon(), lists),
        json!({"hours": hours, "rules": rules, "closed": closed, "waitlist": true, "take_messages": true, "public": true}),
    )
}

/// One call, as its caller saw it.
#[derive(Clone, Debug)]
pub struct CallRecord {
    /// The call's id, or `None` if it ended before it was given one.
    pub id: Option<String>,
    pub tool: String,
    /// The number that the platform said was calling.
    pub number: Option<String>,
    pub arguments: Value,
    /// The reply, or null if the caller died first.
    pub reply: Value,
    pub began: Instant,
    pub ended: Instant,
}

/// What all drivers share: the keys, the wire, and the record of calls.
pub struct Town {
    pub desk: Shop,
    pub customer: Shop,
    /// A customer key with a small allowance.
    pub chat: Shop,
    pub owner: Shop,
    /// Ana's key and Bia's.
    pub professionals: [Shop; 2],
    pub calls: RefCell<Vec<CallRecord>>,
    /// The ids and phones of the bookings made so far.
    pub bookings: RefCell<Vec<(Value, Value)>>,
    pub wire: Wire,
    /// A bit for each kind of errand. Only those whose bit is set are run.
    pub errands: u64,
    faults: bool,
    serial: Cell<u64>,
}

/// Lambda, which may deliver a call twice, or fail after the function has done its work.
struct Lambda {
    engine: Engine,
    wire: Wire,
    id: Arc<Mutex<Option<String>>>,
}

impl Invoke for Lambda {
    fn invoke<'a>(&'a self, tool: &'static Tool, call: &'a Call) -> BoxFuture<'a, Result<Reply, Fault>> {
        *self.id.lock().expect("no panic") = Some(call.id.clone());
        let run = move |delay| async move {
            self.wire.delay(delay).await;
            self.engine.run(&tool.handler, call).await
        };
        Box::pin(async move {
            if self.wire.strikes("duplicated invoke", 0.08) {
                Ok(futures::join!(run(1), run(300)).1)
            } else if self.wire.strikes("function died", 0.02) {
                tokio::select! { biased; _ = run(1) => (), () = self.wire.delay(80) => () };
                Err(Fault::permanent("the function timed out"))
            } else {
                Ok(run(1).await)
            }
        })
    }
}

impl Town {
    pub async fn new(desk: &Shop, wire: Wire, faults: bool) -> Self {
        let customer = desk.as_role(json!({"role": "customer", "unverified_per_day": 1000})).await;
        let chat = desk.as_role(json!({"role": "customer", "unverified_per_day": FLOOD})).await;
        let owner = desk.as_role(json!({"role": "owner"})).await;
        let professional = |staff: &str| desk.as_role(json!({"role": "professional", "staff": staff}));
        let professionals = [professional("ana").await, professional("bia").await];
        let (calls, bookings, serial) = Default::default();
        Self {
            desk: desk.clone(),
            customer,
            chat,
            owner,
            professionals,
            calls,
            bookings,
            wire,
            errands: u64::MAX,
            faults,
            serial,
        }
    }

    pub fn unique(&self) -> String {
        format!("staff-{}", self.serial.replace(self.serial.get() + 1))
    }

    pub async fn tool(&self, key: &Shop, tool: &str, arguments: Value) -> Value {
        let mut shop = key.clone();
        let id = Arc::default();
        shop.router = Router::new(
            shop.engine.clone(),
            Lambda { engine: shop.engine.clone(), wire: self.wire.clone(), id: Arc::clone(&id) },
            UrlPolicy::Public,
        );
        let number = key.key.find(":+").map(|at| key.key[at + 1..].to_owned());
        self.record(tool, number, &arguments, Box::pin(shop.call(tool, arguments.clone())), || {
            id.lock().expect("no panic").clone()
        })
        .await
    }

    /// Runs a staff action as the command sends it: with an idempotency key, unless `fields` have one, and sometimes twice.
    pub async fn staff(&self, action: &str, fields: Value) -> Value {
        let fields = &with(json!({"action": action, "idempotency_key": self.unique()}), fields);
        let send = |delay| async move {
            self.wire.delay(delay).await;
            let invocation = Invocation { request_id: self.unique(), alias: None };
            self.record(action, None, fields, Box::pin(self.desk.invoke(fields.clone(), &invocation)), || {
                Some(invocation.request_id.clone())
            })
            .await
        };
        if self.wire.strikes("duplicated invoke", 0.08) { futures::join!(send(1), send(100)).1 } else { send(1).await }
    }

    /// Runs an operation directly, as do the functions that are not behind the router.
    pub async fn run(
        &self,
        handler: &'static Handler,
        actor: &str,
        caller: access::caller::Caller,
        arguments: Value,
    ) -> Value {
        let business = "aurora".to_owned().try_into().expect("an id");
        let Ok(Some(config)) = self.desk.engine.store.of(&business).config().await else { return Value::Null };
        let id = self.unique();
        let tool = handler.name.into();
        let call = Call {
            id,
            business,
            config,
            actor: actor.into(),
            caller,
            tool,
            arguments,
            idempotency_key: None,
            host: Default::default(),
        };
        let reply = Box::pin(async { self.desk.engine.run(handler, &call).await.0 });
        self.record(handler.name, call.caller.number.clone(), &call.arguments, reply, || Some(call.id.clone())).await
    }

    async fn record(
        &self,
        tool: &str,
        number: Option<String>,
        arguments: &Value,
        call: impl Future<Output = Value>,
        id: impl Fn() -> Option<String>,
    ) -> Value {
        let began = Instant::now();
        // These take several transactions, and must be safe to stop between any two.
        let is_a_job = ["merge_customers", "erase", "upgrade"].contains(&tool)
            || (arguments["customer_id"].is_string() && arguments["customer_phone"].is_string());
        let (chance, longest_life) = if is_a_job { (0.25, 800) } else { (0.02, 100) };
        let dies = self.faults && self.wire.strikes("caller died", chance);
        let life = if dies { self.wire.state().rng.random_range(5..longest_life) } else { 600_000 };
        let reply = timeout(Duration::from_millis(life), call).await.unwrap_or_default();
        let tool = tool.to_owned();
        let arguments = arguments.clone();
        let is_private = text(&arguments["customer_name"]).starts_with(PRIVATE_NAME);
        if ["create_booking", "book"].contains(&tool.as_str()) && reply["booking"]["id"].is_string() && !is_private {
            self.bookings.borrow_mut().push((reply["booking"]["id"].clone(), arguments["customer_phone"].clone()));
        }
        self.calls.borrow_mut().push(CallRecord {
            id: id(),
            tool,
            number,
            arguments,
            reply: reply.clone(),
            began,
            ended: Instant::now(),
        });
        reply
    }
}

/// One agent or staff member, running one errand after another.
pub struct Driver<'a> {
    pub town: &'a Town,
    pub rng: StdRng,
}

impl<'a> Driver<'a> {
    pub fn new(town: &'a Town, rng: StdRng) -> Self {
        Self { town, rng }
    }

    /// A driver who can run an errand at the same time as this one.
    pub fn another(&mut self) -> Self {
        Self::new(self.town, StdRng::from_rng(&mut self.rng))
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.random_range(0..choices.len())].clone()
    }

    /// Picks one of `count` kinds of errand, among those that are enabled. Kind 0 makes a booking, and is always
    /// enabled.
    pub fn errand(&mut self, count: u32) -> u32 {
        let kinds: Vec<u32> = (0..count).filter(|kind| (self.town.errands | 1) >> kind & 1 == 1).collect();
        self.pick(&kinds)
    }

    pub fn date(&mut self) -> String {
        (self.town.desk.engine.world.now().date_naive() + Days::new(self.rng.random_range(0..5))).to_string()
    }

    pub fn time(&mut self) -> String {
        format!("{}:{}", self.rng.random_range(18..22), self.pick(&["00", "30"]))
    }

    pub fn phone(&mut self) -> String {
        phone(self.rng.random_range(0..8))
    }

    /// Random arguments for a booking.
    pub fn wish(&mut self) -> Value {
        let choices = [
            ("cut", None),
            ("cut", Some("ana")),
            ("cut", Some("bia")),
            ("colour", Some("ana")),
            ("nails", Some("bia")),
        ];
        let (service, staff) = self.pick(&choices);
        let name = self.pick(&["Carla", "Davi"]);
        let wish = json!({"service": service, "staff": staff, "date": self.date(), "time": self.time(), "customer_name": name, "customer_phone": self.phone()});
        match self.rng.random_range(0..8) {
            0 => with(wish, json!({"service": "yoga", "staff": null, "time": "22:00"})),
            1 => with(wish, json!({"extra_services": [self.pick(&["cut", "nails"])]})),
            2 if self.rng.random() => with(wish, json!({"service": "tint", "staff": "ana"})),
            _ => wish,
        }
    }

    /// The id and phone of one of the latest bookings, which others are likely to be changing too.
    pub fn booking(&mut self) -> (Value, Value) {
        let bookings = self.town.bookings.borrow();
        let latest = &bookings[bookings.len().saturating_sub(8)..];
        if latest.is_empty() { (json!("BK-23456789"), json!(phone(0))) } else { self.pick(latest) }
    }

    pub fn new_time(&mut self, id: &Value) -> Value {
        json!({"booking_id": id, "new_date": self.date(), "new_time": self.time()})
    }
}
