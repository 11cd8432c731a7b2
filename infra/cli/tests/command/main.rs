//! The `slotkeeper` command, run as a user runs it.

mod client_lists;
mod clients;
mod customers;
mod customers_out;
mod exports;
mod files;
mod importing_again;
mod other_diaries;
mod phone_columns;
mod places;
mod sheets;
mod titles;
mod twilio;
mod usage;
mod workbooks;

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A working folder with its own data, where the clock stands on a Monday morning.
struct Desk(TempDir);

#[derive(Debug)]
struct Ran {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Desk {
    fn empty() -> Self {
        Self(TempDir::new().expect("a folder"))
    }

    fn salon() -> Self {
        let desk = Self::empty();
        desk.ok(&["init"]);
        desk.ok(&["apply", "business.toml"]);
        desk
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), content).expect("a file");
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.0.path().join(name)).expect("a file")).into()
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_slotkeeper"));
        command
            .current_dir(self.0.path())
            .env_clear()
            .args(["--data", "data", "--now", "2027-01-11T08:00:00-03:00"])
            .args(words);
        command
    }

    fn run(&self, words: &[&str]) -> Ran {
        let output = self.command(words).output().expect("the command");
        let text = |bytes| String::from_utf8(bytes).expect("UTF-8");
        Ran { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    fn ok(&self, words: &[&str]) -> String {
        let ran = self.run(words);
        assert_eq!(ran.status, Some(0), "{ran:?}");
        ran.out
    }

    #[track_caller]
    fn refused(&self, words: &[&str]) -> String {
        let ran = self.run(words);
        assert_eq!(ran.status, Some(1), "{ran:?}");
        ran.err
    }

    /// For each booking, those of its `fields` that it has, with a `|` between them.
    fn diary(&self, fields: &[&str]) -> Vec<String> {
        let bookings = self.json(&["bookings", "--from", "2020-01-01"])["bookings"].take();
        let shown =
            |booking: &Value| fields.iter().filter_map(|field| booking[field].as_str()).collect::<Vec<_>>().join("|");
        let mut diary: Vec<String> = bookings.as_array().into_iter().flatten().map(shown).collect();
        diary.sort();
        diary
    }

    /// Takes a staff action as a program would.
    #[track_caller]
    fn invoke(&self, payload: Value) -> Value {
        self.write("payload", payload.to_string());
        let payload = std::fs::File::open(self.0.path().join("payload")).expect("a file");
        let output = self.command(&["invoke"]).stdin(payload).output().expect("the command");
        let reply: Value = serde_json::from_slice(&output.stdout).expect("JSON");
        assert_eq!(reply["ok"], true, "{reply}");
        reply
    }

    /// The only customer whom `query` finds.
    #[track_caller]
    fn customer(&self, query: &str) -> Value {
        let mut found = self.json(&["customers", query]);
        assert_eq!(found["total"], 1, "{found}");
        found["customers"][0].take()
    }

    #[track_caller]
    fn id_of(&self, query: &str) -> String {
        self.customer(query)["customer_id"].as_str().expect("an id").into()
    }

    fn names(&self) -> Vec<String> {
        let customers = self.json(&["customers"])["customers"].take();
        customers.as_array().into_iter().flatten().filter_map(|it| it["name"].as_str().map(String::from)).collect()
    }

    #[track_caller]
    fn json(&self, words: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[words, &["--json"]].concat())).expect("JSON")
    }
}
