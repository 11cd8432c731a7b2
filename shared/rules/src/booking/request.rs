//! A customer's late move or cancellation, which waits for staff to approve it.

use serde::{Deserialize, Serialize};

use crate::base::id::RequestId;
use crate::base::time::Instant;
use crate::booking::plan::Plan;
use crate::booking::verification::Verification;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangeRequest {
    pub id: RequestId,
    pub asked_at: Instant,
    pub asks: Asks,
}

/// The change that the customer asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Asks {
    Cancel,
    Reschedule {
        to: Box<Plan>,
        #[serde(rename = "pool")]
        verification: Verification,
    },
}

impl Asks {
    pub fn name(&self) -> &'static str {
        if self.plan().is_some() { "reschedule" } else { "cancel" }
    }

    /// The plan that the booking would move to. Returns `None` for a cancellation.
    pub fn plan(&self) -> Option<&Plan> {
        if let Self::Reschedule { to, .. } = self { Some(to) } else { None }
    }
}
