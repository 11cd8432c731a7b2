//! Assistants signing in at the hosted desk, by OAuth.

use futures::future::join_all;
use serde_json::{Value, json};
use slotkeeper_rules::access::site::Hosts;
use slotkeeper_tests::browser::*;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::simulation::with_latency;
use slotkeeper_tests::tables::scan;

async fn owner() -> Browser {
    Browser::of(&Shop::open(salon()).await, json!({"role": "owner"})).await
}

async fn assistants(desk: &Browser) -> Value {
    each(&desk.staff("me", json!({})).await["assistants"], "name").into()
}

#[tokio::test]
async fn it_is_the_issuer_only_where_there_are_people_a_desk_and_no_other() {
    let mut shop = Shop::open(salon()).await;
    let issuers = async |shop: &Shop| {
        let described =
            shop.send("GET", "/.well-known/oauth-protected-resource/mcp/aurora/signin", &[], String::new()).await.1;
        let own =
            Browser::new(shop).send("GET", &format!("/.well-known/oauth-authorization-server{ISSUER}"), &[], "").await;
        json!([serde_json::from_str::<Value>(&described).unwrap()["authorization_servers"][0], own.json()["issuer"]])
    };
    assert_eq!(issuers(&shop).await, json!([null, null]));
    let (desk, here) = (Browser::of(&shop, json!({"role": "owner"})).await, format!("{HERE}{ISSUER}"));
    let tokens = desk.token(&desk.allow().await).await;
    assert_eq!((issuers(&shop).await, desk.status(&tokens).await), (json!([here, here]), 200));

    shop.router = shop.router.with_desk(None);
    assert_eq!((issuers(&shop).await[0].take(), Browser::new(&shop).status(&tokens).await), (Value::Null, 401));
    let oauth = json!({"issuer": "https://login.example.com", "users": []});
    done(shop.staff("apply", json!({"config": with(salon(), json!({"oauth": oauth}))})).await);
    assert_eq!((issuers(&desk.shop).await, desk.status(&tokens).await), (json!([oauth["issuer"], null]), 401));
}

#[tokio::test]
async fn an_assistant_has_its_persons_tools_at_one_address_and_is_named_in_the_log() {
    let shop = Shop::open(salon()).await;
    shop.seat(json!({"date": TODAY, "staff": "ana"})).await;
    for (role, tools) in [
        (json!({"role": "owner"}), 15),
        (json!({"role": "front_desk"}), 6),
        (json!({"role": "professional", "staff": "bia"}), 9),
    ] {
        let desk = Browser::of(&shop, role.clone()).await;
        let exchange = desk.allow().await;
        let tokens = desk.token(&exchange).await;
        let mut assistant = desk.assistant(&tokens);
        assert_eq!(list(&assistant.rpc("tools/list", json!({})).await["result"]["tools"]).len(), tools);
        assert_eq!(
            assistant.call("get_appointments_today", json!({})).await.to_string().contains("Carla"),
            role["role"] == "owner"
        );
        assert_eq!(assistant.call("approve", json!({})).await["error"]["code"], -32602);
        let actor = format!("assistant:{}:Mira", desk.person_id.as_str().unwrap());
        assert!(each(&shop.all("audit", "entries", json!({})).await, "actor").contains(&actor.as_str()));

        for path in ["/mcp/aurora", "/mcp/other/signin", "/mcp"] {
            assistant.path = path;
            assert_eq!(assistant.rpc_with(&[], "tools/list", json!({})).await.0, 401, "{path}");
        }
        let cookie = desk.cookie.split_once('=').unwrap();
        for other in [json!(cookie.1), tokens["refresh_token"].clone(), exchange["code"].clone()] {
            assert_eq!(desk.status(&json!({"access_token": other})).await, 401);
        }
        let thief = Browser { cookie: format!("{}={}", cookie.0, tokens["access_token"].as_str().unwrap()), ..desk };
        assert_eq!(outcome(&thief.staff("day", json!({})).await), "signed_out");
        let stored = format!("{:?}", ["diary", "audit", "scratch"].map(|table| scan(&shop.database, table)));
        let secrets =
            [&tokens["access_token"], &tokens["refresh_token"], &exchange["code"]].map(|it| it.as_str().unwrap());
        assert!(stored.contains("Mira"));
        assert!(!secrets.iter().flat_map(|it| it.rsplit('_').next().unwrap().split('.')).any(|it| stored.contains(it)));
    }
}

