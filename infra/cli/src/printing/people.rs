//! Prints the replies about the desk's people, with the ids that `sign-out` takes.

use serde_json::{Value, json};

use super::tables::{Column, PEOPLE, list, table, text};

const SIGN_INS: &[Column] = &[
    ("Id", &["/sign_in_id"]),
    ("Person", &["/person"]),
    ("Device or assistant", &["/name"]),
    ("Since", &["/since"]),
    ("Last used", &["/last_used"]),
];

pub fn listing(reply: &Value) -> String {
    let people = list(&reply["people"]);
    let mut sign_ins = vec![];
    for person in people {
        for mut sign_in in [list(&person["devices"]), list(&person["assistants"])].concat() {
            sign_in["person"] = json!(person["name"]);
            sign_ins.push(sign_in);
        }
    }
    let people = table(people, PEOPLE, "No one yet. Add someone with: slotkeeper invite NAME --role owner");
    if sign_ins.is_empty() { people } else { format!("{people}\n\n{}", table(&sign_ins, SIGN_INS, "")) }
}

pub fn signed_out(reply: &Value) -> String {
    let which = format!("{}'s {}", text(&reply["person"]), text(&reply["name"]));
    let others = table(list(&reply["also_ended"]), SIGN_INS, "");
    match (reply["dry_run"] == true, others.is_empty()) {
        (true, true) => format!("{which} would be signed out, and nothing else."),
        (true, false) => {
            format!("{which} would be signed out, with these that it added. To spare one, add --keep ID.\n{others}")
        }
        (false, true) => format!("{which} is signed out."),
        (false, false) => format!("{which} is signed out, with these that it added:\n{others}"),
    }
}
