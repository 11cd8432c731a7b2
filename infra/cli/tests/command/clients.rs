//! `connect` and `doctor`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::Desk;

#[test]
fn every_client_gets_whole_settings_and_a_key_only_if_it_takes_one() {
    let desk = Desk::salon();
    assert!(desk.refused(&["connect", "chatgpt"]).contains("slotkeeper invite"));
    let oauth = "[oauth]\nissuer = \"https://login.example.com\"\nusers = []\n";
    desk.write("business.toml", desk.read("business.toml") + oauth);
    desk.ok(&["apply", "business.toml"]);

    let unknown = desk.run(&["connect", "fax"]);
    assert_eq!(unknown.status, Some(2));
    let clients = unknown.err.split("choose from: ").nth(1).unwrap().lines().next().unwrap();
    for client in clients.split(", ") {
        let made = desk.json(&["connect", client, "--url", "https://salon.example.com/"]);
        let settings = made["settings"].as_str().unwrap();
        assert!(
            ["{url}", "{key}", "{signin_url}", "{stdio}"].iter().all(|hole| !settings.contains(hole)),
            "{settings}"
        );
        assert!(settings.contains("https://salon.example.com/mcp") || settings.contains("\"stdio\""), "{settings}");
        assert_eq!(
            made["key"].as_str().is_some_and(|key| settings.contains(key)),
            made["key_id"].is_string(),
            "{client}"
        );
    }
    assert_eq!(desk.json(&["connect", "vapi"])["role"], "customer");
}

#[test]
fn the_doctor_says_what_is_wrong() {
    let desk = Desk::salon();
    let key = desk.json(&["create-key", "--role", "customer"])["key"].take();
    let mut server = desk.command(&["serve", "--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let line = lines.next().unwrap().unwrap();
    let (url, key) = (line.rsplit(' ').next().unwrap(), key.as_str().unwrap());
    let cases = [
        (vec![url, "--key", key, "--caller", "+5511955550100"], 0, "counts as verified"),
        (vec![url, "--key", key, "--caller", "{{customer.number}}"], 1, "does not count"),
        (vec![url, "--key", "slk_wrong"], 1, "key was refused"),
        (vec![url], 1, "needs a key"),
        (vec![url.trim_end_matches("mcp"), "--key", key], 1, "ends in /mcp"),
    ];
    let mut results =
        Vec::from(cases.map(|(words, status, says)| (desk.run(&[&["doctor"], &words[..]].concat()), status, says)));
    server.kill().unwrap();
    server.wait().unwrap();
    results.push((desk.run(&["doctor", url]), 1, "cannot be reached"));
    for (ran, status, says) in results {
        assert!(ran.status == Some(status) && ran.out.contains(says), "{ran:?}");
    }
}
