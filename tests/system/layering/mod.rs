//! Modules depend on one another in one direction only, so that each can be read without those that use it.

mod imports;

use std::fs;
use std::path::{Path, PathBuf};

use imports::{circles, sibling_uses};

/// The folders of `shared/rules`, lowest first.
const RULES_FOLDERS: [&str; 12] = [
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

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the workspace")
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).expect("a folder").map(|entry| entry.expect("an entry").path())
}

#[test]
fn no_crate_has_an_import_circle_between_sibling_modules() {
    let crates = ["shared", "functions", "infra"].into_iter().flat_map(|folder| entries(&workspace().join(folder)));
    let roots: Vec<PathBuf> =
        crates.flat_map(|it| [it.join("src/lib.rs"), it.join("src/main.rs")]).filter(|root| root.exists()).collect();
    assert!(roots.contains(&workspace().join("shared/store/src/lib.rs")));
    let mut found = vec![];
    for root in roots {
        let name = root.strip_prefix(workspace()).unwrap().display();
        found.extend(circles(&sibling_uses(&root)).iter().map(|circle| format!("{name}: {circle}")));
    }
    assert!(
        found.is_empty(),
        "Move what both need into a module of its own, or into their parent:\n{}",
        found.join("\n")
    );
}

#[test]
fn each_folder_of_the_rules_imports_only_those_before_it() {
    let source = workspace().join("shared/rules/src");
    assert_eq!(entries(&source).filter(|entry| entry.is_dir()).count(), RULES_FOLDERS.len());
    let uses = sibling_uses(&source.join("lib.rs"));
    for (position, folder) in RULES_FOLDERS.iter().enumerate() {
        for used in uses.get(*folder).into_iter().flatten() {
            assert!(RULES_FOLDERS[..position].contains(&used.as_str()), "{folder} imports {used}");
        }
    }
}

#[test]
fn a_circle_is_found_however_its_imports_are_written() {
    let circle: &[&str] = &["a -> b", "b -> a"];
    // Each row is added to a crate in which `a` uses `b`.
    let table = [
        ("mod b { use crate::a::A; }", circle),
        ("mod b { use super::{a::{self as first}}; }", circle),
        ("mod b { fn f(_: Vec<crate::a::A>) {} }", circle),
        ("pub use a::A; mod b { use crate::A; }", circle),
        ("pub use a::*; mod b { use crate::A; }", circle),
        ("mod b { mod inner { use crate::a::A; } }", circle),
        ("mod b { use crate::c; } mod c { use crate::a; }", &["a -> b", "b -> c", "c -> a"]),
        ("struct Parent(a::A); mod b { use crate::Parent; }", &[]),
        ("mod b { #[cfg(test)] mod tests { use crate::a::A; } }", &[]),
    ];
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("lib.rs");
    fs::write(folder.path().join("a.rs"), "use crate::b; pub struct A;").unwrap();
    for (rest, expected) in table {
        fs::write(&root, format!("mod a; {rest}")).unwrap();
        assert_eq!(circles(&sibling_uses(&root)), expected, "{rest}");
    }
}
