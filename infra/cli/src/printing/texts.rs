//! Prints what customers were texted, and whom a text did not reach.

use serde_json::Value;

use super::tables::{UNTOLD, list, table, text};

/// The parts of `pending` that are about texts. One with nothing to say is left out.
pub fn pending(reply: &Value) -> impl Iterator<Item = String> {
    let failing = &reply["texts_failing"];
    let failing = failing
        .is_object()
        .then(|| format!("Texts have been failing since {}. {}", text(&failing["since"]), text(&failing["why"])));
    let untold = list(&reply["untold"]);
    let untold = (!untold.is_empty())
        .then(|| format!("Not told of a change (ring them, and then mark-told ID)\n{}", table(untold, UNTOLD, "")));
    failing.into_iter().chain(untold)
}

/// The `texts` of one booking. It is empty if there is nothing to say.
pub fn of_booking(texts: &Value) -> String {
    let mut lines = vec![];
    if texts["last"].is_object() {
        let [at, outcome, error, words] = ["at", "outcome", "error", "words"].map(|name| text(&texts["last"][name]));
        lines.push(format!("Last text, at {at}: {outcome}. {error}").trim_end().to_owned());
        lines.push(format!("  {words}"));
    }
    if texts["waiting"] == true {
        lines.push("A text about the latest change has not gone yet.".into());
    }
    if texts["untold"].is_string() {
        lines.push(format!("The customer has not been told, so ring them. {}", text(&texts["untold"])));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_text_that_did_not_arrive_is_shown_with_its_error_and_words() {
        let last = json!({"at": "12:00", "outcome": "undelivered", "error": "Blocked.", "words": "Hello"});
        let shown = of_booking(&json!({"last": last, "waiting": false, "untold": "It was blocked."}));
        let wanted = "Last text, at 12:00: undelivered. Blocked.\n  Hello\n\
                      The customer has not been told, so ring them. It was blocked.";
        assert_eq!(shown, wanted);
    }

    #[test]
    fn pending_names_whom_to_ring_and_says_nothing_when_all_is_well() {
        let booking = json!({"id": "BK-1", "customer": "Carla", "phone": "+5511955550100", "status": "cancelled"});
        let shown: String = pending(&json!({"untold": [{"booking": booking, "why": "Opted out."}]})).collect();
        assert!(shown.ends_with("BK-1  Carla     +5511955550100  cancelled  Opted out."), "{shown}");
        assert_eq!(pending(&json!({"untold": [], "texts_failing": null})).count(), 0);
    }
}
