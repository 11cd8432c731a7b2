//! A refusal, together with whatever helps the caller to go on.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use slotkeeper_rules::base::refusal::{Explanation, Refusal};
use slotkeeper_rules::booking::By;
use slotkeeper_rules::business::Business;

use super::request::Call;
use crate::personal::Personal;
use crate::view::Alternative;

/// The answer to a call that was refused.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Problem {
    #[schemars(extend("const" = false))]
    ok: bool,
    #[serde(flatten)]
    pub explanation: Explanation,
    /// Where in the business file the mistake is.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Vec<String>>,
    /// Present if the same call would succeed without `strict`.
    #[serde(skip_serializing_if = "Option::is_none")]
    overridable: Option<bool>,
    /// Present if the agent may have the date wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    today: Option<NaiveDate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alternatives: Option<Vec<Alternative>>,
    /// For the owner's assistant, the form at the desk in which a person can set the rule aside.
    #[serde(skip_serializing_if = "Option::is_none")]
    desk_url: Option<Personal>,
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let path = if let Refusal::BadConfig(mistake) = &refusal { Some(mistake.path.clone()) } else { None };
        let overridable = matches!(refusal, Refusal::Strict { .. }).then_some(true);
        Self {
            ok: false,
            explanation: refusal.into(),
            path,
            overridable,
            today: None,
            alternatives: None,
            desk_url: None,
        }
    }
}

impl Problem {
    /// Adds what only the call can tell: today's date, the argument at fault, and what else an agent could offer.
    pub(super) fn in_call(
        self,
        call: &Call,
        business: &Business,
        today: NaiveDate,
        alternatives: Option<Vec<Alternative>>,
    ) -> Self {
        let today = self.refusal().is_about_a_date().then_some(today);
        let mut problem = Self { today, alternatives, ..self };
        let Explanation { message, refusal, field, .. } = &mut problem.explanation;
        if field.is_none() {
            *field = argument_at_fault(refusal, &call.arguments);
        }
        if call.caller.actor(business).by() == By::Customer {
            if refusal.needs_staff() && business.takes_messages {
                message.push_str(" You can also offer leave_message, to pass this on to staff.");
            }
            if *refusal == Refusal::ClassFull && business.waitlist {
                message.push_str(" You can also offer join_waitlist.");
            }
        }
        problem
    }

    pub(super) fn with_desk_url(mut self, url: Option<String>) -> Self {
        if url.is_some() {
            self.explanation.message.push_str(" Staff can set this aside at the desk: give the owner desk_url.");
        }
        Self { desk_url: url.map(Personal::once), ..self }
    }

    /// Whether the time that was asked for is what was refused, so that another time might do.
    pub fn is_about_the_time(&self) -> bool {
        self.alternatives.is_some()
    }

    pub fn refusal(&self) -> &Refusal {
        &self.explanation.refusal
    }
}

/// Finds the argument that a parser refused. For example, "2027-02-30" could have come from `date`, `new_date` or `until`.
/// If several arguments could be meant, it names none.
fn argument_at_fault(refusal: &Refusal, arguments: &Value) -> Option<String> {
    let is_typed = |value: &Value| value.as_str().is_some_and(|text| Some(text.trim()) == refusal.typed());
    let mut suspects = arguments.as_object()?.iter().filter(|(name, value)| match refusal {
        Refusal::BadPhone | Refusal::DoubtfulPhone | Refusal::HiddenNumber => *name == "customer_phone",
        _ => is_typed(value) || value.as_array().is_some_and(|items| items.iter().any(is_typed)),
    });
    let (name, _) = suspects.next()?;
    suspects.next().is_none().then(|| name.clone())
}
