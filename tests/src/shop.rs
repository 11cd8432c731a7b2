//! A salon with a clock that tests can set.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering};

use chrono::DateTime;
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::{Value, json};
use slotkeeper_actions::Action;
use slotkeeper_actions::{Invocation, StaffFunction};
use slotkeeper_embedded::Database;
use slotkeeper_engine::Requester;
use slotkeeper_engine::{Engine, World};
use slotkeeper_router::Router;
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::access::site::Hosts;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_secrets::InMemory;
use slotkeeper_store::Store;
use slotkeeper_vault::Vault;
use tempfile::TempDir;
use tower::ServiceExt;

use crate::tables::scan;

/// A Monday morning, an hour before opening.
pub const NOW: &str = "2027-01-11T08:00:00-03:00";
pub const TODAY: &str = "2027-01-11";
pub const WED: &str = "2027-01-13";
pub const THU: &str = "2027-01-14";
pub const HERE: &str = "http://127.0.0.1";
pub const CARLA: &str = "+5511955550100";

pub fn phone(n: usize) -> String {
    format!("+55119555{:05}", 51_000 + n)
}

pub fn salon() -> Value {
    let open = ["09:00-18:00"];
    json!({
        "id": "aurora", "name": "Studio Aurora", "time_zone": "America/Sao_Paulo", "country": "BR", "currency": "BRL",
        "hours": {"mon": open, "tue": open, "wed": open, "thu": open, "fri": open, "sat": open},
        "services": [
            {"id": "cut", "name": "Haircut", "minutes": 60, "price": 80},
            {"id": "colour", "name": "Coloração", "minutes": 120, "price": 250, "needs_confirmation": true},
            {"id": "nails", "name": "Manicure", "minutes": 45, "price": "45.50", "cleanup_minutes": 15},
        ],
        "staff": [
            {"id": "ana", "name": "Ana Lima", "services": ["cut", "colour"]},
            {"id": "bia", "name": "Bia Rocha", "services": ["cut", "nails"]},
        ],
    })
}

/// Sends one request straight to a function's routes.
pub async fn fetch(routes: axum::Router, request: http::request::Builder, body: String) -> http::Response<String> {
    let Ok(response) = routes.oneshot(request.body(body).expect("a request")).await;
    let (parts, body) = response.into_parts();
    let body = axum::body::to_bytes(body, usize::MAX).await.expect("a body");
    http::Response::from_parts(parts, String::from_utf8_lossy(&body).into())
}

/// `base`, with the fields of `changes` put over its own.
pub fn with(mut base: Value, changes: Value) -> Value {
    for (name, value) in changes.as_object().into_iter().flatten() {
        base[name] = value.clone();
    }
    base
}

/// The arguments for Carla's haircut with Ana on Wednesday, with `changes` applied.
pub fn wish(changes: Value) -> Value {
    let carla = json!({"customer_name": "Carla Dias", "customer_phone": CARLA});
    with(with(json!({"service": "cut", "date": WED, "time": "10:00", "staff": "ana"}), carla), changes)
}

/// A refusal's code, or a success's status, or "ok".
pub fn outcome(reply: &Value) -> &str {
    reply["error"].as_str().or(reply["status"].as_str()).unwrap_or(if reply["ok"] == true { "ok" } else { "no reply" })
}

#[track_caller]
pub fn done(reply: Value) -> Value {
    assert_eq!(reply["ok"], true, "{reply}");
    reply
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    let Value::Array(items) = value else { panic!("not a list: {value}") };
    items
}

/// The items of a list, or none if it was left out or the reply is a refusal.
pub fn list_or_none(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// One field of each item of a list. Every item must have it.
#[track_caller]
pub fn each<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    let found: Option<_> = list(items).iter().map(|item| item[field].as_str()).collect();
    let Some(found) = found else { panic!("not each has a {field}: {items}") };
    found
}

/// One field of each item of a list, with an empty text for an item that lacks it.
#[track_caller]
pub fn each_or_blank<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    list(items).iter().map(|item| item[field].as_str().unwrap_or_default()).collect()
}

/// All the start times in a reply of `find_slots`.
#[track_caller]
pub fn times(day: &Value) -> Vec<&str> {
    list(&day["slots"]).iter().flat_map(|run| list(&run["times"])).filter_map(Value::as_str).collect()
}

#[derive(Clone)]
pub struct Shop {
    pub database: Database,
    pub engine: Engine,
    pub router: Router,
    /// The key that calls are made with. It is a `front_desk` key, unless [`Self::as_role`] made another.
    pub key: String,
    pub path: &'static str,
    pub secrets: Arc<InMemory>,
    checkpoints: Arc<TempDir>,
    clock: Arc<AtomicI64>,
    requests: Arc<AtomicU64>,
}

impl Shop {
    pub async fn open(config: Value) -> Self {
        let database = Database::in_memory().expect("a database");
        let store = database.store().await.expect("tables");
        Self::over(database, store, 0).furnished(config).await
    }

