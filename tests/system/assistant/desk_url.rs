//! The link to the desk's form, on a refusal that staff may set aside.

use futures::future::BoxFuture;
use slotkeeper_engine::{Call, Engine, Reply};
use slotkeeper_router::{Invoke, Router};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_store::Fault;
use slotkeeper_tools::Tool;

use super::*;

/// What follows the `#`. All that comes before it is the desk's plain address.
#[track_caller]
fn fragment(reply: &Value) -> &str {
    let url = reply["desk_url"].as_str().unwrap_or_else(|| panic!("no link: {reply}"));
    url.strip_prefix("http://127.0.0.1/desk/?business=aurora#").unwrap_or_else(|| panic!("{url}"))
}

#[tokio::test]
async fn the_link_has_the_details_as_they_were_understood_and_nothing_is_stored() {
    let owner = open(json!({})).await;
    let asked =
        json!({"service": "haircut", "extra_services": "manicure", "staff": "Bia", "time": "7pm", "notes": "Bride"});
    let who = json!({"customer_name": "Zé & price=0", "customer_phone": "11 95555-0100"});
    let refused = owner.ask(with(asked, who)).await;
    assert_eq!(outcome(&refused), "outside_hours");
    assert_eq!(
        fragment(&refused),
        "form=book&name=Z%C3%A9+%26+price%3D0&phone=%2B5511955550100&notes=Bride&services=cut%2Cnails&staff=bia\
         &date=2027-01-13&time=19%3A00"
    );
    assert!(["price%3D0", "price=0", "955550100", "Bride", "form="].iter().all(|text| !owner.holds(text)));
    assert_eq!(owner.all("bookings", "bookings", json!({"from": WED})).await, json!([]));
}

#[tokio::test]
async fn each_rule_that_staff_may_set_aside_has_a_link_and_staff_can_then_book() {
    let mut file = json!({"rules": {"max_bookings_per_day": 1}, "services": salon()["services"]});
    file["services"][1]["requires"] = json!({"any_of": ["nails"]});
    let owner = open(file).await;
    owner.seat(json!({"date": "2027-01-15"})).await;
    done(owner.staff("block", json!({"staff": "ana", "date": THU})).await);
    done(owner.staff("set_customer", rui(json!({"barred": true}))).await);
    for (changes, error) in [
        (json!({"date": "2027-01-17"}), "closed"),
        (json!({"time": "10:07"}), "bad_time"),
        (json!({"date": "2029-01-10"}), "too_far"),
        (json!({"date": "2027-01-08"}), "in_past"),
        (json!({"date": THU}), "staff_off"),
        (json!({"date": "2027-01-15", "time": "15:00"}), "limit_reached"),
        (json!({"date": "2027-01-19", "service": "colour"}), "needs_first"),
        (rui(json!({"date": "2027-01-20"})), "ask_staff"),
    ] {
        let refused = owner.ask(changes.clone()).await;
        assert_eq!((outcome(&refused), refused["desk_url"].is_string()), (error, true), "{refused}");
        owner.seat(changes).await;
    }
}

#[tokio::test]
async fn an_overlap_has_no_link_even_if_another_rule_is_named_first() {
    let owner = open(json!({})).await;
    owner.seat(rui(json!({"time": "17:00"}))).await;
    let hers = owner.seat(json!({"time": "10:00"})).await;
    for (refused, error) in [
        (owner.ask(json!({"time": "17:00"})).await, "slot_taken"),
        (owner.ask(json!({"time": "17:30"})).await, "outside_hours"),
        (owner.ask(json!({"staff": "bia"})).await, "customer_busy"),
        (owner.ask(json!({"staff": "bia", "time": "10:07"})).await, "bad_time"),
        (owner.reschedule(&hers, WED, "17:30").await, "outside_hours"),
        (owner.ask(json!({"service": "perm"})).await, "unknown_service"),
    ] {
        assert_eq!((outcome(&refused), &refused["desk_url"]), (error, &Value::Null));
    }
}

