//! The page that a text links to.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;
use slotkeeper_tests::twilio::Twilio;

struct Link {
    shop: Shop,
    twilio: Twilio,
    id: String,
    path: String,
}

impl Link {
    /// To the booking that a key of `role` makes.
    async fn to(config: Value, role: &str, changes: Value) -> Self {
        let shop = Shop::open(config).await;
        let twilio = Twilio::added_to(&shop).await;
        let id = shop.as_role(json!({"role": role})).await.book(changes).await;
        Self { path: twilio.path(&shop).await, shop, twilio, id }
    }

    async fn show(&self, query: &str) -> String {
        self.shop.page("GET", &format!("{}?{query}", self.path), "").await.into_body()
    }

    async fn status(&self) -> u16 {
        self.shop.page("GET", &self.path, "").await.status().as_u16()
    }

    async fn booking(&self) -> Value {
        let all = self.shop.all("bookings", "bookings", json!({"from": TODAY})).await;
        list(&all).iter().find(|it| it["id"] == self.id).cloned().unwrap_or_default()
    }

    /// On a page that is up to date.
    async fn press(&self, fields: &str) -> (u16, String) {
        let form = format!("revision={}&press={fields}", self.booking().await["revision"]);
        let response = self.shop.page("POST", &self.path, &form).await;
        (response.status().as_u16(), response.into_body())
    }
}

#[tokio::test]
async fn looking_changes_nothing_shows_no_callers_words_and_leaks_no_token() {
    let config = with(salon(), json!({"language": "pt", "address": "Rua <b>Harmonia</b> 120"}));
    let link = Link::to(config, "customer", json!({"customer_name": "pix.example", "notes": "pix.example"})).await;
    let tables = |names: &[&str]| -> String {
        names.iter().flat_map(|it| scan(&link.shop.database, it)).map(|it| it.data().to_string()).collect()
    };
    let before = tables(&["diary", "audit"]);
    for query in ["", "show=move", "show=cancel", "show=disown", "press=cancel&revision=1", "show=move&from=9999-12-31"]
    {
        let page = link.show(query).await;
        let wanted = ["lang=\"pt\"", "qua., 13 de jan., 10:00", "Ana Lima", "Rua &lt;b&gt;Harmonia"];
        assert!(wanted.iter().all(|it| page.contains(it)), "{page}");
        assert!(!["pix.example", "<script", &link.id, &CARLA[5..]].iter().any(|it| page.contains(it)), "{page}");
    }
    let (file, secret) = (link.show("show=calendar").await, &link.path[link.path.len() - 22..]);
    assert!(file.contains("DTSTART:20270113T130000Z") && !file.contains(secret), "{file}");
    assert_eq!(tables(&["diary", "audit"]), before);

    link.press("attend").await;
    assert_ne!(tables(&["diary", "audit"]), before);
    let stored = format!("{:?}", ["diary", "audit", "scratch"].map(|table| scan(&link.shop.database, table)));
    assert!(stored.contains(&link.id) && !stored.contains(secret));
    for (path, status) in
        [(link.path.clone(), 200), (link.path.replace(secret, &"A".repeat(22)), 404), ("/b/".into(), 404)]
    {
        let response = link.shop.page("GET", &path, "").await;
        let headers = ["cache-control", "referrer-policy"].map(|name| response.headers()[name].to_str().unwrap());
        assert_eq!((response.status().as_u16(), headers), (status, ["no-store", "no-referrer"]));
    }
}

#[tokio::test]
async fn a_link_ends_a_week_after_the_visit_or_with_the_number() {
    for ending in ["a week", "erase", "edit"] {
        let link = Link::to(salon(), "front_desk", json!({})).await;
        done(link.shop.reschedule(&link.id, THU, "10:00").await);
        link.shop.at("2027-01-21T10:59:00-03:00");
        assert_eq!(link.status().await, 200);
        match ending {
            "a week" => link.shop.advance(60),
            "erase" => _ = done(link.shop.staff("erase", json!({"customer_phone": CARLA})).await),
            _ => _ = done(link.shop.staff("edit", json!({"booking_id": link.id, "customer_phone": phone(1)})).await),
        }
        assert_eq!((link.status().await, link.press("cancel").await.0), (404, 404), "{ending}");
    }
}

