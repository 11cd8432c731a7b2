//! Errands in which owners and their assistants race to use one-time secrets, and race against being signed out.

use std::time::Duration;

use futures::future::join;
use rand::RngExt;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::callers::Driver;
use crate::browser::{Browser, refreshing};

impl Driver<'_> {
    /// Runs one errand in which people sign in to the desk and are removed again. Returns any violations.
    pub async fn come_and_go(&mut self) -> Vec<&'static str> {
        match self.rng.random_range(0..4) {
            0 => Vec::from_iter(self.two_owners_fall_out().await),
            1 => Vec::from_iter(self.lose_a_phone().await),
            _ => self.connect_and_leave().await,
        }
    }

    /// A new owner on her phone, unless a fault kept her out.
    async fn owner(&self) -> Option<Browser> {
        let town = self.town;
        let invited = town.staff("invite", json!({"name": "Mira", "role": "owner"})).await;
        let mut phone =
            Browser { person_id: invited["person_id"].clone(), source: town.unique(), ..Browser::new(&town.desk) };
        phone.join(&invited["url"], 1).await;
        (!phone.cookie.is_empty()).then_some(phone)
    }

    async fn remove(&self, account_ids: [&Value; 2]) {
        for id in account_ids.into_iter().filter(|id| id.is_string()) {
            self.town.staff("remove_person", json!({"person_id": id})).await;
        }
    }

    /// Two owners remove each other, or sign out each other's phone, at the same time. One of them must still be able
    /// to sign in.
    async fn two_owners_fall_out(&mut self) -> Option<&'static str> {
        let one = self.owner().await?;
        let other = self.owner().await?;
        let oust = async |by: &Browser, whom: &Browser, removes: bool| {
            if removes {
                by.staff("remove_person", json!({"person_id": whom.person_id})).await
            } else {
                by.staff("sign_out", json!({"sign_in_id": whom.device()})).await
            }
        };
        join(oust(&one, &other, self.rng.random()), oust(&other, &one, self.rng.random())).await;
        let after = [one.staff("me", json!({})).await, other.staff("me", json!({})).await];
        self.remove([&one.person_id, &other.person_id]).await;
        after.iter().all(|it| it["error"] == "signed_out").then_some("two owners shut each other out")
    }

    /// Whoever has the phone invites himself and joins, while staff sign the phone out.
    async fn lose_a_phone(&mut self) -> Option<&'static str> {
        let phone = self.owner().await?;
        let mut thief = Browser { cookie: String::new(), ..phone.clone() };
        let break_in = async {
            let invited = phone.staff("invite", json!({"name": "Rui", "role": "owner"})).await;
            thief.join(&invited["url"], 2).await;
            invited
        };
        let noticed_after = Duration::from_millis(self.rng.random_range(0..300));
        let sign_out = async {
            sleep(noticed_after).await;
            self.town.staff("sign_out", json!({"sign_in_id": phone.device()})).await
        };
        let (invited, ended) = join(break_in, sign_out).await;
        let is_still_in = thief.staff("me", json!({})).await["ok"] == true;
        self.remove([&phone.person_id, &invited["person_id"]]).await;
        let is_finished = ended["ok"] == true && ended["cursor"].is_null();
        (is_finished && is_still_in).then_some("a device outlived the lost phone that added it")
    }

    /// One owner joins, connects an assistant, refreshes its tokens, and is removed. Each step races with a repeat of
    /// itself or with the removal.
    async fn connect_and_leave(&mut self) -> Vec<&'static str> {
        let (town, mut wrong) = (self.town, vec![]);
        let invited = town.staff("invite", json!({"name": "Mira", "role": "owner"})).await;
        let new =
            Browser { person_id: invited["person_id"].clone(), source: town.unique(), ..Browser::new(&town.desk) };
        let mut phone = new.clone();
        let mut other = new;
        join(phone.join(&invited["url"], 1), other.join(&invited["url"], 2)).await;
        match [&phone, &other].map(|it| it.cookie.is_empty()) {
            [true, true] => return wrong,
            [false, false] => wrong.push("an invitation worked twice"),
            [true, false] => phone = other,
            [false, true] => {}
        }

        let exchange = phone.allow().await;
        let mut form = exchange.clone();
        let mut tokens = Value::Null;
        for _ in 0..self.rng.random_range(0..3) {
            tokens = phone.token(&form).await;
            form = refreshing(&exchange, &tokens);
        }
        let raced: [Value; 2] = join(phone.token(&form), phone.token(&form)).await.into();
        match raced.each_ref().map(|it| it["error"].as_str()) {
            [None, None] if form == exchange => wrong.push("a code worked twice"),
            [None, None] if raced[0]["refresh_token"] != raced[1]["refresh_token"] => {
                wrong.push("a refresh token had two successors");
            }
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
