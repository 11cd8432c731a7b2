//! What a caller gets back.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::Fault;

use crate::call::problem::Problem;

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