    /// A shop with no business yet. `store` must lead to `database`.
    pub fn over(database: Database, store: Store, seed: u64) -> Self {
        let clock = Arc::new(AtomicI64::default());
        let seconds = clock.clone();
        let now = move || DateTime::from_timestamp(seconds.load(Ordering::Relaxed), 0).unwrap_or_default();
        let engine = Engine { store, world: World::new(now, StdRng::seed_from_u64(seed)) };
        let router = Router::in_process(engine.clone()).with_site(HERE.into()).with_desk(Some(HERE.into()));
        let checkpoints = TempDir::new().expect("a folder").into();
        let shop = Self {
            secrets: Arc::default(),
            checkpoints,
            database,
            router,
            engine,
            key: String::new(),
            path: "/mcp",
            clock,
            requests: Arc::default(),
        };
        shop.at(NOW);
        shop
    }

    pub async fn furnished(self, config: Value) -> Self {
        done(self.staff("apply", json!({"config": config})).await);
        self.as_role(json!({"role": "front_desk"})).await
    }

    /// The same shop, called with a new key made of `fields`.
    pub async fn as_role(&self, fields: Value) -> Self {
        let made = done(self.staff("create_key", with(json!({"calls_per_minute": 1_000_000}), fields)).await);
        Self { key: made["key"].as_str().unwrap_or_default().into(), ..self.clone() }
    }

    /// The same key, with the platform saying who is calling.
    pub fn called_from(&self, number: &str) -> Self {
        Self { key: format!("{}:{number}", self.key), ..self.clone() }
    }

    pub fn without_a_key(&self) -> Self {
        Self { key: String::new(), path: "/mcp/aurora", ..self.clone() }
    }

    pub fn at(&self, now: &str) {
        self.clock.store(DateTime::parse_from_rfc3339(now).expect("an instant").timestamp(), Ordering::Relaxed);
    }

    pub fn advance(&self, seconds: i64) {
        self.clock.fetch_add(seconds, Ordering::Relaxed);
    }

    pub async fn staff(&self, action: &str, fields: Value) -> Value {
        let request_id = format!("request-{}", self.requests.fetch_add(1, Ordering::Relaxed));
        self.invoke(with(json!({"action": action}), fields), &Invocation { request_id, alias: None }).await
    }

    pub fn vault(&self) -> Vault {
        Vault::Folder(self.checkpoints.path().into())
    }

    pub fn staff_function(&self) -> StaffFunction {
        StaffFunction::new(self.engine.clone(), self.vault(), UrlPolicy::PublicOrLoopback)
            .with_secrets(self.secrets.clone())
            .with_site(HERE.into())
            .with_desk(Some(HERE.into()))
    }

    pub async fn invoke(&self, payload: Value, invocation: &Invocation) -> Value {
        self.staff_function().answer(payload, invocation).await.0
    }

    /// Follows an action's cursor through all its pages, and joins their lists called `name`.
    pub async fn all(&self, action: &str, name: &str, mut fields: Value) -> Value {
        let mut items = vec![];
        loop {
            let page = done(self.staff(action, fields.clone()).await);
            items.extend_from_slice(list(&page[name]));
            fields["cursor"] = page["cursor"].clone();
            if page["cursor"].is_null() {
                return items.into();
            }
        }
    }

    /// The last reply of `verify`.
    pub async fn verify(&self, mut fields: Value) -> Value {
        loop {
            let page = self.staff("verify", fields.clone()).await;
            fields = json!({"cursor": page["cursor"]});
            if page["cursor"].is_null() {
                return page;
            }
        }
    }

