//! What a link opens, for how long, and at what cost.

use serde_json::json;
use slotkeeper_embedded::Database;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;
use slotkeeper_tests::twilio::Twilio;

use super::{Link, assert_says, form_in};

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
async fn a_link_opens_with_punctuation_after_it() {
    let link = Link::to(salon(), "front_desk", json!({})).await;
    for (after, status) in
        [(".", 200), (",", 200), (").", 200), ("%E2%80%9D", 200), (".Thanks", 200), ("-", 200), ("x", 404)]
    {
        assert_eq!(link.shop.page("GET", &format!("{}{after}", link.path), "").await.status(), status, "{after}");
    }
    let pressed = link.shop.page("POST", &format!("{}.", link.path), "press=attend&revision=1").await;
    assert_eq!(format!("/b/{}", pressed.headers()["location"].to_str().unwrap()), link.path);
}

#[tokio::test]
async fn the_page_has_the_businesss_words_and_a_map() {
    let about = json!({"address": "Rua A & B, 120", "about": "Ring the <top> bell.", "phone": "+55 11 3555-0100"});
    let page = Link::to(with(salon(), about), "front_desk", json!({})).await.show("").await;
    let map = "https://www.google.com/maps/search/?api=1&amp;query=Rua+A+%26+B%2C+120";
    assert_says(&page, &["<h1>Studio Aurora</h1>", "Ring the &lt;top&gt; bell.", map, "tel:+551135550100"], &[]);
}

#[tokio::test]
async fn a_view_takes_three_round_trips_and_a_press_six() {
    let (shop, line) = Line::to(Database::in_memory().unwrap()).await;
    let shop = shop.furnished(salon()).await;
    let twilio = Twilio::added_to(&shop).await;
    shop.seat(json!({"repeat": {"count": 3}})).await;
    let alone = twilio.path(&shop).await;
    shop.book(json!({"date": THU, "staff": null, "also_for": ["Nina"], "customer_phone": phone(1)})).await;
    let party = twilio.path(&shop).await;
    let cancel_all = form_in(shop.page("GET", &format!("{party}?show=cancel_all"), "").await.body());

    // Under the paused clock each request takes one second.
    tokio::time::pause();
    line.state().delay = std::time::Duration::from_secs(1);
    let mut trips = vec![];
    for (method, path, form) in [
        ("GET", &alone, ""),
        ("GET", &format!("{alone}?show=move"), ""),
        ("GET", &party, ""),
        ("POST", &alone, "press=attend&revision=1"),
        ("POST", &alone, "press=move&revision=2&to=2027-01-13T11:00"),
        ("POST", &alone, "press=stop_texts"),
        ("POST", &party, &cancel_all),
    ] {
        let started = tokio::time::Instant::now();
        assert!(shop.page(method, path, form).await.status().as_u16() < 400, "{form}");
        trips.push(started.elapsed().as_secs());
    }
    assert_eq!(trips, [3, 4, 4, 6, 6, 6, 6]);
}
