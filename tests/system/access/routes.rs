//! Which addresses the HTTP functions serve, and which check refuses a request first.

use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::shop::*;

const PING: &str = r#"{"jsonrpc": "2.0", "id": 1, "method": "ping"}"#;

#[tokio::test]
async fn mcp_is_served_at_three_addresses_with_or_without_a_last_slash() {
    let shop = Shop::open(salon()).await;
    for (path, status) in [
        ("/mcp", 200),
        ("/mcp/", 200),
        ("/mcp/aurora/", 200),
        ("/mcp/aurora/signin/", 200),
        ("/mcp/signin", 401),
        ("/mcp/aurora/other", 404),
        ("/mcp/Not_An_Id", 404),
        ("/.well-known/oauth-protected-resource/mcp", 404),
        ("/", 404),
    ] {
        assert_eq!(shop.send("POST", path, &[], PING.into()).await.0, status, "{path}");
    }
}

#[tokio::test]
async fn the_router_checks_the_host_then_the_path_then_the_origin_then_the_size_then_the_key() {
    let shop = Shop::open(salon()).await.without_a_key();
    let large = " ".repeat(256 * 1024 + 1);
    let other_origin = ("origin", "https://other.example");
    for (path, headers, body, status) in [
        ("/nothing", &[("host", "other.example")][..], large.as_str(), 403),
        ("/nothing", &[other_origin], &large, 404),
        ("/mcp", &[other_origin], &large, 403),
        ("/mcp", &[], &large, 413),
        ("/mcp", &[], "not JSON", 401),
    ] {
        assert_eq!(shop.send("POST", path, headers, body.into()).await.0, status, "{path} {headers:?}");
    }
}

#[tokio::test]
async fn the_desk_checks_the_host_then_the_size_then_the_address_then_the_origin_then_the_cookie() {
    let browser = Browser::new(&Shop::open(salon()).await);
    let large = " ".repeat(256 * 1024 + 1);
    let other_origin = ("origin", "https://other.example");
    for (method, path, headers, body, status) in [
        ("POST", "/nothing", &[("host", "other.example")][..], large.as_str(), 403),
        ("POST", "/nothing", &[], &large, 413),
        ("PUT", "/desk/staff", &[other_origin], "", 404),
        ("POST", "/desk/staff", &[other_origin], "", 403),
        ("POST", "/desk/staff", &[], "not JSON", 401),
    ] {
        let page = browser.send(method, path, headers, body).await;
        assert_eq!((page.status, page.header("cache-control")), (status, "no-store"), "{method} {path}");
    }
}
