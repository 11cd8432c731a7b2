//! Where outside services' secrets must and must not be, as the checker states it.

use crate::shop::Shop;
use crate::tables::scan;

/// Checks that every endpoint in use has its secret, and that no record holds one. A caller who dies may leave a spare secret.
pub fn broken(shop: &Shop) -> Vec<String> {
    let mut broken = vec![];
    for item in scan(&shop.database, "diary").iter().filter(|item| item.shelf() == "endpoints") {
        let id = item.text("sk");
        let endpoint = item.data();
        let target = &endpoint["target"];
        let needs_one = endpoint["removed"] == false && (target["webhook"].is_object() || target["texts"].is_object());
        if needs_one && !shop.secrets.contents().contains_key(&format!("endpoint/aurora/{id}")) {
            broken.push(format!("{id} is in use, and has no secret"));
        }
        if target["webhook"]["secret"].is_string() || target["texts"]["auth_token"].is_string() {
            broken.push(format!("the record of {id} holds its secret"));
        }
    }
    broken
}