#[tokio::test]
async fn a_code_needs_its_own_client_verifier_and_address_and_a_second_use_ends_the_grant() {
    let desk = owner().await;
    let exchange = desk.allow().await;
    let wrong = [
        (json!({"code_verifier": VERIFIER.to_uppercase()}), "invalid_grant"),
        (json!({"code_verifier": null}), "invalid_grant"),
        (json!({"client_id": desk.register(json!({})).await["client_id"]}), "invalid_grant"),
        (json!({"redirect_uri": "https://claude.ai/other"}), "invalid_grant"),
        (json!({"grant_type": "refresh_token", "refresh_token": exchange["code"]}), "invalid_grant"),
        (json!({"resource": format!("{HERE}/mcp/aurora")}), "invalid_target"),
        (json!({"grant_type": "password"}), "unsupported_grant_type"),
        (json!({"client_id": null}), "invalid_request"),
    ];
    for (changes, error) in wrong.clone() {
        assert_eq!(desk.token(&with(exchange.clone(), changes.clone())).await["error"], error, "{changes}");
    }
    let tokens = desk.token(&exchange).await;
    desk.token(&with(exchange.clone(), wrong[0].0.clone())).await;
    assert_eq!((desk.status(&tokens).await, assistants(&desk).await), (200, json!(["Claude (claude.ai)"])));
    assert_eq!(desk.token(&exchange).await["error"], "invalid_grant");
    assert_eq!((desk.status(&tokens).await, assistants(&desk).await), (401, json!([])));

    let late = desk.allow().await;
    desk.shop.advance(300);
    assert_eq!((desk.token(&late).await["error"].take(), assistants(&desk).await), (json!("invalid_grant"), json!([])));
}

#[tokio::test]
async fn tokens_rotate_and_an_old_one_ends_the_grant_but_a_guess_does_not() {
    let desk = owner().await;
    let exchange = desk.allow().await;
    let (first, entries) = (desk.token(&exchange).await, scan(&desk.shop.database, "audit").len());
    desk.shop.advance(24 * 3600 - 1);
    let second = desk.token(&refreshing(&exchange, &first)).await;
    assert_eq!(desk.status(&first).await, 200);
    desk.shop.advance(1);
    assert_eq!([desk.status(&first).await, desk.status(&second).await], [401, 200]);
    let ids = second["refresh_token"].as_str().unwrap().rsplit_once('_').unwrap().0;
    assert_eq!(
        desk.token(&refreshing(&exchange, &json!({"refresh_token": format!("{ids}_0.0")}))).await["error"],
        "invalid_grant"
    );
    let third = desk.token(&refreshing(&exchange, &second)).await;
    assert_eq!((desk.status(&third).await, scan(&desk.shop.database, "audit").len()), (200, entries));

    assert_eq!(desk.token(&refreshing(&exchange, &first)).await["error"], "invalid_grant");
    assert_eq!(
        (desk.status(&third).await, desk.token(&refreshing(&exchange, &third)).await["error"].take()),
        (401, json!("invalid_grant"))
    );

    let exchange = desk.allow().await;
    assert!(scan(&desk.shop.database, "audit").len() > entries, "a new grant is logged");
    let idle = desk.token(&exchange).await;
    desk.shop.advance(90 * 24 * 3600);
    assert_eq!(desk.token(&refreshing(&exchange, &idle)).await["error"], "invalid_grant");
}

