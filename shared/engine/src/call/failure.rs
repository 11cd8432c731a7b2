//! The ways that deciding a call can fail.

use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::Fault;

use crate::view::Alternative;

#[derive(Debug)]
pub enum Failure {
    /// A rule said no. If it refused a time, there are alternative times to offer.
    Refused(Refusal, Option<Vec<Alternative>>),
    /// Something broke. The fault goes to the function's log. The caller sees only `unavailable`.
    Fault(Fault),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal, None)
    }
}

impl From<BadInput> for Failure {
    fn from(bad_input: BadInput) -> Self {
        Refusal::from(bad_input).into()
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Failure {
    /// What the caller is told of a failure outside the engine's loop. A fault is logged here.
    pub fn into_refusal(self) -> Refusal {
        match self {
            Self::Refused(refusal, _) => refusal,
            Self::Fault(fault) => {
                tracing::error!(%fault, "unavailable");
                fault.refusal()
            }
        }
    }
}
