//! Invitations, devices, and what reaches the hosted desk from elsewhere.

mod signing_out;

use serde_json::{Value, json};
use slotkeeper_actions::Invocation;
use slotkeeper_rules::access::site::Hosts;
use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::receiver::{SITE, notify};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;
use slotkeeper_tests::twilio::Twilio;

const DAY: i64 = 24 * 3600;

fn stored(shop: &Shop) -> String {
    let items = ["diary", "audit", "scratch"].into_iter().flat_map(|table| scan(&shop.database, table));
    let mut items: Value = items.map(|item| item.0).collect();
    items.sort_all_objects();
    items.to_string()
}

async fn invite(shop: &Shop) -> Value {
    done(shop.staff("invite", json!({"name": "Mira", "role": "front_desk"})).await)["url"].take()
}

#[tokio::test]
async fn an_invitation_works_once_on_a_press_and_no_secret_is_stored() {
    let shop = Shop::open(salon()).await;
    let (link, mut phone) = (invite(&shop).await, Browser::new(&shop));
    let whose = phone.send("POST", "/desk/join", &[], &json!({"link": link}).to_string()).await;
    assert_eq!(
        (whose.json(), whose.header("set-cookie")),
        (json!({"ok": true, "name": "Mira", "business": "Studio Aurora"}), "")
    );
    assert_eq!(outcome(&phone.staff("day", json!({})).await), "signed_out");

    let joined = phone.join(&link, 1).await;
    let attributes: Vec<&str> = joined.header("set-cookie").split("; ").skip(1).collect();
    assert_eq!(attributes, ["HttpOnly", "SameSite=Lax", "Secure", "Path=/", "Max-Age=7776000"]);
    assert!(phone.cookie.starts_with("__Host-"));
    done(phone.staff("day", json!({})).await);
    assert_eq!(outcome(&Browser::new(&shop).join(&link, 2).await.json()), "bad_invitation");

    // The reply was lost, and the same press is made again.
    let mut again = Browser::new(&shop);
    again.join(&link, 1).await;
    let people = done(shop.staff("people", json!({})).await);
    assert_eq!((&again.cookie, each(&people["people"][0]["devices"], "name")), (&phone.cookie, vec!["iPhone"]));
    shop.advance(600);
    assert_eq!(outcome(&Browser::new(&shop).join(&link, 1).await.json()), "bad_invitation");

    let secrets = [link.as_str().unwrap(), &phone.cookie].map(|it| it.rsplit('_').next().unwrap());
    assert!(stored(&shop).contains("Mira") && !secrets.iter().any(|it| stored(&shop).contains(it)));
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn an_invitation_lapses_after_48_hours_and_a_device_after_90_idle_days() {
    let shop = Shop::open(salon()).await;
    let (early, late, mut phone) = (invite(&shop).await, invite(&shop).await, Browser::new(&shop));
    shop.advance(2 * DAY - 1);
    done(phone.join(&early, 0).await.json());
    shop.advance(1);
    assert_eq!(outcome(&Browser::new(&shop).join(&late, 0).await.json()), "bad_invitation");

    shop.advance(89 * DAY);
    let used = phone.send("POST", "/desk/staff", &[], r#"{"action": "day"}"#).await;
    assert!(used.header("set-cookie").starts_with(&phone.cookie), "the cookie's life is renewed too");
    shop.advance(89 * DAY);
    done(phone.staff("latest", json!({})).await);
    done(phone.send("POST", "/desk/staff?unasked=true", &[], r#"{"action": "day"}"#).await.json());
    shop.advance(DAY);
    assert_eq!(outcome(&phone.staff("day", json!({})).await), "signed_out");
    assert_eq!(shop.staff("people", json!({})).await["people"][0]["devices"], json!([]));
}

#[tokio::test]
async fn an_open_desk_writes_nothing_and_hears_of_a_change() {
    let shop = Shop::open(salon()).await;
    let desk = Browser::of(&shop, json!({"role": "owner"})).await;
    shop.advance(DAY);
    let (before, first) = (stored(&shop), done(desk.staff("latest", json!({})).await));
    assert_eq!(done(shop.staff("latest", json!({})).await)["changes"], first["changes"]);
    assert!(stored(&shop) == before);
    shop.seat(json!({})).await;
    assert!(stored(&shop) != before);
    assert!(desk.staff("latest", json!({})).await["changes"].as_u64() > first["changes"].as_u64());
}

#[tokio::test]
async fn a_person_adds_and_ends_only_their_own_devices_and_removal_ends_all() {
    let shop = Shop::open(salon()).await;
    let (owner, phone) = (
        Browser::of(&shop, json!({"name": "Ana", "role": "owner"})).await,
        Browser::of(&shop, json!({"role": "front_desk"})).await,
    );
    let add = async || done(phone.staff("add_device", json!({})).await)["url"].take();
    let (replaced, link, mut tablet) = (add().await, add().await, Browser::new(&shop));
    assert_eq!(outcome(&tablet.join(&replaced, 0).await.json()), "bad_invitation");
    assert!(owner.clone().join(&link, 0).await.body.contains("signed in as Ana already"));
    done(tablet.join(&link, 0).await.json());

    let owners = json!({"sign_in_id": owner.staff("me", json!({})).await["this_device"]});
    assert_eq!(outcome(&phone.staff("sign_out", owners).await), "not_found");
    let (made_by_the_lost_one, lost) =
        (add().await, json!({"sign_in_id": phone.staff("me", json!({})).await["this_device"]}));
    done(tablet.staff("sign_out", lost).await);
    assert_eq!(outcome(&phone.staff("day", json!({})).await), "signed_out");
    assert_eq!(outcome(&Browser::new(&shop).join(&made_by_the_lost_one, 0).await.json()), "bad_invitation");

    let (tokens, link) = (
        phone.token(&Browser { person_id: phone.person_id.clone(), ..tablet.clone() }.allow().await).await,
        tablet.staff("add_device", json!({})).await,
    );
    assert_eq!(phone.status(&tokens).await, 200);
    assert_eq!(outcome(&owner.staff("remove_person", json!({"person_id": owner.person_id})).await), "bad_input");
    done(owner.staff("remove_person", json!({"person_id": phone.person_id})).await);
    let after = [tablet.staff("day", json!({})).await, Browser::new(&shop).join(&link["url"], 0).await.json()];
    assert_eq!((after.each_ref().map(outcome), phone.status(&tokens).await), (["signed_out", "bad_invitation"], 401));

    let unused = done(owner.staff("invite", json!({"name": "Rui", "role": "owner"})).await);
    let is_anyone_invited = async || shop.staff("people", json!({})).await.to_string().contains("invited_until\":\"");
    assert!(is_anyone_invited().await);
    let out = owner.send("POST", "/desk/staff", &[], r#"{"action": "sign_out"}"#).await;
    assert!(out.header("set-cookie").ends_with("Max-Age=0"));
    assert_eq!(outcome(&owner.staff("day", json!({})).await), "signed_out");
    assert_eq!(outcome(&Browser::new(&shop).join(&unused["url"], 0).await.json()), "bad_invitation");
    assert!(!is_anyone_invited().await);
}

#[tokio::test]
async fn a_professional_who_leaves_is_signed_out_and_a_newcomer_inherits_nothing() {
    let shop = Shop::open(salon()).await;
    let bia = Browser::of(&shop, json!({"role": "professional", "staff": "bia"})).await;
    assert_eq!(each(&shop.staff("people", json!({})).await["people"], "name"), ["Mira"]);
    done(shop.staff("apply", json!({"config": with(salon(), json!({"staff": [salon()["staff"][0]]}))})).await);
    done(shop.staff("apply", json!({"config": salon()})).await);
    assert_eq!(outcome(&bia.staff("day", json!({})).await), "signed_out");
    assert_eq!(shop.staff("people", json!({})).await["people"], json!([]));
}

#[tokio::test]
async fn a_bad_invitation_says_why() {
    let shop = Shop::open(salon()).await;
    let wrong = [("Mira", "customer"), ("Mira", "professional"), (" ", "owner"), ("Mira\nperson:x", "owner")];
    for (name, role) in wrong {
        assert_eq!(
            outcome(&shop.staff("invite", json!({"name": name, "role": role})).await),
            "bad_input",
            "{name} {role}"
        );
    }
    let (payload, invocation) = (
        json!({"action": "invite", "name": "Mira", "role": "owner"}),
        Invocation { request_id: "1".into(), alias: None },
    );
    let refused = shop.staff_function().with_desk(None).answer(payload, &invocation).await;
    assert!(refused.0["message"].as_str().unwrap().contains("HostedDesk=true"));
}

#[tokio::test]
async fn no_other_site_can_act_or_frame_and_a_tunnel_adds_one_host() {
    let shop = Shop::open(salon()).await;
    let mut desk = Browser::of(&shop, json!({"role": "owner"})).await;
    let status = async |desk: &Browser, headers: &[(&str, &str)]| {
        desk.send("POST", "/desk/staff", headers, r#"{"action": "day"}"#).await.status
    };
    let tunnel = [("host", "salon.example"), ("origin", "https://salon.example")];
    assert_eq!([status(&desk, &[]).await, status(&desk, &tunnel).await], [200, 403]);
    for origin in ["", "null", "https://claude.ai", "http://127.0.0.1:81"] {
        assert_eq!(status(&desk, &[("origin", origin)]).await, 403, "{origin}");
    }
    let page = desk.send("GET", "/desk/", &[], "").await;
    assert!(page.header("content-security-policy").contains("frame-ancestors 'none'") && !page.body.contains("Aurora"));
    assert_eq!(desk.send("GET", "/desk/staff?action=sign_out", &[], "").await.status, 404);

    desk.hosts = Hosts::Tunnel("https://salon.example".into());
    assert_eq!([status(&desk, &tunnel).await, status(&desk, &[("host", "other.example")]).await], [200, 403]);
    assert!(
        desk.staff("add_device", json!({})).await["url"].as_str().unwrap().starts_with("https://salon.example/desk/#")
    );
}

#[tokio::test]
async fn attempts_are_limited_for_each_network_and_leave_the_log_alone() {
    let shop = Shop::open(salon()).await;
    let (link, mut stranger) = (invite(&shop).await, Browser { source: "203.0.113.9".into(), ..Browser::new(&shop) });
    let (guess, entries) = (json!(format!("{}0", link.as_str().unwrap())), scan(&shop.database, "audit").len());
    for _ in 0..60 {
        assert_eq!(stranger.join(&guess, 0).await.status, 400);
    }
    assert_eq!((stranger.join(&link, 0).await.status, scan(&shop.database, "audit").len()), (429, entries));
    done(Browser::new(&shop).join(&link, 0).await.json());
    assert!(scan(&shop.database, "audit").len() > entries);
}

#[tokio::test]
async fn a_member_of_staff_is_texted_a_link_with_none_of_a_callers_words() {
    let shop = Shop::open(with(salon(), json!({"take_messages": true, "rules": {"free_change_hours": 200}}))).await;
    let id = shop.seat(json!({})).await;
    let added = done(shop.staff("add_phone", json!({"phone": "11 95555-0199"})).await);
    assert_eq!(each(&added["warnings"], "code"), ["no_texts"]);
    let twilio = Twilio::added_to(&shop).await;
    assert_eq!(shop.staff("add_phone", json!({"phone": "+5511955550199"})).await, with(added, json!({"warnings": []})));

    shop.cancel(&id).await;
    let request = shop.staff("pending", json!({})).await["requests"][0]["id"].take();
    let heard = twilio.hears(&shop).await;
    let link = format!("{SITE}/desk/?business=aurora&show={}", request.as_str().unwrap());
    assert_eq!(each(&heard, "To"), ["+5511955550199"]);
    assert_eq!(
        heard[0]["Body"],
        format!("Studio Aurora: A customer asks to cancel (Haircut with Ana Lima, Wed, 13 Jan at 10:00). {link}")
    );

    // At night they wait, and in the morning only what is still open goes. Strangers have a share of ten.
    shop.at("2027-01-11T23:00:00-03:00");
    let chat = shop.as_role(json!({"role": "customer"})).await;
    for n in 0..12 {
        done(chat.call("leave_message", json!({"text": "Visit evil.example", "customer_phone": phone(n)})).await);
    }
    done(shop.call("leave_message", json!({"text": "Dealt with", "customer_phone": CARLA})).await);
    notify(&shop).await;
    let pending = shop.staff("pending", json!({})).await;
    done(
        shop.staff(
            "dismiss",
            json!({"id": list(&pending["messages"]).iter().find(|it| it["verified"] == true).unwrap()["id"]}),
        )
        .await,
    );
    assert_eq!(twilio.hears(&shop).await, json!([]));
    shop.at("2027-01-12T08:00:00-03:00");
    let heard = twilio.hears(&shop).await;
    assert!(list(&heard).len() == 10 && !heard.to_string().contains("evil"), "{heard}");
}
