//! The endpoint, as MCP clients meet it.

use serde_json::{Value, json};
use slotkeeper_rules::access::role::Role;
use slotkeeper_tests::shop::*;

#[tokio::test]
async fn the_tools_are_as_reviewed() {
    let owner = Shop::open(with(salon(), json!({"waitlist": true, "take_messages": true})))
        .await
        .as_role(json!({"role": "owner"}))
        .await;
    insta::assert_json_snapshot!(owner.rpc("tools/list", json!({})).await["result"]);
}

#[tokio::test]
async fn schemas_keep_to_what_every_client_accepts() {
    fn check(schema: &Value) {
        assert!(schema["type"].is_string(), "{schema}");
        assert!(["$ref", "anyOf", "oneOf", "allOf", "format"].iter().all(|word| schema[word].is_null()), "{schema}");
        assert_ne!(schema["additionalProperties"], false);
        let properties = schema["properties"].as_object().into_iter().flat_map(|it| it.values());
        properties.chain(schema.get("items")).chain(schema.get("additionalProperties")).for_each(check);
    }
    let owner = Shop::open(with(salon(), json!({"waitlist": true, "take_messages": true})))
        .await
        .as_role(json!({"role": "owner"}))
        .await;
    let tools = owner.rpc("tools/list", json!({})).await["result"]["tools"].take();
    assert_eq!(list(&tools).len(), slotkeeper_tools::ALL.len());
    list(&tools).iter().flat_map(|tool| [&tool["inputSchema"], &tool["outputSchema"]]).for_each(check);
}

#[tokio::test]
async fn each_protocol_version_is_agreed_to_and_needs_no_session() {
    let shop = Shop::open(salon()).await;
    for version in ["2025-03-26", "2025-06-18", "2025-11-25"] {
        let header = [("mcp-protocol-version", version), ("accept", "*/*")];
        let hello =
            json!({"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        let result = shop.rpc_with(&header, "initialize", hello).await.1["result"].take();
        assert_eq!(
            (&result["protocolVersion"], &result["instructions"]),
            (&json!(version), &json!(slotkeeper_tools::instructions(Role::FrontDesk)))
        );
        let (_, called) = shop.rpc_with(&header, "tools/call", json!({"name": "list_services"})).await;
        assert_eq!(called["result"]["structuredContent"]["today"], TODAY);
    }
}

#[tokio::test]
async fn the_model_has_little_to_read() {
    let shop = Shop::open(salon()).await;
    let tools = shop.rpc("tools/list", json!({})).await["result"]["tools"].take();
    assert_eq!(list(&tools).len(), 6, "a tool that not every business needs should have a `switch`");
    assert!(bytes_for_the_model(&tools) < 6500, "the model reads {} bytes", bytes_for_the_model(&tools));
    assert!(done(shop.slots(json!({"staff": null})).await).to_string().len() < 950);
}

#[tokio::test]
async fn a_refusal_is_an_error_with_text_only() {
    let result = Shop::open(salon()).await.rpc("tools/call", json!({"name": "find_slots"})).await["result"].take();
    assert_eq!((&result["isError"], &result["structuredContent"]), (&json!(true), &Value::Null));
}

#[tokio::test]
async fn what_is_not_an_mcp_request_gets_the_right_status() {
    let shop = Shop::open(salon()).await;
    let ping = || json!({"jsonrpc": "2.0", "id": 1, "method": "ping"}).to_string();
    let padded = |bytes: usize| ping() + &" ".repeat(bytes - ping().len());
    let cases = [
        ("POST", "/mcp", ("origin", "http://127.0.0.1"), padded(256 * 1024), 200),
        ("POST", "/mcp", ("accept", "application/json"), ping(), 200),
        ("POST", "/mcp", ("accept", "application/json"), padded(256 * 1024 + 1), 413),
        ("POST", "/mcp", ("origin", "https://elsewhere.example"), ping(), 403),
        ("POST", "/mcp", ("origin", "null"), ping(), 403),
        ("POST", "/mcp", ("host", "rebound.example"), ping(), 403),
        ("POST", "/staff", ("accept", "*/*"), ping(), 404),
        ("POST", "/mcp", ("accept", "*/*"), "{".into(), 400),
        ("POST", "/mcp", ("accept", "*/*"), "[".repeat(100_000), 400),
        ("GET", "/mcp", ("accept", "text/event-stream"), String::new(), 405),
    ];
    for (method, path, header, body, status) in cases {
        assert_eq!(shop.send(method, path, &[header], body).await.0, status, "{method} {path} {header:?}");
    }
}
