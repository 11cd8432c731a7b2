//! The one loop through which every call runs, and what a tool or staff action supplies to answer one.

pub mod booking;
mod call;
pub mod customer;
pub mod report;
pub mod view;

pub use booking::blocking::Blocked;
pub use booking::create::{Booked, Party};
pub use booking::moving::Moved;
pub use booking::search;
pub use booking::steps::Decided;
pub use call::context::CallContext;
pub use call::problem::Problem;
pub use call::reply::{Failure, Reply};
pub use call::run::Engine;
pub use call::world::World;
pub use call::{arguments, names, notes, personal, schema};
pub use customer::search as customers;

use futures::future::BoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_store::{Stored, StoredConfig};

/// What the router sends to a tool's function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    /// However often a call with this id is delivered, it is applied and logged once.
    pub id: String,
    pub business: BusinessId,
    /// Read with the key, which saves the tool a round trip. A change commits only if it is still current.
    pub config: Stored<StoredConfig>,
    /// Who is calling, for the log.
    pub actor: String,
    pub caller: Caller,
    pub tool: String,
    pub arguments: Value,
    /// Makes separate calls count as one change.
    pub idempotency_key: Option<String>,
    /// Where the staff function lets a webhook point.
    #[serde(skip)]
    pub url_policy: UrlPolicy,
}

/// How a call may touch the diary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteMode {
    /// It changes no record, so it adds nothing to the `changes` chain. It may write scratch items, such as a waitlist entry.
    NoChanges,
    /// Its write conditions cover all that it decides on.
    Changes,
    /// Likewise, but so seldom that the end of the log is not read in advance.
    SeldomChanges,
    /// It decides on more than conditions can cover, so it commits only if no other change came in between, or if it can
    /// take those changes in, as a new file or a block can.
    ChangesAlone,
}

/// A tool or staff action. The type is its arguments, and its doc comment is its description.
pub trait Operation: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &'static str;
    const WRITE_MODE: WriteMode;
    const ALLOWED: Allowed;
    /// False for the calls that mend a stored file. If it cannot be read, they get a blank business.
    const NEEDS_FILE: bool = true;
    type Output: Serialize;

    /// Loads, decides, and notes any writes in the context's unit of work. It runs again after a lost race,
    /// so it must have no other effect.
    fn decide(self, context: &mut CallContext) -> impl Future<Output = Result<Self::Output, Failure>> + Send;
}

type Decide = for<'t, 'a> fn(&'t mut CallContext<'a>) -> BoxFuture<'t, Result<Reply, Failure>>;

/// An [`Operation`] with its type erased, so that the loop is compiled once.
#[derive(Debug)]
pub struct Handler {
    pub name: &'static str,
    pub write_mode: WriteMode,
    pub allowed: Allowed,
    needs_file: bool,
    pub input_schema: fn() -> schema::Schema,
    decide: Decide,
}

impl Handler {
    pub const fn of<T: Operation>() -> Self {
        Self {
            name: T::NAME,
            write_mode: T::WRITE_MODE,
            allowed: T::ALLOWED,
            needs_file: T::NEEDS_FILE,
            input_schema: schema::of_arguments::<T>,
            decide: decide::<T>,
        }
    }
}

fn decide<'t, T: Operation>(context: &'t mut CallContext<'_>) -> BoxFuture<'t, Result<Reply, Failure>> {
    Box::pin(async move {
        let given = &context.call.arguments;
        let operation: T = match T::ALLOWED {
            Allowed::Roles(_) => arguments::read_from_a_model(given, context.business)?,
            Allowed::Desk(_) | Allowed::Staff => arguments::read(given)?,
        };
        Ok(Reply::success(&operation.decide(context).await?)?)
    })
}