#[tokio::test]
async fn it_moves_and_cancels_under_a_callers_rules_and_reaches_no_other_booking() {
    let mut config = salon();
    config["staff"][0]["overrides"] = json!({"cut": {"price": 90}});
    let link = Link::to(config, "front_desk", json!({})).await;
    let other = link.shop.seat(json!({"time": "14:00"})).await;
    let offered = link.show("show=move").await;
    let is_offered = |wall: &str| offered.contains(&format!("value=\"{wall}\""));
    assert_eq!(
        ["2027-01-13T10:30", "2027-01-13T10:00", "2027-01-13T14:00", "2027-01-17T10:00"].map(is_offered),
        [true, false, false, false]
    );
    for to in ["2027-01-13T14:00", "2027-01-17T10:00", "2027-01-13T10:07", "2026-01-13T10:00", "soon"] {
        assert_eq!(link.press(&format!("move&to={to}")).await.0, 409, "{to}");
    }
    assert_eq!(link.press(&format!("move&to=2027-01-12T09:00&booking_id={other}")).await.0, 303);
    let moved = link.booking().await;
    assert_eq!((&moved["starts_at"], &moved["price"]), (&json!("2027-01-12T09:00:00-03:00"), &json!("90.00 BRL")));

    let stale = link.shop.page("POST", &link.path, "press=cancel&revision=1").await;
    assert!(stale.status() == 409 && stale.body().contains("had changed meanwhile"));

    link.shop.advance(2 * 3600);
    assert!(link.show("show=cancel").await.contains("we must agree to this first"));
    assert_eq!(link.press("cancel").await.0, 303);
    assert!(link.booking().await["pending_request"].is_object() && link.show("").await.contains("You asked to cancel"));
    link.press("move&to=2027-01-12T09:00").await;
    assert!(link.booking().await["pending_request"].is_null());
    link.press("move&to=2027-01-14T09:00").await;
    link.twilio.hears(&link.shop).await;
    done(link.shop.staff("approve", json!({"request_id": link.booking().await["pending_request"]["id"]})).await);
    assert_eq!(link.twilio.words(&link.shop).await.len(), 1);
    assert_eq!(link.press("cancel").await.0, 303);
    assert!(link.show("").await.contains("This booking is cancelled"));
    assert_eq!(link.press("attend").await.0, 409);

    let entries = link.shop.all("audit", "entries", json!({})).await;
    let actors = list(&entries).iter().filter(|it| it["tool"] == "use_page").map(|it| it["actor"].as_str());
    assert_eq!(actors.collect::<std::collections::BTreeSet<_>>(), [Some("page")].into());
    assert_eq!(each(&link.shop.all("bookings", "bookings", json!({})).await, "status"), ["confirmed", "cancelled"]);
    done(link.shop.verify(json!({})).await);
}

#[tokio::test]
async fn saying_that_she_will_be_there_verifies_the_booking() {
    let link = Link::to(salon(), "customer", json!({})).await;
    let carla = link.shop.as_role(json!({"role": "customer"})).await.called_from(CARLA);
    assert!(link.show("").await.contains("show=disown"));
    assert_eq!((link.press("attend").await.0, link.twilio.words(&link.shop).await.len()), (303, 0));
    assert_eq!(link.booking().await["attending"], true);
    assert!(!link.show("").await.contains("show=disown"));
    assert_eq!(outcome(&carla.ask(json!({"staff": "bia"})).await), "customer_busy");

    // She has not said so of a time that staff then choose.
    done(link.shop.staff("move", json!({"booking_id": link.id, "new_date": THU, "new_time": "10:00"})).await);
    assert_ne!(link.booking().await["attending"], true);
    done(link.shop.verify(json!({})).await);
}

#[tokio::test]
async fn this_was_not_me_is_no_way_round_the_late_window() {
    for (role, date, waited, is_cancelled) in [
        ("customer", WED, 9000, true),
        ("customer", TODAY, 7200, true),
        ("customer", TODAY, 7201, false),
        ("front_desk", TODAY, 0, false),
    ] {
        let link = Link::to(salon(), role, json!({"date": date, "time": "17:00"})).await;
        link.shop.advance(waited);
        assert_eq!(link.press("disown").await.0, 303);
        let booking = link.booking().await;
        assert_eq!(
            (booking["status"] == "cancelled", booking["pending_request"].is_object()),
            (is_cancelled, !is_cancelled),
            "{role} {waited}"
        );
    }
}

#[tokio::test]
async fn a_bookings_page_is_rate_limited() {
    let link = Link::to(salon(), "front_desk", json!({})).await;
    link.shop.seat(json!({"date": THU})).await;
    let other = link.twilio.path(&link.shop).await;
    for _ in 0..60 {
        assert_eq!(link.status().await, 200);
    }
    assert_eq!((link.status().await, link.press("cancel").await.0), (429, 429));
    assert_eq!(link.shop.page("GET", &other, "").await.status(), 200);
    link.shop.advance(60);
    assert_eq!(link.status().await, 200);
}

#[tokio::test]
async fn a_page_says_when_it_is_for_one_of_a_party() {
    for (also_for, is_said) in [(json!(["Nina"]), true), (Value::Null, false)] {
        let link = Link::to(salon(), "front_desk", json!({"staff": null, "also_for": also_for})).await;
        assert_eq!(link.show("show=cancel").await.contains("who come with you"), is_said);
    }
}
