//! The `[rules]` table of the business file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::business::deposit::DepositFrom;
use crate::business::quiet::QuietHours;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub slot_minutes: u32,
    pub min_notice_minutes: u32,
    pub max_days_ahead: u32,
    pub free_change_hours: u32,
    pub grace_minutes: u32,
    pub late_cancel: LateCancel,
    pub max_bookings_per_day: u32,
    pub max_upcoming_bookings: u32,
    pub reminder_hours: Vec<u32>,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    pub quiet_hours: QuietHours,
    #[serde(skip_serializing)]
    pub public_calls_per_minute: u32,
    #[serde(skip_serializing)]
    pub public_bookings_per_day: u32,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    pub texts_per_day: u32,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    pub travel_minutes: u32,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    pub deposit_from: DepositFrom,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    pub hold_minutes: u32,
}

// What becomes of a customer's cancellation inside the late window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LateCancel {
    Ask,
    Allow,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            slot_minutes: 15,
            min_notice_minutes: 120,
            max_days_ahead: 60,
            free_change_hours: 24,
            grace_minutes: 0,
            late_cancel: LateCancel::Ask,
            max_bookings_per_day: 2,
            max_upcoming_bookings: 10,
            reminder_hours: vec![24],
            quiet_hours: QuietHours::default(),
            public_calls_per_minute: 120,
            public_bookings_per_day: 20,
            texts_per_day: 500,
            travel_minutes: 0,
            deposit_from: DepositFrom::Everyone,
            hold_minutes: 30,
        }
    }
}
