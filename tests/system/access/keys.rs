//! Keys, roles, callers and rates.

use serde_json::json;
use slotkeeper_actions::Action;
use slotkeeper_engine::Call;
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::access::role::Role;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;

async fn status(shop: &Shop) -> u16 {
    shop.rpc_with(&[], "tools/list", json!({})).await.0
}

#[tokio::test]
async fn only_a_live_key_gets_in_and_a_bad_one_writes_nothing() {
    let shop = Shop::open(salon()).await;
    let before = (scan(&shop.database, "scratch"), scan(&shop.database, "audit"));
    for key in [String::new(), "wrong".into(), format!("{}0", shop.key), shop.key.replace("aurora", "other")] {
        let mut stranger = shop.clone();
        stranger.key = key;
        assert_eq!(stranger.rpc_with(&[], "tools/call", json!({"name": "list_services"})).await.0, 401);
    }
    assert_eq!(before, (scan(&shop.database, "scratch"), scan(&shop.database, "audit")));
    done(shop.call("list_services", json!({})).await);
    assert!(before.0 != scan(&shop.database, "scratch") && before.1 != scan(&shop.database, "audit"));

    assert_eq!(status(&shop).await, 200);
    done(shop.staff("revoke_key", json!({"key_id": shop.staff("keys", json!({})).await["keys"][0]["key_id"]})).await);
    assert_eq!(status(&shop).await, 401);
}

#[tokio::test]
async fn no_table_holds_a_key() {
    let shop = Shop::open(salon()).await;
    done(shop.call("list_services", json!({})).await);
    let stored = format!("{:?}", ["diary", "audit", "scratch"].map(|table| scan(&shop.database, table)));
    assert!(stored.contains("front_desk") && !stored.contains(shop.key.rsplit('_').next().unwrap()));
}

#[tokio::test]
async fn the_key_of_someone_who_left_does_not_pass_to_their_namesake() {
    let shop = Shop::open(salon()).await;
    let bia = shop.as_role(json!({"role": "professional", "staff": "bia"})).await;
    done(shop.staff("apply", json!({"config": with(salon(), json!({"name": "Aurora"}))})).await);
    assert_eq!(status(&bia).await, 200);
    for config in [with(salon(), json!({"staff": [salon()["staff"][0]]})), salon()] {
        done(shop.staff("apply", json!({"config": config})).await);
        assert_eq!(status(&bia).await, 401);
    }
}

#[tokio::test]
async fn a_key_needs_a_role_and_lists_only_the_tools_of_that_role() {
    let shop = Shop::open(salon()).await;
    assert_eq!(outcome(&shop.staff("create_key", json!({"name": "Kiosk"})).await), "bad_input");
    let booking = "list_services find_slots create_booking find_bookings reschedule_booking cancel_booking";
    let managing = "get_appointments_today get_customer_by_phone get_revenue_summary update_appointment_status \
                    get_report find_customers block_time get_waiting add_customer_note";
    for (role, wanted) in [
        (json!({"role": "customer"}), booking.to_owned()),
        (json!({"role": "front_desk"}), booking.to_owned()),
        (json!({"role": "professional", "staff": "bia"}), managing.to_owned()),
        (json!({"role": "owner"}), format!("{booking} {managing}")),
    ] {
        let listed = shop.as_role(role.clone()).await.rpc("tools/list", json!({})).await;
        assert_eq!(each(&listed["result"]["tools"], "name").join(" "), wanted, "{role}");
    }
}

#[tokio::test]
async fn a_tool_outside_the_role_is_like_one_that_does_not_exist() {
    let shop = Shop::open(salon()).await;
    let unknown = shop.call("nothing", json!({})).await;
    assert_eq!(unknown["error"]["code"], -32602);
    assert_eq!(shop.call("get_revenue_summary", json!({"period": "week"})).await, unknown);
    let owner = shop.as_role(json!({"role": "owner"})).await;
    // One name is both a tool's and an action's.
    for action in slotkeeper_actions::Action::ALL.iter().filter(|action| action.name() != "find_slots") {
        assert_eq!(owner.call(action.name(), json!({})).await, unknown);
    }
}

#[tokio::test]
async fn a_key_reaches_only_the_diary_of_its_own_business() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({})).await;
    done(shop.staff("apply", json!({"config": with(salon(), json!({"id": "boreal"})), "create": true})).await);
    let boreal = shop.as_role(json!({"role": "front_desk", "business": "boreal"})).await;
    assert_eq!(outcome(&boreal.cancel(&id).await), "not_found");
    let namesake = boreal.book(json!({})).await;
    for (key, own) in [(&shop, id), (&boreal, namesake)] {
        assert_eq!(each(&key.call("find_bookings", json!({"customer_phone": CARLA})).await["bookings"], "id"), [own]);
    }
}

