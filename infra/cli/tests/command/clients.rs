//! `connect` and `doctor`, and what programs get from `stdio` and `invoke`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};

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

#[test]
fn what_a_client_changes_over_stdio_shows_at_a_running_server() {
    let (desk, phone) = (Desk::salon(), "+5511955550177");
    let key = desk.json(&["create-key", "--role", "front_desk"])["key"].take();
    let booked = desk.json(&["book", "manicure", "2027-01-15", "14:00", "--name", "Lia Prado", "--phone", phone]);
    let (key, id) = (key.as_str().unwrap(), booked["booking"]["id"].as_str().unwrap());
    let call = |tool: &str, arguments: Value| {
        let params = json!({"name": tool, "arguments": arguments});
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    };

    let mut server = desk.command(&["serve", "--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let line = lines.next().unwrap().unwrap();
    let host = line.rsplit("http://").next().unwrap().trim_end_matches("/mcp");
    let served = || {
        let body = call("find_bookings", json!({"customer_phone": phone})).to_string();
        let request = format!(
            "POST /mcp HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {key}\r\nConnection: close\r\n\
             MCP-Protocol-Version: 2025-11-25\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        let (mut stream, mut response) = (TcpStream::connect(host).unwrap(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    };
    let before = served();

    let mut stdio = desk.command(&["stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (stdio.stdin.take().unwrap(), BufReader::new(stdio.stdout.take().unwrap()).lines());
    let hello =
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    for message in [
        json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        call("cancel_booking", json!({"booking_id": id, "customer_phone": phone})),
    ] {
        writeln!(input, "{message}").unwrap();
    }
    // The end of input ends the session, so it stays open until the call is answered.
    let answer = output.nth(1).and_then(Result::ok).unwrap_or_default();
    drop(input);
    stdio.wait().unwrap();
    let after = served();
    server.kill().unwrap();
    server.wait().unwrap();

    assert!(before.contains(id), "{before}");
    assert!(answer.contains(r#""status":"cancelled""#), "{answer}");
    assert!(after.contains(r#""bookings":[]"#), "{after}");
}

#[test]
fn invoke_prints_the_reply_and_exits_with_one_if_it_is_a_refusal() {
    let desk = Desk::salon();
    for (action, is_done, status) in [("keys", true, 0), ("revoke_key", false, 1)] {
        desk.write("payload", json!({"action": action}).to_string());
        let payload = std::fs::File::open(desk.0.path().join("payload")).unwrap();
        let output = desk.command(&["invoke"]).stdin(payload).output().unwrap();
        let reply: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((reply["ok"].as_bool(), output.status.code()), (Some(is_done), Some(status)), "{reply}");
    }
}
