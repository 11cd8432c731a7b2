//! A call as it reaches the engine: who is asking, and for what.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::base::id::{self, BusinessId};
use slotkeeper_store::{Stored, StoredConfig};

use super::host::Host;
use super::world::World;

/// What the router sends to a tool's function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    /// However often a call with this id is delivered, it is applied and logged once.
    pub id: String,
    pub business: BusinessId,
    /// The business file, which was read together with the caller's key. That saves the tool a round trip. A change commits
    /// only if the file is still current.
    pub config: Stored<StoredConfig>,
    /// Who is calling, as the log names them.
    pub actor: String,
    pub caller: Caller,
    pub tool: String,
    pub arguments: Value,
    /// Separate calls with the same key count as one change.
    pub idempotency_key: Option<String>,
    #[serde(default)]
    pub host: Host,
}

/// Who is asking, once their credentials have been checked. The fields are those of a [`Call`].
#[derive(Clone, Debug)]
pub struct Requester {
    pub business: BusinessId,
    pub config: Stored<StoredConfig>,
    pub actor: String,
    pub caller: Caller,
}

impl Requester {
    /// Their call of `tool`, with a new id.
    pub fn call(self, world: &World, tool: &str, arguments: Value) -> Call {
        Call {
            id: id::secret(&mut world.rng()),
            business: self.business,
            config: self.config,
            actor: self.actor,
            caller: self.caller,
            tool: tool.into(),
            arguments,
            idempotency_key: None,
            host: Host::default(),
        }
    }
}
