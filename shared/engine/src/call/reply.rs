//! What a caller gets back, and the ways that deciding can fail.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::Fault;

use crate::call::problem::Problem;
use crate::view::Alternative;

#[derive(Debug)]
pub enum Failure {
    /// A rule said no. If it refused a time, there are alternative times to offer.
    Refused(Refusal, Option<Vec<Alternative>>),
    /// Something broke. The fault goes to the function's log. The caller sees only `unavailable`.
    Fault(Fault),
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

/// The output of an operation that has nothing to report.
#[derive(Debug, Serialize, Deserialize)]
pub struct Done {}

/// An answer as JSON, ready to be sent: `{"ok": true, ...}` with the operation's output, or a [`Problem`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply(pub Value);

impl Reply {
    /// Any [`Personal`](crate::personal::Personal) value in `output` is still inside its mark.
    pub fn success(output: &impl Serialize) -> Result<Self, Fault> {
        let mut fields = Map::from_iter([("ok".into(), true.into())]);
        if let Value::Object(output) = serde_json::to_value(output)? {
            fields.extend(output);
        }
        Ok(Self(fields.into()))
    }

    pub fn refusal(refusal: &Refusal) -> Self {
        Self::problem(&refusal.clone().into())
    }

    pub fn problem(problem: &Problem) -> Self {
        Self(serde_json::json!(problem))
    }

    pub fn is_ok(&self) -> bool {
        self.0["ok"] == true
    }

    pub fn error(&self) -> Option<&str> {
        self.0["error"].as_str()
    }
}
