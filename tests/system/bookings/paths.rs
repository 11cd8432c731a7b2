//! The same scenarios through every path that makes, moves or cancels a booking. All must leave the same diary.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Path {
    Caller,
    FrontDesk,
    Owner,
    /// A customer whose every change is late, and is then approved.
    Approval,
    Staff,
    /// Books by importing a row, and cancels with `set_status`.
    Import,
    /// Books a series of one, and cancels with the owner's `update_appointment_status`.
    Series,
}

const PATHS: [Path; 7] =
    [Path::Caller, Path::FrontDesk, Path::Owner, Path::Approval, Path::Staff, Path::Import, Path::Series];

enum Step {
    Book(Value),
    /// Of the booking that starts at that time on Wednesday. Only staff are told the price: others agree to it.
    Move(&'static str, Value),
    Cancel(&'static str),
}

fn scenarios() -> Vec<(&'static str, Vec<(Step, &'static str)>)> {
    use Step::*;
    let at = |time: &str| json!({"time": time});
    let rui = |changes| with(json!({"customer_name": "Rui Melo", "customer_phone": phone(1)}), changes);
    let to = |time: &str| json!({"new_time": time});
    let yoga = |n| json!({"service": "yoga", "staff": null, "time": "16:00", "customer_phone": phone(n)});
    vec![
        (
            "an overlap",
            vec![(Book(at("10:00")), "ok"), (Book(rui(at("10:30"))), "slot_taken"), (Book(rui(at("11:00"))), "ok")],
        ),
        (
            "two chairs",
            vec![
                (Book(at("10:00")), "ok"),
                (Book(json!({"staff": "bia", "time": "10:30"})), "customer_busy"),
                (Book(json!({"staff": "bia", "time": "13:00"})), "ok"),
                (Move("13:00", to("10:30")), "customer_busy"),
            ],
        ),
        (
            "a move frees its old time",
            vec![
                (Book(at("10:00")), "ok"),
                (Move("10:00", to("10:00")), "ok"),
                (Move("10:00", to("10:30")), "ok"),
                (Move("10:30", to("14:00")), "ok"),
                (Book(rui(at("10:00"))), "ok"),
                (Move("14:00", to("10:45")), "slot_taken"),
            ],
        ),
        (
            "a cancellation frees its time",
            vec![(Book(at("10:00")), "ok"), (Cancel("10:00"), "ok"), (Book(rui(at("10:15"))), "ok")],
        ),
        (
            "another person",
            vec![
                (Book(at("10:00")), "ok"),
                (Move("10:00", json!({"new_time": "11:00", "staff": "cid"})), "staff_cannot"),
                (Move("10:00", json!({"new_time": "11:00", "staff": "bia", "price": 120})), "ok"),
                (Book(rui(json!({"staff": "bia", "time": "12:15"}))), "slot_taken"),
            ],
        ),
        (
            "anyone",
            vec![
                (Book(json!({"staff": null})), "ok"),
                (Book(rui(json!({"service": "wax", "staff": null}))), "staff_off"),
            ],
        ),
        (
            "a visit",
            vec![
                (Book(json!({"extra_services": ["nails"]})), "ok"),
                (Move("10:00", to("13:00")), "ok"),
                (Book(rui(json!({"staff": "bia", "time": "14:45"}))), "slot_taken"),
            ],
        ),
        (
            "a class",
            vec![(Book(yoga(1)), "ok"), (Book(yoga(2)), "slot_taken"), (Cancel("16:00"), "ok"), (Book(yoga(2)), "ok")],
        ),
    ]
}

fn business(path: Path) -> Value {
    let mut config =
        with(salon(), json!({"rules": {"free_change_hours": if path == Path::Approval { 720 } else { 24 }}}));
    let sessions = json!([{"day": "wed", "time": "16:00", "staff": "ana"}]);
    config["services"] = json!([
        config["services"][0], config["services"][2],
        {"id": "wax", "name": "Wax", "minutes": 30, "price": 20},
        {"id": "yoga", "name": "Yoga", "minutes": 60, "price": 20, "seats": 1, "sessions": sessions},
    ]);
    config["staff"] = json!([
        {"id": "ana", "name": "Ana", "services": ["cut", "yoga"]},
        {"id": "bia", "name": "Bia", "services": ["cut", "nails"], "overrides": {"cut": {"minutes": 90, "price": 120}}},
        {"id": "cid", "name": "Cid", "services": ["wax"], "time_off": [WED]},
    ]);
    config
}

impl Path {
    /// The key that agents' tools are called with, unless the path is staff's.
    async fn agent(self, shop: &Shop, phone: &Value) -> Option<Shop> {
        match self {
            Self::Caller | Self::Approval => {
                Some(shop.as_role(json!({"role": "customer"})).await.called_from(phone.as_str()?))
            }
            Self::FrontDesk => Some(shop.clone()),
            Self::Owner => Some(shop.as_role(json!({"role": "owner"})).await),
            Self::Staff | Self::Import | Self::Series => None,
        }
    }

