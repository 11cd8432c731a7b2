//! The rules about packs and their credits, as the checker states them.

use serde_json::Value;

use super::bill::{cents, credits};
use super::books::{Books, Change};
use crate::shop::list_or_none;
use crate::simulation::revision::text;
use crate::simulation::rules::broken;

pub fn packs(customer: &Value) -> &[Value] {
    list_or_none(&customer["packs"])
}

impl Books {
    /// How many of a pack's credits no booking has.
    pub fn left(&self, pack: &Value) -> i64 {
        let spent = self.bookings.values().flat_map(credits).filter(|credit| credit["pack"] == pack["id"]);
        cents(&pack["credits"]) - spent.count() as i64
    }

    /// The record that a booking's customer now has, through any merges.
    fn customer_of(&self, booking: &Value) -> Option<&Value> {
        let record = |id: &Value| self.customers.get(id.as_str()?);
        std::iter::successors(record(&booking["customer"]["id"]), |it| record(&it["merged_into"])).take(100).last()
    }

    pub fn broken_credits(&self, change: &Change) -> Vec<&'static str> {
        let all = || self.customers.values().flat_map(packs);
        let before: Vec<&Value> = change.customers.iter().flat_map(|(old, _)| packs(old)).collect();
        let after = || change.customers.iter().flat_map(|(_, new)| packs(new));
        let added = after().filter(|pack| before.iter().all(|old| old["id"] != pack["id"])).count();
        let is_held_once = |pack: &&Value| all().filter(|it| it["id"] == pack["id"]).count() == 1;
        let is_as_adjusted = |pack: &Value| before.contains(&pack) || *change.asked("left") == self.left(pack);
        let mut found = broken([
            ("a pack was overspent", all().any(|pack| self.left(pack) < 0)),
            ("a pack was lost or doubled", change.tool != "erase" && !before.iter().all(is_held_once)),
            ("a pack came from nowhere", added > usize::from(["sell_pack", "set_pack"].contains(&change.tool))),
            (
                "a pack has not the credits that staff left it",
                change.tool == "set_pack" && !after().all(is_as_adjusted),
            ),
        ]);
        for (old, new, _) in &change.bookings {
            let hers = self.customer_of(new).map_or(&[][..], packs);
            let is_hers = |credit: &Value| hers.iter().any(|pack| pack["id"] == credit["pack"]);
            let is_erased = self.customer_of(new).is_none_or(|it| it["name"].is_null());
            let spent: Vec<&Value> = credits(new).iter().filter(|credit| !credits(old).contains(credit)).collect();
            let is_by_a_stranger = change.tool == "create_booking" && new["pool"] == "unverified";
            let date = text(&new["plan"]["promised"]).get(..10).unwrap_or_default();
            found.extend(broken([
                ("a booking has another customer's credit", !is_erased && !credits(new).iter().all(is_hers)),
                ("a stranger spent a credit", is_by_a_stranger && !spent.is_empty()),
                ("a credit outlasted its pack", credits(new).iter().any(|credit| text(&credit["until"]) < date)),
            ]));
        }
        found
    }
}
