//! Payments, deposits and packs.

mod deposits;
mod groups;
mod packs;
mod payments;
mod round_trips;
mod settling;
mod stripe;
mod told;

use std::ops::Deref;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use slotkeeper_outbound::{NoAnswer, Transport};
use slotkeeper_payments::Payments;
use slotkeeper_pretend_stripe::{PretendStripe, Request};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_tests::shop::*;

/// An hour before Carla's haircut, and so inside the late window.
const LATE: &str = "2027-01-13T09:00:00-03:00";
const AFTERWARDS: &str = "2027-01-13T12:00:00-03:00";
const PAST_THE_HOLD: i64 = 31 * 60;

/// A haircut asks for 20 of its 80, and a colour for 75 of its 250.
fn salon_with_deposits() -> Value {
    let mut file = with(salon(), json!({"how_to_pay": "Pix to pay@aurora.example"}));
    file["services"][0]["deposit"] = json!(20);
    file["services"][1]["deposit"] = json!("30%");
    file["packs"] =
        json!([{"id": "cuts", "name": "Two cuts", "services": ["cut"], "count": 2, "price": 120, "valid_days": 30}]);
    file
}

/// What goes wrong with the POSTs that Stripe is sent.
#[derive(Clone, Copy, Default, PartialEq)]
enum Weather {
    #[default]
    Fine,
    /// No request arrives, not even a GET.
    Down,
    LosesReplies,
    /// It does what was asked, and answers 500.
    BreaksAfterwards,
}

/// A shop with a payments function, and a Stripe that it may connect.
struct Till {
    shop: Shop,
    stripe: PretendStripe,
    payments: Payments,
    weather: Arc<Mutex<Weather>>,
}

impl Deref for Till {
    type Target = Shop;

    fn deref(&self) -> &Shop {
        &self.shop
    }
}

impl Till {
    async fn open(file: Value) -> Self {
        Self::over(Shop::open(file).await)
    }

    fn over(shop: Shop) -> Self {
        let world = shop.engine.world.clone();
        let stripe = PretendStripe::new(HERE, "test", move || world.now());
        let weather = Arc::<Mutex<Weather>>::default();
        let (inner, current) = (stripe.clone(), weather.clone());
        let transport: Transport = Arc::new(move |request| {
            let (weather, asked) = (*current.lock().expect("no panic"), Request::from(&request));
            if weather == Weather::BreaksAfterwards && asked.is_post {
                inner.ledger().break_down(&asked, true);
            }
            let reply = (weather != Weather::Down).then(|| inner.answer(&request));
            let reply = reply.filter(|_| weather != Weather::LosesReplies || !asked.is_post);
            Box::pin(std::future::ready(
                reply.ok_or_else(|| NoAnswer { why: "the connection was lost".into(), may_have_arrived: true }),
            ))
        });
        let (engine, world) = (shop.engine.clone(), shop.engine.world.clone());
        let payments = Payments::new(engine, shop.secrets.clone(), world, UrlPolicy::PublicOrLoopback, HERE.into());
        Self { payments: payments.expect("a function").with_pretend(transport), shop, stripe, weather }
    }

    async fn without_cards() -> Self {
        Self::open(salon_with_deposits()).await
    }

    async fn with_cards() -> Self {
        let till = Self::without_cards().await;
        done(till.staff("add_payments", json!({"secret_key": "pretend"})).await);
        till
    }

    fn set_weather(&self, weather: Weather) {
        *self.weather.lock().expect("no panic") = weather;
    }

    /// Lets `seconds` pass, and runs the timer.
    async fn wait(&self, seconds: i64) {
        self.advance(seconds);
        self.payments.run().await.expect("a run");
    }

    /// Carla previews and confirms. Gives the reply.
    async fn hold(&self, changes: Value) -> Value {
        let carla = self.caller(CARLA).await;
        done(carla.ask(changes.clone()).await);
        done(carla.confirm(changes).await)
    }

