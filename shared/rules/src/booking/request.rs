//! A late change, waiting for staff.

use serde::{Deserialize, Serialize};

use crate::base::id::RequestId;
use crate::base::time::Instant;
use crate::booking::plan::Plan;
use crate::booking::verification::Verification;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub id: RequestId,
    pub asked_at: Instant,
    pub asks: Asks,
}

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
