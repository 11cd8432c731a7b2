//! Who may call a tool or a staff action.

use crate::access::caller::{Caller, Entrance};
use crate::access::role::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowed {
    /// A tool, for assistants with one of these roles.
    Roles(&'static [Role]),
    /// A staff action that the desk may take too, for people with one of these roles.
    Desk(&'static [Role]),
    /// A staff action that stays with the staff function and the command, as keys, the file and erasure do.
    Staff,
}

impl Allowed {
    /// Open to every role at the desk. A professional reaches only their own diary.
    pub const DIARY: Self = Self::Desk(&[Role::Owner, Role::FrontDesk, Role::Professional]);
    pub const FRONT_DESK: Self = Self::Desk(&[Role::Owner, Role::FrontDesk]);
    pub const OWNER: Self = Self::Desk(&[Role::Owner]);

    pub fn admits_role(self, role: Role) -> bool {
        matches!(self, Self::Roles(roles) if roles.contains(&role))
    }

    pub fn admits(self, caller: &Caller) -> bool {
        match caller.entrance {
            Entrance::Role | Entrance::Public => self.admits_role(caller.role),
            Entrance::Staff => matches!(self, Self::Desk(_) | Self::Staff),
            Entrance::Desk => matches!(self, Self::Desk(roles) if roles.contains(&caller.role)),
        }
    }
}
