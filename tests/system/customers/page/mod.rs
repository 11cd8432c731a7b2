//! The page that a text links to.

mod changing;
mod disowning;
mod language;
mod links;
mod names;
mod party;
mod series;
mod stopping_texts;

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;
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

    async fn post(&self, form: &str) -> u16 {
        self.shop.page("POST", &self.path, form).await.status().as_u16()
    }

    /// The statuses of the bookings from today on, in the order of their customers' names.
    async fn statuses(&self) -> Vec<String> {
        let mut all = list(&self.shop.all("bookings", "bookings", json!({"from": TODAY})).await).to_vec();
        all.sort_by_key(|it| (it["customer"].to_string(), it["starts_at"].to_string()));
        each(&all.into(), "status").into_iter().map(String::from).collect()
    }
}

/// The text of `page` from after `from` to before `to`.
#[track_caller]
fn between<'p>(page: &'p str, from: &str, to: &str) -> &'p str {
    let Some((_, rest)) = page.split_once(from) else { panic!("no {from} in {page}") };
    rest.split(to).next().unwrap_or_default()
}

/// What a browser would send for the hidden fields of the first form in `part` of a page.
#[track_caller]
fn form_in(part: &str) -> String {
    let inputs = between(part, "<form", "</form>").split("<input type=\"hidden\"").skip(1);
    let fields: Vec<_> = inputs.map(|it| (between(it, "name=\"", "\""), between(it, "value=\"", "\""))).collect();
    serde_urlencoded::to_string(fields).expect("a form")
}

#[track_caller]
fn assert_says(page: &str, said: &[&str], unsaid: &[&str]) {
    let body = between(page, "<body>", "</body>");
    let missing: Vec<_> = said.iter().filter(|it| !body.contains(**it)).collect();
    let present: Vec<_> = unsaid.iter().filter(|it| body.contains(**it)).collect();
    assert!(missing.is_empty() && present.is_empty(), "lacks {missing:?} and has {present:?}: {body}");
}
