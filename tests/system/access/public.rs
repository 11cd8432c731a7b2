//! The address that needs no key. Signing in is tested against a real provider, in `tests/clients/`.

use serde_json::json;
use slotkeeper_tests::shop::*;

#[tokio::test]
async fn a_private_business_answers_like_one_that_does_not_exist() {
    let shop = Shop::open(salon()).await.without_a_key();
    for (path, status) in [("/mcp/", 401), ("/.well-known/oauth-protected-resource/mcp/", 404)] {
        let ask = async |business: &str| shop.send("POST", &format!("{path}{business}"), &[], "{}".into()).await;
        assert_eq!((ask("aurora").await, ask("nobody").await.0), (ask("nobody").await, status));
    }
}

#[tokio::test]
async fn the_public_is_a_customer_whose_number_is_never_verified() {
    let shop = Shop::open(with(salon(), json!({"public": true}))).await;
    let mut public = shop.without_a_key();
    let id = public.book(json!({})).await;
    let find = json!({"name": "find_bookings", "arguments": {"customer_phone": CARLA}});
    assert!(
        public
            .rpc_with(&[("x-caller-phone", CARLA)], "tools/call", find)
            .await
            .1
            .to_string()
            .contains("caller_unverified")
    );
    assert_eq!(public.call("get_appointments_today", json!({})).await["error"]["code"], -32602);
    assert_eq!(outcome(&public.cancel(&id).await), "cancelled");

    assert_eq!(public.send("POST", "/mcp/aurora/signin", &[], "{}".into()).await.0, 401);
    for (key, status) in [(shop.key.clone(), 200), (format!("{}0", shop.key), 401), ("a.b.c".into(), 401)] {
        public.key = key;
        assert_eq!(public.rpc_with(&[], "tools/list", json!({})).await.0, status);
    }
}

#[tokio::test]
async fn its_rate_and_its_daily_cap_hold_in_a_race_and_affect_no_key() {
    let rules = json!({"public_calls_per_minute": 14, "public_bookings_per_day": 2});
    let shop = Shop::open(with(salon(), json!({"public": true, "rules": rules}))).await;
    let public = shop.without_a_key();
    let guest = |n: usize| json!({"customer_phone": phone(n), "time": format!("{}:00", 9 + n)});
    for n in 0..6 {
        done(public.ask(guest(n)).await);
    }
    let replies = futures::future::join_all((0..6).map(|n| public.confirm(guest(n)))).await;
    assert_eq!(replies.iter().filter(|reply| outcome(reply) == "limit_reached").count(), 4);
    assert_eq!(outcome(&public.ask(json!({"date": "2020-01-01"})).await), "in_past");
    assert_eq!(
        [outcome(&public.ask(guest(6)).await), outcome(&public.ask(guest(6)).await)],
        ["limit_reached", "rate_limited"]
    );
    shop.as_role(json!({"role": "customer"})).await.book(guest(6)).await;
    shop.at("2027-01-12T00:00:00-03:00");
    public.book(guest(7)).await;
}

#[tokio::test]
async fn a_mistake_in_who_may_sign_in_is_refused() {
    let shop = Shop::open(salon()).await;
    let mistakes = [
        ("http://login.example.com", json!({"subject": "a", "role": "owner"})),
        ("https://login.example.com", json!({"role": "owner"})),
        ("https://login.example.com", json!({"subject": "a", "role": "professional"})),
        ("https://login.example.com", json!({"subject": "a", "role": "professional", "staff": "zoe"})),
    ];
    for (issuer, user) in mistakes {
        let config = with(salon(), json!({"oauth": {"issuer": issuer, "users": [user]}}));
        assert_eq!(outcome(&shop.staff("apply", json!({"config": config})).await), "bad_config", "{user}");
    }
}
