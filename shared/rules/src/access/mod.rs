//! Who may do what.

pub mod calendar;
pub mod caller;
pub mod feed;
pub mod key;
pub mod link;
pub mod oauth;
pub mod permission;
pub mod quota;
pub mod role;
pub mod url_policy;