#[tokio::test]
async fn for_a_minute_a_refresh_is_answered_again_with_the_same_tokens() {
    let desk = owner().await;
    let exchange = desk.allow().await;
    let refresh = refreshing(&exchange, &desk.token(&exchange).await);
    let first = desk.token(&refresh).await;
    assert_eq!(first["expires_in"], 86_400);
    desk.shop.advance(59);
    assert_eq!(desk.token(&refresh).await, with(first.clone(), json!({"expires_in": 86_400 - 59})));
    assert_eq!(desk.status(&first).await, 200);
    assert!(desk.token(&refreshing(&exchange, &first)).await["access_token"].is_string());
}

#[tokio::test]
async fn a_refresh_that_is_repeated_after_a_minute_ends_the_grant() {
    let desk = owner().await;
    let exchange = desk.allow().await;
    let refresh = refreshing(&exchange, &desk.token(&exchange).await);
    let tokens = desk.token(&refresh).await;
    desk.shop.advance(60);
    assert_eq!(desk.token(&refresh).await["error"], "invalid_grant");
    assert_eq!(desk.status(&tokens).await, 401);
}

#[tokio::test(start_paused = true)]
async fn refreshes_at_once_all_get_the_same_tokens() {
    for seed in 0..5 {
        let desk = Browser::of(&with_latency(salon(), seed).await, json!({"role": "owner"})).await;
        let exchange = desk.allow().await;
        let refresh = refreshing(&exchange, &desk.token(&exchange).await);
        let answers = join_all((0..6).map(|_| desk.token(&refresh))).await;
        assert!(answers.iter().all(|it| *it == answers[0]), "seed {seed}: {answers:?}");
        assert_eq!(desk.status(&answers[0]).await, 200);
    }
}

#[tokio::test]
async fn no_token_of_a_refresh_is_stored() {
    let desk = owner().await;
    let exchange = desk.allow().await;
    let old = desk.token(&exchange).await;
    let new = desk.token(&refreshing(&exchange, &old)).await;
    let stored = format!("{:?}", ["diary", "audit", "scratch"].map(|table| scan(&desk.shop.database, table)));
    assert!(stored.contains("last_rotation"));
    for token in [&old["refresh_token"], &new["refresh_token"], &new["access_token"]] {
        let secret = token.as_str().unwrap().rsplit('_').next().unwrap();
        assert!(!secret.split('.').any(|part| stored.contains(part)));
    }
}

#[tokio::test]
async fn the_client_or_the_person_can_end_a_grant() {
    let desk = owner().await;
    let (exchange, other) = (desk.allow().await, desk.allow().await);
    let (tokens, others) = (desk.token(&exchange).await, desk.token(&other).await);
    for (client, status) in [(&other, 200), (&exchange, 401)] {
        let revocation = form(&json!({"token": tokens["refresh_token"], "client_id": client["client_id"]}));
        assert_eq!(desk.send("POST", &format!("{ISSUER}/revoke"), &[], &revocation).await.status, 200);
        assert_eq!([desk.status(&tokens).await, desk.status(&others).await], [status, 200]);
    }
    let id = desk.staff("me", json!({})).await["assistants"][0]["sign_in_id"].take();
    done(desk.staff("sign_out", json!({"sign_in_id": id})).await);
    assert_eq!(desk.status(&others).await, 401);

    for _ in 0..21 {
        assert!(desk.allow().await["code"].is_string());
    }
    assert_eq!(list(&assistants(&desk).await).len(), 20);
}

