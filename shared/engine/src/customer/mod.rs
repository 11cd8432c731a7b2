//! Decisions about customers, shared by the tools and the staff actions.

pub mod belongings;
pub mod carers;
pub mod change;
pub mod eligibility;
pub mod history;
pub mod identify;
pub mod messages;
pub mod note;
pub mod numbers;
pub mod pack_view;
pub mod profile;
pub mod regulars;
pub mod review;
pub mod search;
pub mod shared_bar;
pub mod waitlist;
