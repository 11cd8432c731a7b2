//! The role of a key, or of someone who has signed in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::id::StaffId;
use crate::base::refusal::{BadInput, Refusal};
use crate::business::Business;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Customer,
    FrontDesk,
    Owner,
    Professional,
}

impl Role {
    /// The staff member that the role is confined to. Fails if a professional names none, or if any other role names
    /// one.
    pub fn holder(self, business: &Business, staff: Option<&str>) -> Result<Option<StaffId>, Refusal> {
        match (self, staff) {
            (Self::Professional, Some(staff)) => Ok(Some(business.member(staff)?.id.clone())),
            (Self::Professional, None) => Err(BadInput::RoleNeedsStaff.into()),
            (_, Some(_)) => Err(BadInput::OnlyForRole { argument: "staff".into(), role: "professional" }.into()),
            (_, None) => Ok(None),
        }
    }
}
