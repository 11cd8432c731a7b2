//! The notify function, woken by the stream and by its schedule. Its runs overlap and die, and its receivers fail.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::join;
use serde_json::{Value, json};
use slotkeeper_engine::World;
use slotkeeper_notify::{Mail, Notifier};
use slotkeeper_outbound::NoAnswer;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_store::Timer;
use tokio::time::{Instant, sleep};

use super::callers::Town;
use super::wire::Wire;
use crate::receiver::SITE;
use crate::shop::{done, list_or_none, phone, wish};
use crate::twilio::{ACCOUNT, Messages, TOKEN};

const WEBHOOK: &str = "https://hooks.example.com/";
/// The senders' own clock runs this many times faster, so that leases lapse and retries fall due within a run.
const CLOCK_SPEED: u32 = 3;
/// Twilio is slow to answer for the customer with this phone, so that she can be erased meanwhile.
const ERASED_IN_FLIGHT: usize = 7000;

/// What the receivers accepted, in order.
#[derive(Default)]
pub struct Received {
    /// The body of each webhook, with its `id` added.
    pub events: Vec<Value>,
    pub texts: Vec<ReceivedText>,
    messages: Messages,
}

/// A text that Twilio took.
pub struct ReceivedText {
    pub at: Instant,
    pub to: String,
    pub body: String,
    pub is_delivered: bool,
}

fn aurora() -> BTreeSet<BusinessId> {
    ["aurora".to_owned().try_into().expect("an id")].into()
}

async fn receive(
    wire: Wire,
    received: Arc<Mutex<Received>>,
    real_clock: World,
    request: reqwest::Request,
) -> Result<reqwest::Response, NoAnswer> {
    let answer = |status, body: Value| {
        Ok(http::Response::builder().status(status).body(body.to_string()).expect("a response").into())
    };
    wire.delay(20).await;
    if wire.strikes("receiver down", 0.03) {
        return Err(NoAnswer { why: "Connection refused".into(), may_have_arrived: false });
    }
    if wire.strikes("receiver refused", 0.03) {
        return answer(500, Value::Null);
    }
    if wire.strikes("gateway down", 0.03) {
        return answer(502, Value::Null);
    }
    let mut reply = Value::Null;
    let body = request.body().and_then(reqwest::Body::as_bytes).unwrap_or_default();
    if request.url().as_str() == WEBHOOK {
        let mut event: Value = serde_json::from_slice(body).expect("JSON");
        event["id"] = request.headers()["webhook-id"].to_str().ok().into();
        received.lock().expect("no panic").events.push(event);
    } else if let Some((_, path)) = request.url().path().split_once(ACCOUNT) {
        let fields: BTreeMap<String, String> = serde_urlencoded::from_bytes(body).expect("a form");
        let is_delivered = fields.is_empty() || !wire.strikes("text not delivered", 0.2);
        let mut received = received.lock().expect("no panic");
        if fields.is_empty() {
            reply = received.messages.read(path, request.url().query()).unwrap_or_default();
        } else {
            let [to, body] = ["To", "Body"].map(|name| fields[name].clone());
            received.texts.push(ReceivedText { at: Instant::now(), to, body, is_delivered });
            let message = received.messages.take(&fields, real_clock.now());
            reply = message.clone();
            message["status"] = if is_delivered { "delivered" } else { "undelivered" }.into();
        }
    }
    wire.delay(if wire.strikes("receiver slow", 0.02) { 3000 } else { 20 }).await;
    if reply["to"] == phone(ERASED_IN_FLIGHT) {
        sleep(Duration::from_secs(2)).await;
    }
    if wire.strikes("receiver's reply lost", 0.08) {
        return Err(NoAnswer { why: "Connection reset".into(), may_have_arrived: true });
    }
    answer(200, reply)
}

pub struct Senders<'a> {
    town: &'a Town,
    notifier: Notifier,
    received: Arc<Mutex<Received>>,
    /// How many logged transactions the stream has handed over.
    streamed: Cell<usize>,
    invocations: Cell<u64>,
}

impl<'a> Senders<'a> {
    pub async fn new(town: &'a Town) -> Self {
        done(town.desk.staff("add_webhook", json!({"url": WEBHOOK})).await);
        let engine = town.desk.engine.clone();
        let started = Instant::now();
        let received = Arc::<Mutex<Received>>::default();
        let first = engine.world.now();
        let wire = town.wire.clone();
        let kept = received.clone();
        let outside = World::new(move || first + started.elapsed() * CLOCK_SPEED, engine.world.rng());
        let notifier = Notifier::new(
            engine,
            town.desk.secrets.clone(),
            outside.clone(),
            UrlPolicy::Public,
            Mail::Printed(|_, _| {}),
            SITE.into(),
        );
        let transport =
            Arc::new(move |request| Box::pin(receive(wire.clone(), kept.clone(), outside.clone(), request)) as _);
        let (streamed, invocations) = Default::default();
        Self { town, notifier: notifier.expect("a client").over(transport), received, streamed, invocations }
    }

