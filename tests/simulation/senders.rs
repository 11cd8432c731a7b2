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
use crate::shop::{done, wish};
use crate::twilio::{ACCOUNT, TOKEN};

const WEBHOOK: &str = "https://hooks.example.com/";
/// The senders' own clock runs this many times faster, so that leases lapse and retries fall due within a run.
const CLOCK_SPEED: u32 = 3;

/// What the receivers accepted, in order.
#[derive(Default)]
pub struct Received {
    /// The body of each webhook, with its `id` added.
    pub events: Vec<Value>,
    /// When each text was accepted, and its form fields.
    pub texts: Vec<(Instant, Value)>,
}

fn aurora() -> BTreeSet<BusinessId> {
    ["aurora".to_owned().try_into().expect("an id")].into()
}

async fn receive(
    wire: Wire,
    received: Arc<Mutex<Received>>,
    request: reqwest::Request,
) -> Result<reqwest::Response, NoAnswer> {
    let answer = |status| Ok(http::Response::builder().status(status).body("{}").expect("a response").into());
    wire.delay(20).await;
    if wire.strikes("receiver down", 0.03) {
        return Err(NoAnswer { why: "Connection refused".into(), may_have_arrived: false });
    }
    if wire.strikes("receiver refused", 0.03) {
        return answer(500);
    }
    let body = request.body().and_then(reqwest::Body::as_bytes).unwrap_or_default();
    if request.url().as_str() == WEBHOOK {
        let mut event: Value = serde_json::from_slice(body).expect("JSON");
        event["id"] = request.headers()["webhook-id"].to_str().ok().into();
        received.lock().expect("no panic").events.push(event);
    } else if request.url().path().ends_with("/Messages.json") {
        let fields: BTreeMap<String, String> = serde_urlencoded::from_bytes(body).expect("a form");
        received.lock().expect("no panic").texts.push((Instant::now(), json!(fields)));
    }
    wire.delay(if wire.strikes("receiver slow", 0.02) { 3000 } else { 20 }).await;
    if wire.strikes("receiver's reply lost", 0.08) {
        return Err(NoAnswer { why: "Connection reset".into(), may_have_arrived: true });
    }
    answer(200)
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
        let notifier = Notifier::new(engine, outside, UrlPolicy::Public, Mail::Printed(|_, _| {}), SITE.into());
        let transport = Arc::new(move |request| Box::pin(receive(wire.clone(), kept.clone(), request)) as _);
        let (streamed, invocations) = Default::default();
        Self { town, notifier: notifier.expect("a client").over(transport), received, streamed, invocations }
    }

    /// Two of the staff connect texts at once. Other endpoints and feeds come and go.
    pub async fn connect(&self) {
        let town = self.town;
        let texts =
            || town.staff("add_texts", json!({"account_sid": ACCOUNT, "auth_token": TOKEN, "from": "+551135550100"}));
        join!(texts(), texts());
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
        let wish = wish(json!({"date": "2027-06-01", "time": "18:00"}));
        let booking = json!({"booking_id": town.staff("book", wish).await["booking"]["id"]});
        let woken = async || self.notifier.runs_after_changes(aurora(), &self.invocation()).await.unwrap_or_default();
        let overtaking = async {
            town.wire.delay(300).await;
            town.staff("cancel", booking).await;
            woken().await;
        };
        join!(self.run_all(woken().await), overtaking);
    }

    /// Lets the senders catch up once the faults are over, and returns what was received. Whatever is still unsent must
    /// have a timer that will send it.
    pub async fn finish(self) -> Received {
        self.stream().await;
        for hour in 0..5 {
            if hour == 4 {
                self.overtake_a_run().await;
            }
            self.town.desk.advance(65 * 60);
            sleep(Duration::from_secs(3600)).await;
            self.schedule().await;
        }
        std::mem::take(&mut self.received.lock().expect("no panic"))
    }
}
