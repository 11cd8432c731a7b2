//! What the `import` and `import_clients` actions are sent, and what they answer.

pub mod result;
pub mod row;
