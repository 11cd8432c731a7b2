//! What an open desk keeps asking. It says nothing of the diary, and so is the one answer that is not logged.

use serde_json::json;
use slotkeeper_engine::view::clock;
use slotkeeper_engine::{Call, Engine, Reply};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::Chain;
use slotkeeper_store::Fault;

use crate::Action;

pub const LATEST: &str = "latest";

/// How many changes there have been, the business's time, and the actions that the desk may offer the caller.
pub async fn answer(engine: &Engine, call: &Call) -> Result<Reply, Fault> {
    let head = engine.store.of(&call.business).head(&Chain::changes()).await?;
    let wall = call.config.business()?.zone.wall(engine.world.now());
    let is_offered = |allowed: Allowed| matches!(allowed, Allowed::Desk(_)) && allowed.admits(&call.caller);
    let may: Vec<_> = Action::ALL.iter().filter(|it| is_offered(it.handler().allowed)).map(|it| it.name()).collect();
    Ok(Reply(json!({"ok": true, "changes": head.seq, "today": wall.date(), "time_now": clock(wall), "may": may})))
}
