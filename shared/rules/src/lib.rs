//! The booking rules. Nothing here does I/O, waits or reads a clock: callers pass in the time and what is stored.
//!
//! Each folder imports only those before it: `base`, `business`, `booking`, `customer`, `scheduling`, `lifecycle`,
//! `access`, `calendars`, `config`, `audit`, `events`, `report`.

pub mod access;
pub mod audit;
pub mod base;
pub mod booking;
pub mod business;
pub mod calendars;
pub mod config;
pub mod customer;
pub mod events;
#[cfg(test)]
mod fixture;
pub mod lifecycle;
pub mod report;
pub mod scheduling;

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    const FOLDERS: [&str; 12] = [
        "base",
        "business",
        "booking",
        "customer",
        "scheduling",
        "lifecycle",
        "access",
        "calendars",
        "config",
        "audit",
        "events",
        "report",
    ];

    #[test]
    fn each_folder_imports_only_those_before_it() {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let folders = fs::read_dir(&source).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
        assert_eq!(folders.count(), FOLDERS.len());
        for (n, folder) in FOLDERS.iter().enumerate() {
            for file in fs::read_dir(source.join(folder)).unwrap().map(|entry| entry.unwrap().path()) {
                let text = fs::read_to_string(&file).unwrap();
                let later = FOLDERS[n + 1..].iter().find(|later| text.contains(&format!("crate::{later}")));
                assert_eq!(later, None, "{}", file.display());
                assert!(!text.contains("crate::{") && !text.contains("super::super"), "{}", file.display());
            }
        }
    }
}
