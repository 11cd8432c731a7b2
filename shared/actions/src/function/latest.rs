//! `latest`, which an open desk polls to learn whether anything has changed.
//!
//! Its reply says nothing about bookings or customers, so it is the one answer that is not logged.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_engine::view::stamp;
use slotkeeper_engine::{Call, Engine, Reply};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::Chain;
use slotkeeper_store::Fault;

use crate::action::Action;

pub const LATEST: &str = "latest";

#[derive(Serialize, JsonSchema)]
pub struct Latest {
    /// How many changes the diary has had.
    changes: u64,
    /// The day that the desk shows for now. In the small hours that can be yesterday's date.
    today: NaiveDate,
    now: String,
    /// The actions that the desk may offer the caller.
    may: Vec<&'static str>,
}

pub async fn answer(engine: &Engine, call: &Call) -> Result<Reply, Fault> {
    let business = call.config.business()?;
    let now = engine.world.now();
    let is_offered = |allowed: Allowed| matches!(allowed, Allowed::Desk(_)) && allowed.admits(&call.caller);
    Reply::success(&Latest {
        changes: engine.store.of(&call.business).head(&Chain::changes()).await?.seq,
        today: business.page_of(now),
        now: stamp(now, &business.zone),
        may: Action::ALL.iter().filter(|it| is_offered(it.handler().allowed)).map(|it| it.name()).collect(),
    })
}
