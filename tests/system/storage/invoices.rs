//! An invoice that several bookings share, when one of them changes before it is paid.

use serde_json::{Value, json};
use slotkeeper_payments::Payments;
use slotkeeper_pretend_stripe::PretendStripe;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_tests::shop::{CARLA, HERE, Shop, done, each, fetch, list, salon, wish, with};

struct Salon {
    shop: Shop,
    stripe: PretendStripe,
    payments: Payments,
}

impl Salon {
    async fn open() -> Self {
        let mut file = salon();
        for (n, deposit) in [(0, 20), (1, 75), (2, 40)] {
            file["services"][n]["deposit"] = deposit.into();
        }
        let shop = Shop::open(file).await;
        done(shop.staff("add_payments", json!({"secret_key": "pretend"})).await);
        let (engine, world) = (shop.engine.clone(), shop.engine.world.clone());
        let payments =
            Payments::new(engine, shop.secrets.clone(), world.clone(), UrlPolicy::PublicOrLoopback, HERE.into());
        let stripe = PretendStripe::new(HERE, "test", move || world.now());
        Self { payments: payments.expect("a client").with_pretend(stripe.transport()), shop, stripe }
    }

    /// Holds three weekly haircuts, and gives their ids.
    async fn hold_a_series(&self) -> Vec<String> {
        let series = done(self.shop.staff("book", wish(json!({"deposit": true, "repeat": {"count": 3}}))).await);
        each(&series["booked"], "id").into_iter().map(String::from).collect()
    }

    async fn booking(&self, id: &str) -> Value {
        done(self.shop.staff("booking", json!({"booking_id": id})).await)["booking"].take()
    }

    async fn press_pay(&self, id: &str) {
        let request = http::Request::post(self.booking(id).await["pay_url"].as_str().expect("a link"));
        assert_eq!(fetch(self.payments.clone().routes(), request, String::new()).await.status(), 303);
    }

    /// Has the customer's agent make a change, and agree to its preview.
    async fn change(&self, id: &str, change: Value) {
        let arguments = with(json!({"booking_id": id, "customer_phone": CARLA}), change);
        done(self.shop.call("reschedule_booking", arguments.clone()).await);
        done(self.shop.call("reschedule_booking", with(arguments, json!({"customer_confirmed": true}))).await);
    }

    /// Runs the timer, now and once the hold is over. It gives the bookings that then wait for staff to confirm them.
    async fn unconfirmed_after_the_hold(&self) -> Vec<String> {
        self.payments.run().await.expect("a database");
        self.shop.advance(3600);
        self.payments.run().await.expect("a database");
        let unconfirmed = self.shop.all("pending", "unconfirmed", json!({})).await;
        list(&unconfirmed)
            .iter()
            .map(|it| it.get("booking").unwrap_or(it)["id"].as_str().expect("an id").into())
            .collect()
    }
}

#[tokio::test]
async fn the_timer_cancels_nothing_of_an_invoice_whose_session_was_paid() {
    let salon = Salon::open().await;
    let ids = salon.hold_a_series().await;
    salon.press_pay(&ids[0]).await;
    salon.stripe.ledger().pay("cs_test0").unwrap();
    // The second date comes to owe a deposit of its own before the payment is known of.
    salon.change(&ids[1], json!({"service": "colour"})).await;

    assert_eq!(salon.unconfirmed_after_the_hold().await, ids[1..]);
    assert_eq!(salon.booking(&ids[0]).await["status"], "confirmed");
}

#[tokio::test]
async fn later_dates_wait_for_staff_if_the_unpaid_first_goes_and_none_takes_its_place() {
    let salon = Salon::open().await;
    let ids = salon.hold_a_series().await;
    salon.change(&ids[0], json!({"new_date": "2027-02-03", "new_time": "10:00"})).await;
    done(salon.shop.cancel(&ids[0]).await);

    assert_eq!(salon.unconfirmed_after_the_hold().await, ids[1..]);
}

#[tokio::test]
async fn a_payment_that_is_refunded_in_full_confirms_no_later_date() {
    let salon = Salon::open().await;
    let ids = salon.hold_a_series().await;
    salon.press_pay(&ids[0]).await;
    salon.change(&ids[0], json!({"new_date": "2027-02-03", "new_time": "10:00"})).await;
    done(salon.shop.cancel(&ids[0]).await);
    salon.stripe.ledger().pay("cs_test0").unwrap();

    assert_eq!(salon.unconfirmed_after_the_hold().await, ids[1..]);
    assert_eq!(salon.stripe.ledger().refunded("pi_test0"), 2000);
}

#[tokio::test]
async fn later_dates_stand_once_staff_waive_the_deposit_of_the_first() {
    let salon = Salon::open().await;
    let ids = salon.hold_a_series().await;
    done(salon.shop.staff("set_status", json!({"booking_id": ids[0], "status": "confirmed"})).await);

    assert_eq!(salon.unconfirmed_after_the_hold().await, [""; 0]);
    assert_eq!(salon.booking(&ids[2]).await["status"], "confirmed");
}
