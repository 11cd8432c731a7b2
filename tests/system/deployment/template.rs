//! The template keeps up with the code.

use std::path::{Path, PathBuf};
use std::process::Command;

use slotkeeper_router::function_name;

pub(super) fn at_root(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

#[test]
fn every_tool_has_a_binary() {
    for tool in slotkeeper_tools::ALL {
        let path = format!("functions/tools/src/bin/{}.rs", function_name("slotkeeper", tool));
        let main = std::fs::read_to_string(at_root(&path)).expect(&path);
        assert!(main.contains(&format!("::{}::TOOL", tool.handler.name)), "{path}");
    }
}

#[test]
fn the_tool_functions_do_not_depend_on_what_only_other_programs_need() {
    let arguments = ["tree", "--frozen", "-p", "slotkeeper-tool-functions", "--edges", "normal", "--prefix", "none"];
    let tree = String::from_utf8(Command::new(env!("CARGO")).args(arguments).output().unwrap().stdout).unwrap();
    let has = |name: &&str| tree.lines().any(|line| line.starts_with(&format!("{name} v")));
    assert!(has(&"aws-sdk-dynamodb"));
    let others = [
        "aws-sdk-lambda",
        "aws-sdk-s3",
        "aws-sdk-sns",
        "aws-sdk-ssm",
        "axum",
        "calamine",
        "dynoxide-rs",
        "lambda_http",
        "regex",
        "reqwest",
        "rmcp",
    ];
    assert_eq!(others.into_iter().find(has), None);
}