    async fn book(self, shop: &Shop, mut asked: Value) -> Value {
        match (self, self.agent(shop, &asked["customer_phone"]).await) {
            (_, Some(agent)) => agreeing(&agent, "create_booking", asked).await,
            (Self::Import, _) => {
                if let Some(extra) = asked.as_object_mut().and_then(|fields| fields.remove("extra_services")) {
                    asked["service"] = format!("{} + {}", asked["service"], extra[0]).replace('"', "").into();
                }
                shop.staff("import", json!({"rows": [asked]})).await["results"][0].take()
            }
            _ => {
                shop.staff("book", with(asked, json!({"repeat": (self == Self::Series).then(|| json!({"count": 1}))})))
                    .await
            }
        }
    }

    async fn take(self, shop: &Shop, step: &Step) -> Value {
        let (start, to) = match step {
            Step::Book(changes) => return self.book(shop, wish(changes.clone())).await,
            Step::Move(start, to) => (start, Some(with(json!({"new_date": WED}), to.clone()))),
            Step::Cancel(start) => (start, None),
        };
        let bookings = shop.all("bookings", "bookings", json!({})).await;
        let booking = list(&bookings).iter().find(|it| it["start"] == *start).expect("a booking then");
        let (which, whose) = (json!({"booking_id": booking["id"]}), json!({"customer_phone": booking["phone"]}));
        let reply = match (self, self.agent(shop, &booking["phone"]).await, to) {
            (_, Some(agent), to) => {
                let tool = if to.is_some() { "reschedule_booking" } else { "cancel_booking" };
                let mut arguments = with(with(which, to.unwrap_or_default()), whose);
                arguments.as_object_mut().map(|fields| fields.remove("price"));
                agreeing(&agent, tool, arguments).await
            }
            (_, None, Some(to)) => shop.staff("move", with(which, to)).await,
            (Self::Import, ..) => shop.staff("set_status", with(which, json!({"status": "cancelled"}))).await,
            (Self::Series, ..) => {
                let cancel = json!({"appointmentId": booking["id"], "professionalId": "ana", "status": "cancelled"});
                shop.as_role(json!({"role": "owner"})).await.call("update_appointment_status", cancel).await
            }
            _ => shop.staff("cancel", which).await,
        };
        if reply["request"].is_null() {
            reply
        } else {
            shop.staff("approve", json!({"request_id": reply["request"]})).await
        }
    }
}

async fn agreeing(agent: &Shop, tool: &str, arguments: Value) -> Value {
    match agent.call(tool, arguments.clone()).await {
        reply if outcome(&reply) == "preview" => {
            agent.call(tool, with(arguments, json!({"customer_confirmed": true}))).await
        }
        reply => reply,
    }
}

/// The bookings, who is busy and what counts toward each phone, less the ids and what tells how a booking came.
fn diary(shop: &Shop) -> Vec<String> {
    let mut diary = vec![];
    for item in scan(&shop.database, "diary") {
        let data = item.data();
        let fields = |it: &Value, names: &[&str]| names.iter().map(|name| it.pointer(name).cloned()).collect::<Value>();
        match item.shelf() {
            "bookings" => diary
                .push(fields(&data, &["/plan", "/status", "/pool", "/request", "/customer/name", "/customer/phone"])),
            "days" => diary.extend(
                list(&data["holds"])
                    .iter()
                    .map(|it| json!([item.text("sk"), fields(it, &["/start", "/end", "/session"])])),
            ),
            "visits" => diary.extend(
                list(&data).iter().map(|it| json!([item.text("sk"), fields(it, &["/person", "/during", "/pool"])])),
            ),
            _ => {}
        }
    }
    let mut diary: Vec<String> = diary.iter().map(Value::to_string).collect();
    diary.sort();
    diary
}

#[tokio::test]
async fn every_path_gives_the_same_answers_and_the_same_diary() {
    for (name, steps) in scenarios() {
        let mut first = None;
        for path in PATHS {
            let shop = Shop::open(business(path)).await;
            for (n, (step, wanted)) in steps.iter().enumerate() {
                let reply = path.take(&shop, step).await;
                assert_eq!(reply["error"].as_str().unwrap_or("ok"), *wanted, "{name}, {path:?}, step {n}: {reply}");
            }
            assert!(!diary(&shop).is_empty());
            assert_eq!(*first.get_or_insert_with(|| diary(&shop)), diary(&shop), "{name}, {path:?}");
            done(shop.verify(json!({})).await);
        }
    }
}