    /// Carla's booking, with its deposit paid to staff. Gives its id.
    async fn paid_by_pix(&self, changes: Value) -> String {
        let id = id_in(&self.hold(changes).await);
        done(self.act("pay", &id, json!({"amount": 20, "method": "pix"})).await);
        id
    }

    /// Carla's booking, with its deposit paid at Stripe. Gives its id.
    async fn paid_by_card(&self, changes: Value) -> String {
        let reply = self.hold(changes).await;
        self.pay_at_stripe(&reply).await;
        self.wait(60).await;
        id_in(&reply)
    }

    async fn pay_page(&self, method: &str, reply: &Value, query: &str) -> http::Response<String> {
        let path = reply["pay_url"].as_str().unwrap_or_else(|| panic!("no link: {reply}")).replace(HERE, "");
        let request = http::Request::builder().method(method).uri(path + query);
        fetch(self.payments.clone().routes(), request, String::new()).await
    }

    /// Presses the button at the reply's `pay_url`. Gives the id of the session that it leads to, if there is one.
    async fn press(&self, reply: &Value) -> Option<String> {
        let response = self.pay_page("POST", reply, "").await;
        Some(response.headers().get("location")?.to_str().ok()?.rsplit('/').next()?.into())
    }

    /// She pays, and closes the tab.
    async fn pay_at_stripe(&self, reply: &Value) {
        let session = self.press(reply).await.expect("a session");
        self.stripe.ledger().pay(&session).expect("an open session");
    }

    fn refunds_at_stripe(&self) -> Vec<u64> {
        self.stripe.ledger().refunds.iter().map(|refund| refund.amount).collect()
    }

    async fn act(&self, action: &str, id: &str, fields: Value) -> Value {
        self.staff(action, with(json!({"booking_id": id}), fields)).await
    }

    async fn booking(&self, id: &str) -> Value {
        done(self.act("booking", id, json!({})).await)["booking"].take()
    }

    /// The booking's status, what is paid, and any refund that is owed, as in "cancelled, paid 20.00, owed 20.00".
    async fn state(&self, id: &str) -> String {
        state_of(&self.booking(id).await)
    }

    /// [`Self::state`] of every booking, in the order of their starts.
    async fn states(&self) -> Vec<String> {
        list(&self.all("bookings", "bookings", json!({})).await).iter().map(state_of).collect()
    }

    /// Why each booking's money waits for staff.
    async fn waiting(&self) -> Vec<String> {
        let pending = done(self.staff("pending", json!({})).await);
        list_or_none(&pending["money"]).iter().map(|it| it["why"].as_str().expect("a reason").into()).collect()
    }

    async fn report(&self) -> Value {
        done(self.staff("report", json!({"from": TODAY, "to": "2027-03-31"})).await)
    }

    async fn revenue(&self) -> Value {
        self.report().await["total"]["revenueCents"].take()
    }

    /// The owner's assistant marks the booking.
    async fn mark(&self, id: &str, fields: Value) -> Value {
        let arguments = with(json!({"appointmentId": id, "professionalId": "ana"}), fields);
        self.as_role(json!({"role": "owner"})).await.call("update_appointment_status", arguments).await
    }
}

fn id_in(reply: &Value) -> String {
    reply["booking"]["id"].as_str().unwrap_or_else(|| panic!("no booking: {reply}")).into()
}

fn state_of(booking: &Value) -> String {
    let amount = |name: &str, word: &str| {
        let amount = booking[name].as_str().map(|it| it.trim_end_matches(" BRL")).filter(|it| *it != "0.00");
        amount.map(|it| format!(", {word} {it}")).unwrap_or_default()
    };
    let amounts = [amount("paid", "paid"), amount("deposit_due", "due"), amount("refund_owed", "owed")];
    format!("{}{}", booking["status"].as_str().expect("a status"), amounts.concat())
}

#[track_caller]
fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string().replace('\u{a0}', " ");
    assert!(text.contains(part), "{part:?} is not in {text}");
}
