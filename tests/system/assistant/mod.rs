//! The owner's assistant, and a professional's.

mod desk_url;
mod figures;
mod instructions;
mod notes;
mod waiting;

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

/// The salon with `changes`, as the owner's assistant calls it.
async fn open(changes: Value) -> Shop {
    Shop::open(with(salon(), changes)).await.as_role(json!({"role": "owner"})).await
}

async fn professional(shop: &Shop, staff: &str) -> Shop {
    shop.as_role(json!({"role": "professional", "staff": staff})).await
}

fn without_a_desk(shop: &Shop) -> Shop {
    let mut shop = shop.clone();
    shop.router = shop.router.with_desk(None);
    shop
}

/// Rui, on a number of his own, with `changes` applied.
fn rui(changes: Value) -> Value {
    with(json!({"customer_name": "Rui Melo", "customer_phone": phone(1)}), changes)
}
