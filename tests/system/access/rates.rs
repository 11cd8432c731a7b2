//! How a key's rate is shared between its verified and unverified callers.

use serde_json::json;
use slotkeeper_tests::shop::*;

/// How many of `tries` calls get through. Each comes from the number that `caller` gives, if any.
async fn answered(key: &Shop, tries: usize, caller: impl Fn(usize) -> Option<String>) -> usize {
    let mut answered = 0;
    for n in 0..tries {
        let key = caller(n).map_or_else(|| key.clone(), |number| key.called_from(&number));
        answered += usize::from(outcome(&key.call("list_services", json!({})).await) == "ok");
    }
    answered
}

async fn key_with(role: &str, calls_per_minute: u32) -> Shop {
    Shop::open(salon()).await.as_role(json!({"role": role, "calls_per_minute": calls_per_minute})).await
}

#[tokio::test]
async fn unverified_callers_have_half_the_rate_but_at_least_thirty_calls_or_all_of_it() {
    for (rate, theirs) in [(80, 40), (40, 30), (20, 20)] {
        let key = key_with("customer", rate).await;
        assert_eq!(answered(&key, 90, |_| None).await, theirs);
        assert_eq!(answered(&key, 90, |n| Some(phone(n))).await, rate as usize - theirs);
    }
}

#[tokio::test]
async fn numbers_that_are_no_ones_count_among_the_unverified() {
    let key = key_with("customer", 80).await;
    let hidden_or_an_extension =
        |n: usize| Some(if n.is_multiple_of(2) { "+266696687".into() } else { format!("{n}") });
    assert_eq!(answered(&key, 90, hidden_or_an_extension).await, 40);
    assert_eq!(answered(&key, 1, |_| Some(CARLA.into())).await, 1);
}

#[tokio::test]
async fn verified_callers_do_not_use_up_the_unverified_share() {
    let key = key_with("customer", 80).await;
    assert_eq!(answered(&key, 45, |n| Some(phone(n))).await, 45);
    assert_eq!(answered(&key, 90, |_| None).await, 35);
}

#[tokio::test]
async fn other_keys_and_the_public_address_have_their_whole_rate() {
    assert_eq!(answered(&key_with("front_desk", 80).await, 90, |_| None).await, 80);
    let public = Shop::open(with(salon(), json!({"public": true, "rules": {"public_calls_per_minute": 80}}))).await;
    assert_eq!(answered(&public.without_a_key(), 90, |_| None).await, 80);
}
