//! Who may do what.

pub mod account;
pub mod caller;
pub mod feed;
pub mod grant;
pub mod key;
pub mod link;
pub mod oauth;
pub mod pass;
pub mod pay_link;
pub mod permission;
pub mod quota;
pub mod role;
pub mod site;
pub mod url_policy;
