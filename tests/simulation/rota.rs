//! Errands that change who works when, while agents try to book that very time.

use chrono::{Days, NaiveDate};
use rand::RngExt;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use slotkeeper_engine::{CallContext, Failure, Handler, Operation, WriteMode, shelves};
use slotkeeper_rules::access::caller;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::CalendarId;
use slotkeeper_rules::calendars::calendar::Calendar;
use slotkeeper_store::calendars;
use slotkeeper_store::{Access, Shelf};
use slotkeeper_sync::READ_CALENDAR;

use super::callers::{Driver, SPIN_SEATS};
use crate::shop::{phone, with};

static ADD_CALENDAR: Handler = Handler::of::<AddCalendar>();

/// Writes what `add_calendar` writes for an empty calendar. The real action would fetch one, which the simulation
/// cannot.
#[derive(Deserialize, JsonSchema)]
struct AddCalendar {}

impl Operation for AddCalendar {
    const NAME: &str = "add_calendar";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::CHANGE_CALENDAR.and(shelves::CHANGE_FILE).lists(&[Shelf::Calendars]);
    type Output = Value;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Value, Failure> {
        let holder = context.config.holder(&context.business.staff[0].id);
        let url = "https://example.com/".parse();
        let Some((holder, url)) = holder.zip(url.ok()) else { return Ok(json!({})) };
        let calendar = Calendar::new(CalendarId::random(&mut context.rng), holder, &url, context.now);
        calendars::put(
            &mut context.work,
            context.config,
            ChangeKind::CalendarAdded,
            None,
            &calendar,
            &Default::default(),
        )?;
        Ok(json!({"calendar_id": calendar.id}))
    }
}

impl Driver<'_> {
    /// Has `wish` previewed, and then confirmed while `change` is made.
    async fn while_booking(&mut self, wish: Value, change: impl Future<Output = Value>) -> Value {
        let town = self.town;
        let wish =
            with(json!({"customer_name": "Davi", "customer_phone": phone(self.rng.random_range(100..200))}), wish);
        town.tool(&town.owner, "create_booking", wish.clone()).await;
        let confirm = async {
            town.wire.delay(40).await;
            town.tool(&town.owner, "create_booking", with(wish, json!({"customer_confirmed": true}))).await
        };
        futures::join!(change, confirm).0
    }

    pub async fn block_widely(&mut self) -> Value {
        let town = self.town;
        let date = self.date();
        let start = self.time();
        let until = date.parse::<NaiveDate>().ok().filter(|_| self.rng.random()).map(|date| date + Days::new(1));
        let block = json!({"date": date, "until": until, "start": start, "end": "22:00", "reason": town.unique()});
        let wish = json!({"service": "cut", "staff": "ana", "date": date, "time": start});
        if self.rng.random_bool(0.3) {
            // Two wide blocks share one item, and neither may overwrite the other.
            let other = json!({"date": self.date(), "start": "22:00", "end": "23:00", "reason": town.unique()});
            let (one, other) = futures::join!(town.staff("block", block), town.staff("block", other));
            self.while_booking(wish, async { Value::Null }).await;
            let unblock = |made: &Value| town.staff("unblock", json!({"block_id": made["block_id"]}));
            return futures::join!(unblock(&one), unblock(&other)).0;
        }
        if self.rng.random() {
            let made = self.while_booking(wish, town.tool(&town.owner, "block_time", block)).await;
            return town.tool(&town.owner, "block_time", json!({"undo": made["blockId"]})).await;
        }
        let made = self.while_booking(wish, town.staff("block", with(block, json!({"staff": "ana"})))).await;
        town.staff("unblock", json!({"block_id": made["block_id"]})).await
    }

    fn change_of_session(&mut self) -> Value {
        let add = json!({"add": true, "staff": "bia"});
        self.pick(&[
            json!({"staff": "ana"}),
            json!({"staff": "ana"}),
            json!({"staff": "bia"}),
            json!({"cancel": true}),
            add,
        ])
    }

    /// Adds the same session for two teachers at once. They share no day item, so only the session's own condition
    /// keeps them apart.
    pub async fn add_two_sessions(&mut self) -> Value {
        let session = json!({"service": "yoga", "date": self.date(), "time": self.time(), "add": true});
        let add = |teacher: &str| self.town.staff("session", with(session.clone(), json!({"staff": teacher})));
        futures::join!(add("ana"), add("bia")).0
    }

    pub async fn arrange_a_session(&mut self) -> Value {
        let town = self.town;
        let session = json!({"service": "yoga", "date": self.date(), "time": self.pick(&["22:00", "22:00", "21:00"])});
        let [one, other] = [(); 2].map(|()| town.staff("session", with(session.clone(), self.change_of_session())));
        let wish = with(session, self.pick(&[json!({}), json!({}), json!({"service": "cut", "staff": "ana"})]));
        self.while_booking(wish, async { futures::join!(one, other).0 }).await
    }

    /// Changes a class that takes several rounds to move. Its last seats are on sale between the rounds, and staff may
    /// give up midway.
    pub async fn arrange_a_full_class(&mut self) -> Value {
        let town = self.town;
        let session = json!({"service": "spin", "date": self.date(), "time": "17:00"});
        let pupil = |n| with(session.clone(), json!({"customer_name": format!("Rider {n}")}));
        let mut rows: Vec<Value> = (2..SPIN_SEATS).map(pupil).collect();
        for _ in 0..3 {
            let done = town.staff("import", json!({"rows": rows})).await["results"].as_array().map_or(0, Vec::len);
            rows.drain(..done.min(rows.len() - 1));
        }
        let mut change = with(session.clone(), self.change_of_session());
        for _ in 0..3 {
            let reply = self.while_booking(session.clone(), town.staff("session", change.clone())).await;
            change["cursor"] = self.pick(&[reply["cursor"].clone(), Value::Null]);
        }
        Value::Null
    }

    pub async fn follow_a_calendar(&mut self) -> Value {
        let town = self.town;
        let id = self.town.run(&ADD_CALENDAR, "sync", caller::Caller::staff(), json!({})).await["calendar_id"].take();
        let mut read = || {
            let date = self.date();
            let start = self.time();
            let busy = json!({"start": format!("{date}T{start}:00-03:00"), "end": format!("{date}T22:00:00-03:00")});
            // The first stays from one reading to the next, so that dismissing it races with a reading.
            let free_days =
                json!([{"first": "2027-06-07", "last": "2027-06-13"}, {"first": date, "last": "2027-06-30"}]);
            let reading = json!({"calendar_id": id, "times": [busy], "free_days": free_days});
            town.run(&READ_CALENDAR, "sync", caller::Caller::staff(), reading)
        };
        futures::join!(read(), read());
        let pending = town.staff("pending", json!({})).await;
        if let Some(holiday) = pending["holidays"].as_array().and_then(|holidays| holidays.last()) {
            futures::join!(read(), town.staff("dismiss", json!({"id": holiday["id"]})));
        }
        futures::join!(read(), town.staff("remove_calendar", json!({"calendar_id": id}))).1
    }
}