    /// Two of the staff connect texts at once, and later replace the sender. Other endpoints and feeds come and go.
    pub async fn connect(&self) {
        let town = self.town;
        let texts =
            || town.staff("add_texts", json!({"account_sid": ACCOUNT, "auth_token": TOKEN, "from": "+551135550100"}));
        let (one, other) = join!(texts(), texts());
        let sender = json!({"webhook_id": if one["ok"] == true { &one } else { &other }["webhook_id"]});
        let others = [
            ("add_webhook", json!({"url": "https://other.example.com/"})),
            ("add_email", json!({"address": "desk@example.com"})),
            ("add_phone", json!({"phone": "+5511955550199"})),
        ];
        for (action, fields) in others {
            let added = json!({"webhook_id": town.staff(action, fields).await["webhook_id"]});
            let feed = json!({"feed_id": town.staff("create_feed", json!({})).await["feed_id"]});
            join!(town.staff("revoke_feed", feed.clone()), town.staff("revoke_feed", feed));
            town.wire.delay(2000).await;
            let on_it = |action| town.staff(action, added.clone());
            join!(on_it("test_webhook"), on_it("resend_webhook"), on_it("remove_webhook"));
        }
        Box::pin(self.ring_a_customer()).await;
        town.staff("resend_webhook", sender.clone()).await;
        town.wire.delay(2000).await;
        town.staff("remove_webhook", sender).await;
        town.wire.delay(1000).await;
        texts().await;
        town.wire.delay(4000).await;
        Box::pin(self.ring_a_customer()).await;
    }

    /// Two of the staff say at once that they have told the first customer whom no text has reached.
    async fn ring_a_customer(&self) {
        if let Some(untold) = list_or_none(&self.town.staff("pending", json!({})).await["untold"]).first() {
            let booking = json!({"booking_id": untold["booking"]["id"], "if_revision": untold["booking"]["revision"]});
            join!(self.town.staff("mark_told", booking.clone()), self.town.staff("mark_told", booking));
        }
    }

    fn invocation(&self) -> String {
        format!("wake-{:06}", self.invocations.replace(self.invocations.get() + 1))
    }

    async fn run_all(&self, runs: Vec<Timer>) {
        for due in runs {
            let dies = self.town.wire.strikes("sender died", 0.2);
            let by = self.invocation();
            tokio::select! { biased; () = self.notifier.run_timer(&due, &by) => {}, () = self.town.wire.delay(1500), if dies => {} }
        }
    }

    /// Lambda hands the same records over again until the function has taken them.
    async fn stream(&self) {
        let logged = self.town.wire.logged();
        sleep(Duration::from_millis(400)).await;
        if logged > self.streamed.get()
            && let Ok(runs) = self.notifier.runs_after_changes(aurora(), &self.invocation()).await
        {
            self.streamed.set(logged.max(self.streamed.get()));
            self.run_all(runs).await;
        }
    }

    async fn schedule(&self) {
        sleep(Duration::from_millis(700)).await;
        self.run_all(self.notifier.runs_due(&self.invocation()).await.unwrap_or_default()).await;
    }

    /// Runs the stream and the schedule for ever. Dropping the future kills the runs that are under way.
    pub async fn work(&self) {
        let stream = async || loop {
            self.stream().await;
        };
        let schedule = async {
            loop {
                self.schedule().await;
            }
        };
        join!(stream(), stream(), schedule);
    }

    /// The day's last change comes while the one before it is being sent, and its own run dies.
    async fn overtake_a_run(&self) {
        let town = self.town;
        // It has no number, since a text would leave a timer of its own, for asking Twilio what became of it.
        let wish = wish(json!({"date": "2027-06-01", "time": "18:00", "customer_phone": null}));
        let booking = json!({"booking_id": town.staff("book", wish).await["booking"]["id"]});
        let woken = async || self.notifier.runs_after_changes(aurora(), &self.invocation()).await.unwrap_or_default();
        let overtaking = async {
            town.wire.delay(300).await;
            town.staff("cancel", booking).await;
            woken().await;
        };
        join!(self.run_all(woken().await), overtaking);
    }

    /// A customer is erased while her text is at Twilio.
    async fn erase_during_a_text(&self) {
        let town = self.town;
        let number = phone(ERASED_IN_FLIGHT);
        let now =
            town.desk.engine.world.now().with_timezone(&chrono::FixedOffset::west_opt(3 * 3600).expect("an offset"));
        let soon = now + chrono::TimeDelta::minutes(90);
        let when = json!({"date": soon.date_naive(), "time": soon.format("%H:%M").to_string(), "staff": null, "customer_phone": number});
        town.staff("book", wish(when)).await;
        let erasing = async {
            for _ in 0..2000 {
                if self.received.lock().expect("no panic").texts.last().is_some_and(|text| text.to == number) {
                    break;
                }
                sleep(Duration::from_millis(5)).await;
            }
            town.staff("erase", json!({"customer_phone": number})).await;
        };
        join!(self.stream(), erasing);
    }

    /// Lets the senders catch up once the faults are over, and returns what was received. Whatever is still unsent must
    /// have a timer that will send it.
    pub async fn finish(self) -> Received {
        self.stream().await;
        for hour in 0..5 {
            if hour == 2 {
                Box::pin(self.erase_during_a_text()).await;
                self.stream().await;
            } else if hour == 4 {
                self.overtake_a_run().await;
            }
            self.town.desk.advance(65 * 60);
            sleep(Duration::from_secs(3600)).await;
            self.schedule().await;
        }
        std::mem::take(&mut self.received.lock().expect("no panic"))
    }
}
