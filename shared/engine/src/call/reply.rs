//! What a caller gets back, and the ways that deciding can fail.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::By;
use slotkeeper_store::Fault;

use crate::CallContext;
use crate::view::Alternative;

#[derive(Debug)]
pub enum Failure {
    /// A rule said no. A time that cannot be had comes with others that can.
    Refused(Refusal, Option<Vec<Alternative>>),
    /// Goes to the function's log. The caller sees only `unavailable`.
    Fault(Fault),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal, None)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// `{"ok": true, ...}` or `{"ok": false, "error": CODE, "message": ...}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply(pub Value);

impl Reply {
    /// With what is personal still marked.
    pub fn success(output: &impl Serialize) -> Result<Self, Fault> {
        let mut fields = Map::from_iter([("ok".into(), true.into())]);
        if let Value::Object(output) = serde_json::to_value(output)? {
            fields.extend(output);
        }
        Ok(Self(fields.into()))
    }

    pub fn refusal(refusal: &Refusal) -> Self {
        let mut reply = serde_json::json!({"ok": false, "error": refusal.code(), "message": refusal.to_string()});
        if let Refusal::BadConfig(mistake) = refusal {
            reply["path"] = mistake.path.clone().into();
        }
        if let Refusal::Strict(_) = refusal {
            reply["overridable"] = true.into();
        }
        Self(reply)
    }

    /// With what helps the caller on.
    pub(super) fn refusal_in(context: &CallContext, refusal: &Refusal, alternatives: Option<Vec<Alternative>>) -> Self {
        let Self(mut reply) = Self::refusal(refusal);
        if refusal.is_about_a_date() {
            reply["today"] = context.today().to_string().into();
        }
        if refusal.needs_staff() && context.business.takes_messages && context.actor().by() == By::Customer {
            reply["message"] = format!("{refusal} You can also offer leave_message, to pass this on to staff.").into();
        }
        if matches!(refusal, Refusal::ClassFull) && context.business.waitlist && context.actor().by() == By::Customer {
            reply["message"] = format!("{refusal} You can also offer join_waitlist.").into();
        }
        if let Some(alternatives) = alternatives {
            reply["alternatives"] = serde_json::json!(alternatives);
        }
        Self(reply)
    }

    pub fn is_ok(&self) -> bool {
        self.0["ok"] == true
    }

    pub fn error(&self) -> Option<&str> {
        self.0["error"].as_str()
    }
}
