//! People and their assistants, racing for secrets that work once.

use futures::future::join;
use rand::RngExt;
use serde_json::{Value, json};

use super::callers::Caller;
use crate::browser::{Browser, refreshing};

impl Caller<'_> {
    /// One person's time at the business. Gives what went wrong.
    pub async fn come_and_go(&mut self) -> Vec<&'static str> {
        let (town, mut wrong) = (self.town, vec![]);
        let invited = town.staff("invite", json!({"name": "Mira", "role": "owner"})).await;
        let new =
            Browser { person_id: invited["person_id"].clone(), source: town.unique(), ..Browser::new(&town.desk) };
        let (mut phone, mut other) = (new.clone(), new);
        join(phone.join(&invited["url"], 1), other.join(&invited["url"], 2)).await;
        match [&phone, &other].map(|it| it.cookie.is_empty()) {
            [true, true] => return wrong,
            [false, false] => wrong.push("an invitation worked twice"),
            [true, false] => phone = other,
            [false, true] => {}
        }

        let exchange = phone.allow().await;
        let (mut form, mut tokens) = (exchange.clone(), Value::Null);
        for _ in 0..self.rng.random_range(0..3) {
            tokens = phone.token(&form).await;
            form = refreshing(&exchange, &tokens);
        }
        let raced: [Value; 2] = join(phone.token(&form), phone.token(&form)).await.into();
        match raced.each_ref().map(|it| it["error"].as_str()) {
            [None, None] => wrong.push("a code or a refresh token worked twice"),
            [None, Some("invalid_grant")] | [Some("invalid_grant"), None] => {
                for given in raced.iter().chain([&tokens]) {
                    wrong.extend((phone.status(given).await == 200).then_some("a grant outlived a second use"));
                }
            }
            _ => {}
        }

        let remove = town.staff("remove_person", json!({"person_id": invited["person_id"]}));
        let (removed, (link, exchange)) = join(remove, join(phone.staff("add_device", json!({})), phone.allow())).await;
        if removed["ok"] == true {
            let mut tablet = Browser { cookie: String::new(), ..phone.clone() };
            let still_in = [phone.staff("me", json!({})).await, tablet.join(&link["url"], 3).await.json()];
            if still_in.iter().any(|it| it["ok"] == true) || phone.token(&exchange).await["access_token"].is_string() {
                wrong.push("someone got in after they were removed");
            }
        }
        wrong
    }
}
