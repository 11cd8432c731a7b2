//! Who may call, and what each caller may see and do.

mod assistants;
mod callers;
mod keys;
mod own_domain;
mod parts;
mod people;
mod public;
mod rates;
mod roles;
mod routes;
mod strangers;