    /// Sends `body` with the usual headers, which `headers` add to or replace. Gives the status and the body.
    pub async fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: String) -> (u16, String) {
        let bearer = if self.key.is_empty() { String::new() } else { format!("Bearer {}", self.key) };
        let usual = [
            ("host", "127.0.0.1"),
            ("content-type", "application/json"),
            ("mcp-protocol-version", "2025-11-25"),
            ("authorization", &bearer),
        ];
        let usual = usual.iter().filter(|(name, _)| headers.iter().all(|(other, _)| name != other));
        let request = http::Request::builder().method(method).uri(path);
        let request = usual.chain(headers).fold(request, |request, (name, value)| request.header(*name, *value));
        let response = fetch(self.router.clone().routes(Hosts::Loopback), request, body).await;
        (response.status().as_u16(), response.into_body())
    }

    /// A request to the customer's page.
    pub async fn page(&self, method: &str, path: &str, form: &str) -> http::Response<String> {
        let request = http::Request::builder().method(method).uri(path);
        fetch(slotkeeper_page::routes(self.engine.clone()), request, form.into()).await
    }

    /// What a calendar app gets from a feed's `path`.
    pub async fn feed(&self, path: &Value) -> String {
        let request = http::Request::get(path.as_str().expect("a path"));
        fetch(slotkeeper_calendar::routes(self.engine.clone()), request, String::new()).await.into_body()
    }

    pub async fn rpc_with(&self, headers: &[(&str, &str)], method: &str, params: Value) -> (u16, Value) {
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let (status, body) = self.send("POST", self.path, headers, body.to_string()).await;
        (status, serde_json::from_str(&body).unwrap_or_default())
    }

    pub async fn rpc(&self, method: &str, params: Value) -> Value {
        self.rpc_with(&[], method, params).await.1
    }

    /// A tool's reply, or the JSON-RPC answer if there was none.
    pub async fn call(&self, tool: &str, arguments: Value) -> Value {
        let answer = self.rpc("tools/call", json!({"name": tool, "arguments": arguments})).await;
        let text = answer["result"]["content"][0]["text"].as_str();
        text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or(answer)
    }

    pub async fn slots(&self, changes: Value) -> Value {
        self.call("find_slots", with(json!({"service": "cut", "date": WED, "staff": "ana"}), changes)).await
    }

    /// Asks for a preview of [`wish`].
    pub async fn ask(&self, changes: Value) -> Value {
        self.call("create_booking", wish(changes)).await
    }

    pub async fn confirm(&self, changes: Value) -> Value {
        self.ask(with(changes, json!({"customer_confirmed": true}))).await
    }

    /// Previews and confirms, and gives the booking's id.
    pub async fn book(&self, changes: Value) -> String {
        done(self.ask(changes.clone()).await);
        booking_id(self.confirm(changes).await)
    }

    /// Books as staff, and gives the booking's id.
    pub async fn seat(&self, changes: Value) -> String {
        booking_id(self.staff("book", wish(changes)).await)
    }

    /// The first page of the customers whom `query` finds.
    pub async fn customers(&self, query: &str) -> Value {
        done(self.staff("customers", json!({"query": query})).await)["customers"].take()
    }

    /// The id of the only customer whom `query` finds.
    pub async fn customer_id(&self, query: &str) -> String {
        let found = self.customers(query).await;
        let [id] = each(&found, "customer_id")[..] else { panic!("{query} finds {found}") };
        id.into()
    }

    /// Changes the only customer whom `query` finds.
    pub async fn set_customer(&self, query: &str, fields: Value) -> Value {
        self.staff("set_customer", with(json!({"customer_id": self.customer_id(query).await}), fields)).await
    }

    /// An agent, to whom the platform says that `number` is calling.
    pub async fn caller(&self, number: &str) -> Self {
        self.as_role(json!({"role": "customer"})).await.called_from(number)
    }

    /// Takes one round of a job, as when its caller then dies.
    pub async fn one_round(&self, action: &str, arguments: Value) -> Value {
        let business = self.engine.store.businesses(1).await.expect("a database").remove(0);
        let config = self.engine.store.of(&business).config().await.expect("a database").expect("a file");
        let staff = Requester { business, config, actor: "staff".into(), caller: Caller::staff() };
        let mut call = staff.call(&self.engine.world, action, arguments);
        call.host.secrets = Some(self.secrets.clone());
        self.engine.run(Action::named(action).expect("an action").handler(), &call).await.0
    }

    /// Whether any table holds `text`, in any letter case.
    pub fn holds(&self, text: &str) -> bool {
        let items = ["diary", "audit", "scratch"].map(|table| scan(&self.database, table));
        format!("{items:?}").to_lowercase().contains(&text.to_lowercase())
    }

    /// Imports every row, a transaction at a time.
    pub async fn import(&self, rows: Vec<Value>) {
        let mut rest = &rows[..];
        while !rest.is_empty() {
            let reply = done(self.staff("import", json!({"rows": rest[..rest.len().min(32)]})).await);
            assert!(each(&reply["results"], "outcome").iter().all(|outcome| *outcome == "added"), "{reply}");
            rest = &rest[list(&reply["results"]).len()..];
        }
    }

    pub async fn reschedule(&self, id: &str, date: &str, time: &str) -> Value {
        let arguments = json!({"booking_id": id, "customer_phone": CARLA, "new_date": date, "new_time": time});
        self.call("reschedule_booking", arguments).await
    }

    pub async fn cancel(&self, id: &str) -> Value {
        self.call("cancel_booking", json!({"booking_id": id, "customer_phone": CARLA})).await
    }
}

fn booking_id(reply: Value) -> String {
    reply["booking"]["id"].as_str().unwrap_or_else(|| panic!("not booked: {reply}")).into()
}

/// The names, descriptions and input schemas in a list of tools.
pub fn bytes_for_the_model(tools: &Value) -> usize {
    let read = |tool: &Value| json!({"name": tool["name"], "description": tool["description"], "inputSchema": tool["inputSchema"]});
    list(tools).iter().map(read).collect::<Value>().to_string().len()
}