#[tokio::test]
async fn under_another_number_a_booking_is_like_one_that_does_not_exist() {
    let shop = Shop::open(salon()).await;
    let (id, unknown) = (shop.book(json!({})).await, shop.cancel("BK-23456789").await);
    assert_eq!(outcome(&unknown), "not_found");
    let misdialled = json!({"booking_id": id, "customer_phone": phone(1)});
    assert_eq!(shop.call("cancel_booking", misdialled.clone()).await, unknown);
    assert_eq!(shop.call("reschedule_booking", with(misdialled, json!({"new_time": "16:00"}))).await, unknown);
    for (number, starts) in [(phone(1), vec![]), (CARLA.to_owned(), vec!["10:00"])] {
        let found = done(shop.call("find_bookings", json!({"customer_phone": number})).await);
        assert_eq!(each(&found["bookings"], "start"), starts);
    }
}

#[tokio::test]
async fn a_verified_caller_reaches_only_their_own_bookings() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({})).await;
    let customer = shop.as_role(json!({"role": "customer"})).await;
    let stranger = customer.called_from(&phone(1));
    assert_eq!(stranger.cancel(&id).await, stranger.cancel("BK-23456789").await);
    assert_eq!(stranger.reschedule(&id, THU, "10:00").await, stranger.cancel("nonsense").await);
    assert_eq!(stranger.reschedule("nonsense", THU, "10:00").await, stranger.cancel(&id).await);
    assert_eq!(outcome(&stranger.call("cancel_booking", json!({"booking_id": id})).await), "not_found");
    assert_eq!(outcome(&stranger.call("find_bookings", json!({"customer_phone": CARLA})).await), "caller_unverified");
    assert_eq!(outcome(&stranger.ask(json!({"date": THU})).await), "caller_unverified");

    let find = json!({"name": "find_bookings"});
    let (_, found) = customer.rpc_with(&[("x-caller-phone", "(11) 95555-0100")], "tools/call", find).await;
    assert_eq!(each(&found["result"]["structuredContent"]["bookings"], "id"), [id]);
}

#[tokio::test]
async fn a_key_can_require_a_caller_and_a_preview_belongs_to_its_caller() {
    let shop = Shop::open(salon()).await;
    let strict = shop.as_role(json!({"role": "customer", "require_caller": true})).await;
    assert_eq!(outcome(&strict.ask(json!({})).await), "caller_unverified");
    let customer = shop.as_role(json!({"role": "customer"})).await;
    done(customer.called_from(CARLA).ask(json!({})).await);
    assert_eq!(outcome(&customer.confirm(json!({})).await), "preview");
}

#[tokio::test]
async fn past_its_rate_a_key_is_refused_and_logged_once_a_minute() {
    let shop = Shop::open(salon()).await;
    let slow = shop.as_role(json!({"role": "customer", "calls_per_minute": 2})).await;
    for _ in 0..50 {
        let replies = futures::future::join_all((0..4).map(|_| slow.call("list_services", json!({})))).await;
        assert_eq!(replies.iter().filter(|reply| outcome(reply) == "rate_limited").count(), 2);
        shop.advance(60);
    }
    let entries = shop.all("audit", "entries", json!({})).await;
    assert_eq!(each_or_blank(&entries, "error").iter().filter(|error| **error == "rate_limited").count(), 50);
    let meter = scan(&shop.database, "scratch").into_iter().find(|item| item.shelf() == "meters").unwrap();
    assert!(meter.0.as_object().unwrap().len() < 25, "old minutes are removed");
}

#[tokio::test]
async fn one_key_past_its_rate_does_not_slow_another() {
    let shop = Shop::open(salon()).await;
    let slow = shop.as_role(json!({"role": "front_desk", "calls_per_minute": 1})).await;
    for (key, wanted) in [(&slow, "ok"), (&slow, "rate_limited"), (&shop, "ok")] {
        assert_eq!(outcome(&key.call("list_services", json!({})).await), wanted);
    }
}

#[tokio::test]
async fn a_booking_moved_without_a_caller_is_still_the_customers() {
    let shop = Shop::open(with(salon(), json!({"rules": {"max_upcoming_bookings": 1}}))).await;
    let id = shop.book(json!({})).await;
    done(shop.as_role(json!({"role": "customer"})).await.reschedule(&id, WED, "11:00").await);
    assert_eq!(outcome(&shop.ask(json!({"time": "11:00", "staff": "bia"})).await), "customer_busy");
    assert_eq!(outcome(&shop.ask(json!({"date": THU})).await), "limit_reached");
}

#[tokio::test]
async fn the_loop_itself_refuses_whoever_an_operation_does_not_allow() {
    let shop = Shop::open(salon()).await;
    let business = "aurora".to_owned().try_into().unwrap();
    let config = shop.engine.store.of(&business).config().await.unwrap().unwrap();
    let revenue = &slotkeeper_tools::owner::get_revenue_summary::TOOL.handler;
    let cases = [
        (Action::Keys.handler(), Caller::staff(), None),
        (Action::Keys.handler(), Caller::of(Role::Owner, None), Some("unknown_tool")),
        (revenue, Caller::of(Role::FrontDesk, None), Some("unknown_tool")),
    ];
    for (n, (handler, caller, wanted)) in cases.into_iter().enumerate() {
        let call = Call {
            id: n.to_string(),
            business: business.clone(),
            config: config.clone(),
            actor: "test".into(),
            caller,
            tool: handler.name.into(),
            arguments: json!({}),
            idempotency_key: None,
            host: Default::default(),
        };
        assert_eq!(shop.engine.run(handler, &call).await.error(), wanted);
    }
}
