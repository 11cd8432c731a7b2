//! What the program that runs a call supplies to it, apart from the database.

use std::fmt;
use std::sync::Arc;

use futures::future::BoxFuture;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_store::Fault;
use slotkeeper_store::verify::Checkpoint;

use crate::secrets::Secrets;

/// Tools use only the two sites, so those are all that the router sends to their functions.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Host {
    /// Where a webhook or a calendar's address may point.
    #[serde(skip)]
    pub url_policy: UrlPolicy,
    /// The origin that new links name, such as a calendar feed's or a deposit's.
    pub site: Option<String>,
    /// The origin of the hosted desk, if there is one. Invitations lead there, and so do the owner's assistant's links.
    pub desk_site: Option<String>,
    #[serde(skip)]
    pub checkpoints: Option<Arc<dyn Checkpoints>>,
    /// Where outside services' secrets are kept. An operation changes them through `context.secrets`.
    #[serde(skip)]
    pub secrets: Option<Arc<dyn Secrets>>,
    /// Only the embedded database needs this. DynamoDB's indexes cannot be edited apart from their table.
    #[serde(skip)]
    pub index_repair: Option<Arc<IndexRepair>>,
}

/// Where checkpoints of the log are kept. It is a trait so that the tools' functions link no S3 client.
pub trait Checkpoints: Send + Sync {
    fn latest<'a>(&'a self, business: &'a BusinessId) -> BoxFuture<'a, Result<Option<Checkpoint>, Fault>>;
}

/// Rebuilds the log's indexes if someone has edited them, perhaps to hide an entry. Running it twice is harmless.
pub type IndexRepair = dyn Fn() -> Result<(), Fault> + Send + Sync;

impl fmt::Debug for Host {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Host").field("site", &self.site).field("desk_site", &self.desk_site).finish_non_exhaustive()
    }
}

impl Host {
    /// Fails in a program that has no access to secrets, such as the hosted desk or a tool's function.
    pub fn secrets(&self) -> Result<&dyn Secrets, Fault> {
        self.secrets.as_deref().ok_or_else(|| Fault::permanent("this program has no access to secrets"))
    }

    /// Call this before the first page of the log is read.
    pub fn repair_log_indexes(&self) -> Result<(), Fault> {
        self.index_repair.as_ref().map_or(Ok(()), |repair| repair())
    }

    pub(crate) async fn latest_checkpoint(&self, business: &BusinessId) -> Result<Option<Checkpoint>, Fault> {
        match &self.checkpoints {
            Some(checkpoints) => checkpoints.latest(business).await,
            None => Ok(None),
        }
    }
}
