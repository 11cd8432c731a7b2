//! The runs with deposits, payments, refunds and packs.
//!
//! `stripe` plays a Stripe that misbehaves, and `cashier` runs the payments function against it, while drivers run `errands`.
//! Afterwards, `books` judges each commit, and `balance` compares what is left with Stripe's ledger and with what staff are shown.

mod balance;
mod bill;
mod books;
mod cashier;
mod credits;
mod errands;
mod stripe;

use serde_json::{Value, json};

pub use self::cashier::Cashier;
pub use self::errands::{MONEY_ERRANDS, MoneyErrand};
use super::callers::business;
use crate::shop::with;

/// How each violation starts that the checks in this folder find.
pub const MARK: &str = "money: ";
const HOLD_MINUTES: i64 = 12;

/// The simulated business, with deposits of different sizes, and packs that soon run out or end.
pub fn file() -> Value {
    let mut file = business(&[]);
    for (n, deposit) in [(0, json!(20)), (1, json!("30%")), (2, json!(10)), (4, json!(5))] {
        file["services"][n]["deposit"] = deposit;
    }
    let rules = json!({"hold_minutes": HOLD_MINUTES, "late_cancel": "allow"});
    file["rules"] = with(file["rules"].take(), rules);
    let packs = json!([
        {"id": "pair", "name": "Pair", "services": ["cut", "yoga"], "count": 2, "price": 101, "valid_days": 90},
        {"id": "brief", "name": "Brief", "services": ["cut", "nails"], "count": 1, "price": 40, "valid_days": 3},
    ]);
    with(file, json!({"packs": packs}))
}
