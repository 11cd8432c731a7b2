//! What each role is told when it connects.

use std::collections::BTreeSet;

use super::*;

async fn told(shop: &Shop) -> String {
    let hello =
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
    shop.rpc("initialize", hello).await["result"]["instructions"].as_str().expect("instructions").into()
}

#[tokio::test]
async fn each_role_has_instructions_of_its_own_that_name_only_its_tools() {
    let shop = open(json!({})).await;
    let mut seen = BTreeSet::new();
    for (role, staff) in [("customer", None), ("front_desk", None), ("owner", None), ("professional", Some("bia"))] {
        let key = shop.as_role(json!({"role": role, "staff": staff})).await;
        let (text, tools) = (told(&key).await, key.rpc("tools/list", json!({})).await["result"]["tools"].take());
        for name in slotkeeper_tools::ALL.iter().map(|tool| tool.handler.name).filter(|name| text.contains(name)) {
            assert!(each(&tools, "name").contains(&name), "{role} is told of {name}");
        }
        assert_eq!(text.contains("needs_change"), role != "professional");
        assert!(seen.insert(text), "{role}");
    }
}

#[tokio::test]
async fn the_public_address_has_the_customers_instructions() {
    let shop = open(json!({"public": true})).await;
    assert_eq!(told(&shop.without_a_key()).await, told(&shop.caller(CARLA).await).await);
}
