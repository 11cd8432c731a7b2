//! What an open desk keeps asking. It says nothing of the diary, and so is the one answer that is not logged.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_engine::view::stamp;
use slotkeeper_engine::{Call, Engine, Reply};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::Chain;
use slotkeeper_store::Fault;

use crate::Action;

pub const LATEST: &str = "latest";

#[derive(Serialize, JsonSchema)]
pub struct Latest {
    /// How many there have been.
    changes: u64,
    /// The page that the present is on.
    today: NaiveDate,
    now: String,
    /// The actions that the desk may offer the caller.
    may: Vec<&'static str>,
}

pub async fn answer(engine: &Engine, call: &Call) -> Result<Reply, Fault> {
    let (business, now) = (call.config.business()?, engine.world.now());
    let is_offered = |allowed: Allowed| matches!(allowed, Allowed::Desk(_)) && allowed.admits(&call.caller);
    Reply::success(&Latest {
        changes: engine.store.of(&call.business).head(&Chain::changes()).await?.seq,
        today: business.page_of(now),
        now: stamp(now, &business.zone),
        may: Action::ALL.iter().filter(|it| is_offered(it.handler().allowed)).map(|it| it.name()).collect(),
    })
}