#[tokio::test]
async fn only_a_press_on_the_consent_page_leads_anywhere() {
    let desk = owner().await;
    let metadata = json!({"client_name": "<b>Evil</b>\u{202e}", "redirect_uris": [CALLBACK, "http://localhost/back?app=1", "javascript:alert(1)"]});
    let client = json!({"client_id": desk.register(metadata).await["client_id"]});
    let (ask, allow) = (|changes| with(client.clone(), changes), json!({"allow": desk.person_id}));
    let page = desk.authorize(client.clone(), None).await;
    assert!(
        ["“&lt;b&gt;Evil&lt;/b&gt;”", "<b>claude.ai</b>", "<li>Revenue</li>", "Mira"]
            .iter()
            .all(|it| page.body.contains(it))
    );
    assert!(page.header("content-security-policy").contains("frame-ancestors 'none'"));

    let wrong = [
        json!({"redirect_uri": format!("{CALLBACK}/")}),
        json!({"redirect_uri": "https://claude.ai:8443/api/mcp/auth_callback"}),
        json!({"redirect_uri": "javascript:alert(1)"}),
        json!({"redirect_uri": "http://LOCALHOST:5/a/../back?app=1"}),
        json!({"redirect_uri": null}),
        json!({"client_id": "claude"}),
        json!({"client_id": "https://127.0.0.1:1/client.json"}),
        json!({"response_type": "token"}),
        json!({"code_challenge": null}),
        json!({"code_challenge_method": "plain"}),
        json!({"resource": format!("{HERE}/mcp/other/signin")}),
    ];
    for changes in wrong {
        let page = desk.authorize(ask(changes.clone()), Some(allow.clone())).await;
        assert_eq!((page.status, page.header("location")), (400, ""), "{changes}");
    }
    let stranger = Browser::new(&desk.shop).authorize(client.clone(), Some(allow.clone())).await;
    assert!(stranger.body.contains("Add a device") && stranger.header("location").is_empty());
    assert_eq!(desk.authorize(client.clone(), Some(json!({"allow": "PR-23456789"}))).await.header("location"), "");
    assert_eq!(
        desk.send("POST", &format!("{ISSUER}/authorize"), &[("origin", "https://claude.ai")], &form(&allow))
            .await
            .status,
        403
    );
    let denied = desk.authorize(client.clone(), Some(json!({"deny": ""}))).await.sent_back();
    assert_eq!(denied, json!({"error": "access_denied", "state": "a&b=c", "iss": format!("{HERE}{ISSUER}")}));
    assert_eq!(assistants(&desk).await, json!([]));

    let allowed = desk.authorize(ask(json!({"redirect_uri": "http://localhost:5173/back?app=1"})), Some(allow)).await;
    assert!(
        allowed.status == 303 && allowed.header("location").starts_with("http://localhost:5173/back?app=1&code=slc_")
    );
    assert_eq!(list(&assistants(&desk).await).len(), 1);
    for uri in ["http://example.com/back", "https://example.com/#back", "https://claude.ai@example.com/"] {
        assert_eq!(desk.register(json!({"redirect_uris": [uri]})).await["error"], "invalid_redirect_uri");
    }
}

#[tokio::test]
async fn the_origins_of_hosted_assistants_pass_only_where_they_can_reach() {
    let shop = Shop::open(salon()).await;
    let tunnel = Hosts::Tunnel("https://salon.example".into());
    let cases = [
        (&Hosts::Any, "api.example", "https://claude.ai", 200),
        (&Hosts::Any, "api.example", "https://claude.com", 200),
        (&Hosts::Any, "api.example", "https://chatgpt.com.example", 403),
        (&tunnel, "salon.example", "https://chatgpt.com", 200),
        (&tunnel, "other.example", "https://chatgpt.com", 403),
        (&Hosts::Loopback, "127.0.0.1", "https://claude.ai", 403),
    ];
    for (hosts, host, origin, status) in cases {
        let request = http::Request::post("/mcp")
            .header("host", host)
            .header("origin", origin)
            .header("content-type", "application/json");
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": "ping"}).to_string();
        let request = request.header("authorization", format!("Bearer {}", shop.key));
        assert_eq!(
            fetch(shop.router.clone().routes(hosts.clone()), request, body).await.status(),
            status,
            "{host} {origin}"
        );
    }
}
