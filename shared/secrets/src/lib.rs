//! Where the secrets of outside services are kept, so that reading the tables does not reveal them.
//!
//! The engine's [`Secrets`] says what each of these places does. They are apart from it so that the tools' functions link no
//! Parameter Store client.

mod cache;
mod folder;
mod memory;
mod parameter_store;
mod path;

use std::sync::Arc;

use slotkeeper_engine::Secrets;

use self::cache::Cached;
pub use self::folder::Folder;
pub use self::memory::InMemory;
use self::parameter_store::ParameterStore;

/// Opens the secrets at `location`, which is `ssm:/PREFIX` or a folder.
pub fn at(location: &str, aws: &aws_config::SdkConfig) -> Arc<dyn Secrets> {
    match location.strip_prefix("ssm:") {
        Some(prefix) => Arc::new(Cached::new(ParameterStore::new(aws, prefix))),
        None => Arc::new(Folder::new(location)),
    }
}
