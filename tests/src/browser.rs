//! A browser at the hosted desk, and an assistant that signs in through it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use slotkeeper_desk::Desk;
use slotkeeper_rules::access::grant::challenge_of;
use slotkeeper_rules::access::pass::Pass;
use slotkeeper_rules::access::site::Hosts;
use slotkeeper_rules::access::url_policy::UrlPolicy;

use crate::shop::{HERE, Shop, done, fetch, with};

pub const ISSUER: &str = "/desk/oauth/aurora";
pub const CALLBACK: &str = "https://claude.ai/api/mcp/auth_callback";
pub const VERIFIER: &str = "a-verifier-that-is-at-least-forty-three-characters-long";

#[derive(Debug)]
pub struct Fetched {
    pub status: u16,
    pub headers: http::HeaderMap,
    pub body: String,
}

impl Fetched {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|it| it.to_str().ok()).unwrap_or_default()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| json!({"status": self.status.to_string()}))
    }

    /// The query parameters of the address that the response redirects to.
    pub fn sent_back(&self) -> Value {
        let query = self.header("location").split_once('?').map_or("", |(_, query)| query);
        json!(serde_urlencoded::from_str::<BTreeMap<String, String>>(query).expect("a query"))
    }
}

/// Encodes `fields` as a form, leaving out any that is null.
pub fn form(fields: &Value) -> String {
    let given = fields.as_object().into_iter().flatten().filter_map(|(name, value)| Some((name, value.as_str()?)));
    serde_urlencoded::to_string(given.collect::<Vec<_>>()).expect("a form")
}

#[derive(Clone)]
pub struct Browser {
    pub shop: Shop,
    pub cookie: String,
    pub person_id: Value,
    pub source: String,
    pub hosts: Hosts,
    /// The origin of the business's own domain, if the desk has been given one.
    pub own_site: Option<String>,
}

impl Browser {
    pub fn new(shop: &Shop) -> Self {
        Self {
            shop: shop.clone(),
            cookie: String::new(),
            person_id: Value::Null,
            source: String::new(),
            hosts: Hosts::Loopback,
            own_site: None,
        }
    }

    /// Invites Mira, with `changes` applied to the invitation, and signs her in.
    pub async fn of(shop: &Shop, changes: Value) -> Self {
        let invited = done(shop.staff("invite", with(json!({"name": "Mira"}), changes)).await);
        let mut browser = Self { person_id: invited["person_id"].clone(), ..Self::new(shop) };
        done(browser.join(&invited["url"], 0).await.json());
        browser
    }

    /// Sends a request with the usual headers, which `headers` add to or replace.
    pub async fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Fetched {
        let usual =
            [("host", "127.0.0.1"), ("origin", HERE), ("cookie", &self.cookie), ("user-agent", "Mozilla/5.0 (iPhone)")];
        let usual = usual.iter().filter(|(name, _)| headers.iter().all(|(other, _)| name != other));
        let given = usual.chain(headers).filter(|(_, value)| !value.is_empty());
        let request =
            given.fold(http::Request::builder().method(method).uri(path), |it, (name, value)| it.header(*name, *value));
        let mut desk = Desk::new(self.shop.staff_function(), self.hosts.clone(), UrlPolicy::Public, |request| {
            request.extensions.get().map(String::as_str)
        });
        if let Some(site) = &self.own_site {
            desk = desk.linking_to(site.clone());
        }
        let request = request.extension(self.source.clone());
        let (parts, body) = fetch(slotkeeper_desk::routes(desk), request, body.into()).await.into_parts();
        Fetched { status: parts.status.as_u16(), headers: parts.headers, body }
    }

    /// Presses "Sign in", and keeps any cookie. Sending the same `press` number again repeats the same request.
    pub async fn join(&mut self, link: &Value, press: u64) -> Fetched {
        let page = self
            .send("POST", "/desk/join", &[], &json!({"link": link, "press": format!("{press:032}")}).to_string())
            .await;
        if let Some((cookie, _)) = page.header("set-cookie").split_once(';') {
            self.cookie = cookie.into();
        }
        page
    }

    /// The id of the sign-in that this browser's cookie names.
    pub fn device(&self) -> String {
        let pass = self.cookie.split_once('=').and_then(|(_, pass)| Pass::parse(pass));
        pass.expect("a device's cookie").sign_in.to_string()
    }

    pub async fn staff(&self, action: &str, fields: Value) -> Value {
        self.send("POST", "/desk/staff", &[], &with(json!({"action": action}), fields).to_string()).await.json()
    }

    pub async fn register(&self, metadata: Value) -> Value {
        let metadata = with(json!({"client_name": "Claude", "redirect_uris": [CALLBACK]}), metadata);
        self.send("POST", &format!("{ISSUER}/register"), &[], &metadata.to_string()).await.json()
    }

    /// Opens the consent page for a valid request with `changes` applied. With `pressed`, submits that form instead.
    pub async fn authorize(&self, changes: Value, pressed: Option<Value>) -> Fetched {
        let usual = json!({"response_type": "code", "redirect_uri": CALLBACK, "state": "a&b=c", "code_challenge": challenge_of(VERIFIER), "code_challenge_method": "S256"});
        let path = format!("{ISSUER}/authorize?{}", form(&with(usual, changes)));
        self.send(if pressed.is_some() { "POST" } else { "GET" }, &path, &[], &form(&pressed.unwrap_or_default())).await
    }

    /// Registers a client and allows it, and gives the form that exchanges its code.
    pub async fn allow(&self) -> Value {
        let client = json!({"client_id": self.register(json!({})).await["client_id"]});
        let back = self.authorize(client.clone(), Some(json!({"allow": self.person_id}))).await.sent_back();
        with(
            client,
            json!({"grant_type": "authorization_code", "code": back["code"], "code_verifier": VERIFIER, "redirect_uri": CALLBACK}),
        )
    }

    pub async fn token(&self, fields: &Value) -> Value {
        self.send("POST", &format!("{ISSUER}/token"), &[("origin", ""), ("cookie", "")], &form(fields)).await.json()
    }

    /// The shop as an assistant with these `tokens` calls it.
    pub fn assistant(&self, tokens: &Value) -> Shop {
        let mut shop = self.shop.clone();
        shop.key = tokens["access_token"].as_str().unwrap_or("none").into();
        shop.path = "/mcp/aurora/signin";
        shop
    }

    /// The HTTP status of a call with these `tokens`.
    pub async fn status(&self, tokens: &Value) -> u16 {
        self.assistant(tokens).rpc_with(&[], "tools/list", json!({})).await.0
    }
}

/// The form that refreshes `tokens`, for the same client as the form `exchange`.
pub fn refreshing(exchange: &Value, tokens: &Value) -> Value {
    json!({"grant_type": "refresh_token", "client_id": exchange["client_id"], "refresh_token": tokens["refresh_token"]})
}