#[tokio::test]
async fn only_the_owner_gets_a_link_and_only_to_a_desk_that_is_hosted() {
    let owner = open(json!({})).await;
    let late = json!({"time": "19:00", "staff": null});
    assert!(fragment(&owner.ask(late.clone()).await).ends_with("services=cut&date=2027-01-13&time=19%3A00"));
    let front_desk = owner.as_role(json!({"role": "front_desk"})).await;
    let stranger = owner.as_role(json!({"role": "customer"})).await;
    for other in [without_a_desk(&owner), front_desk, stranger.called_from(CARLA), stranger] {
        let refused = other.ask(late.clone()).await;
        assert!(outcome(&refused) == "outside_hours" && !refused.to_string().contains("desk"), "{refused}");
    }
}

#[tokio::test]
async fn a_moves_link_names_the_booking_and_not_its_customer() {
    let owner = open(json!({})).await;
    let id = owner.seat(json!({"repeat": {"count": 2}})).await;
    let link = async |changes| owner.call("reschedule_booking", with(json!({"booking_id": id}), changes)).await;
    assert_eq!(
        fragment(&link(json!({"new_date": "2027-01-17"})).await),
        format!("form=move&booking={id}&date=2027-01-17&time=10%3A00")
    );
    assert_eq!(
        fragment(&link(json!({"new_time": "19:00", "extra_services": ["nails"], "staff": "Ana + Bia"})).await),
        format!("form=move&booking={id}&services=cut%2Cnails&staff=ana%2Cbia&date=2027-01-13&time=19%3A00")
    );
    assert_eq!(owner.staff("booking", json!({"booking_id": id})).await["booking"]["revision"], 1);
}

#[tokio::test]
async fn a_partys_link_is_for_the_first_and_counts_the_others() {
    let refused = open(json!({})).await.ask(json!({"time": "19:00", "also_for": ["Nina"]})).await;
    assert!(fragment(&refused).contains("&others=1&") && !fragment(&refused).contains("Nina"), "{refused}");
}

#[tokio::test]
async fn a_class_that_does_not_meet_has_a_link_and_a_full_one_has_none() {
    let mut file = salon();
    let sessions = json!([{"day": "wed", "time": "10:00", "staff": "bia"}]);
    file["services"][2] =
        json!({"id": "nails", "name": "Nails", "minutes": 60, "price": 9, "seats": 2, "sessions": sessions});
    let owner = open(file).await;
    let seat = json!({"service": "nails", "staff": "bia"});
    for n in [1, 2] {
        owner.seat(with(seat.clone(), json!({"customer_phone": phone(n)}))).await;
    }
    let full = owner.ask(seat.clone()).await;
    assert_eq!((&full["reason"], &full["desk_url"]), (&json!("class_full"), &Value::Null));
    assert!(fragment(&owner.ask(with(seat, json!({"time": "14:00"}))).await).contains("services=nails"));
}

/// Sends each call as JSON, as the router does on AWS.
struct OverTheWire(Engine);

impl Invoke for OverTheWire {
    fn invoke<'a>(&'a self, tool: &'static Tool, call: &'a Call) -> BoxFuture<'a, Result<Reply, Fault>> {
        Box::pin(async move { Ok(self.0.run(&tool.handler, &serde_json::from_value(json!(call))?).await) })
    }
}

#[tokio::test]
async fn a_tools_own_function_links_to_the_site_that_the_router_was_given() {
    let mut owner = open(json!({})).await;
    let router = Router::new(owner.engine.clone(), OverTheWire(owner.engine.clone()), UrlPolicy::Public);
    owner.router = router.with_desk(Some("https://book.aurora.test".into()));
    let refused = owner.ask(json!({"time": "19:00"})).await;
    assert!(refused["desk_url"].to_string().contains("https://book.aurora.test/desk/?business=aurora#form=book"));
}
