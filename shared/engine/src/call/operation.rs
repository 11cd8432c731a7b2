//! What a tool or staff action supplies, so that the engine can run it.

use futures::future::BoxFuture;
use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::site::DeskPlace;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::{Access, Shelf};

use super::context::CallContext;
use super::failure::Failure;
use super::reply::Reply;
use super::{arguments, schema};
use crate::shelves;

/// How a call may touch the diary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteMode {
    /// It changes no record, so it adds nothing to the `changes` chain. It may write scratch items, such as a waitlist entry.
    NoChanges,
    /// It changes records, and its write conditions cover everything that its decision rests on.
    Changes,
    /// As `Changes`, but most calls change nothing, so the end of the `changes` chain is not read in advance.
    SeldomChanges,
    /// Its decision rests on more items than write conditions can cover. It commits only if no other change came in between,
    /// or if it can account for those changes afterwards, as a new business file or a block can.
    ChangesAlone,
}

/// A tool or staff action. The type is its arguments, and its doc comment is its description.
pub trait Operation: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &'static str;
    const WRITE_MODE: WriteMode;
    const ALLOWED: Allowed;
    /// The shelves that `decide` reads and writes. [`shelves`] has those of the common steps. The IAM statements in
    /// `template.yaml` are generated from this, and a debug build panics on any other request.
    const ACCESS: Access;
    /// False for the calls that repair the stored business file. If that file cannot be read, they get a blank business.
    const NEEDS_FILE: bool = true;
    /// For a tool whose refusals may have a `desk_url`.
    const DESK_FORM: Option<DeskForm> = None;
    type Output: Serialize + Send;

    /// Loads, decides, and notes any writes in the context's unit of work. It runs again after a lost race,
    /// so it must have no other effect.
    fn decide(self, context: &mut CallContext) -> impl Future<Output = Result<Self::Output, Failure>> + Send;
}

/// Finds the form at the desk in which staff could do what a call asked, although it got this refusal.
pub type DeskForm =
    for<'t, 'a> fn(&'t mut CallContext<'a>, &'t Refusal) -> BoxFuture<'t, Result<Option<DeskPlace>, Failure>>;

type Decide = for<'t, 'a> fn(&'t mut CallContext<'a>) -> BoxFuture<'t, Result<Reply, Failure>>;

/// An [`Operation`] with its type erased, so that the loop is compiled once.
#[derive(Debug)]
pub struct Handler {
    pub name: &'static str,
    pub write_mode: WriteMode,
    pub allowed: Allowed,
    /// The operation's own access, together with what the loop needs to run it.
    pub access: Access,
    pub(super) needs_file: bool,
    pub input_schema: fn() -> schema::Schema,
    /// Reads the call's JSON arguments, decides, and gives the output as JSON.
    pub(super) decide: Decide,
}

impl Handler {
    pub const fn of<T: Operation>() -> Self {
        Self {
            name: T::NAME,
            write_mode: T::WRITE_MODE,
            allowed: T::ALLOWED,
            access: T::ACCESS.and(access_of_the_loop(T::WRITE_MODE, T::ALLOWED)),
            needs_file: T::NEEDS_FILE,
            input_schema: schema::of_arguments::<T>,
            decide: decide::<T>,
        }
    }
}

/// The schemas of an action's arguments and reply, from which the desk's TypeScript types are generated.
pub struct Shape {
    pub name: &'static str,
    pub fields: fn(&mut SchemaGenerator) -> schemars::Schema,
    pub reply: fn(&mut SchemaGenerator) -> schemars::Schema,
}

impl Shape {
    pub const fn of<T: Operation<Output: JsonSchema>>() -> Self {
        Self { name: T::NAME, fields: T::json_schema, reply: T::Output::json_schema }
    }
}

const fn access_of_the_loop(write_mode: WriteMode, allowed: Allowed) -> Access {
    // A change is conditional on the business file's revision, and reads the file again after losing a race.
    let change = shelves::LOG_CALL.gets(&[Shelf::FileRevision, Shelf::Business]);
    // Staff may give an idempotency key, whose receipt is then looked up. A tool takes none.
    let change = if matches!(allowed, Allowed::Roles(_)) { change } else { change.gets(&[Shelf::Receipts]) };
    let access = match write_mode {
        WriteMode::NoChanges => shelves::LOG_CALL,
        WriteMode::Changes | WriteMode::SeldomChanges => change,
        WriteMode::ChangesAlone => change.gets(&[Shelf::Log]),
    };
    // The loop fills in the customer's note on any booking that it shows to staff.
    if matches!(allowed, Allowed::Roles(_)) { access } else { access.and(shelves::SHOW_BOOKINGS) }
}

fn decide<'t, T: Operation>(context: &'t mut CallContext<'_>) -> BoxFuture<'t, Result<Reply, Failure>> {
    Box::pin(async move {
        let given = &context.call.arguments;
        let operation: T = match T::ALLOWED {
            Allowed::Roles(_) => arguments::read_from_a_model(given, context.business)?,
            Allowed::Desk(_) | Allowed::Staff => arguments::read(given)?,
        };
        let decided = operation.decide(context).await;
        if let (Err(Failure::Refused(refusal, _)), Some(desk_form)) = (&decided, T::DESK_FORM) {
            context.desk_url = match desk_form(context, refusal).await {
                Ok(form) => form.and_then(|form| context.link_to(&form)),
                Err(Failure::Refused(..)) => None,
                Err(fault) => return Err(fault),
            };
        }
        let output = decided?;
        context.fill_records().await?;
        Ok(Reply::success(&output)?)
    })
}
