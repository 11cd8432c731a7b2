//! Puts into a client's name the title and the suffix that her line has in cells of their own.

use slotkeeper_rules::base::name::words;
use slotkeeper_rules::base::person_name::PersonName;

use crate::file::Line;
use crate::values::words::WORDS;

/// "Mr John Smith Jr." for "John Smith". A job title or a degree is left out, since no one would book under it.
pub fn added_to(name: String, line: &Line) -> String {
    let titled = line.get("name_prefix").and_then(|title| with_title(&name, title)).unwrap_or(name);
    line.get("name_suffix").and_then(|cell| with_suffix(&titled, cell)).unwrap_or(titled)
}

/// `None` if the name has a title already, or if `title` would make it another name.
fn with_title(name: &str, title: &str) -> Option<String> {
    let titled = match name.split_once(',') {
        Some((surname, given)) if !WORDS.words.after_a_name.has(given) => {
            format!("{surname}, {title} {}", given.trim())
        }
        _ => format!("{title} {name}"),
    };
    let [before, after] = [name, titled.as_str()].map(PersonName::parse);
    (before.title().is_none() && after.title().is_some() && before.key() == after.key()).then_some(titled)
}

/// `None` if the cell has no suffix such as "Jr", or the name ends with it already.
fn with_suffix(name: &str, cell: &str) -> Option<String> {
    let suffix = cell.split([',', ' ']).find(|it| WORDS.words.generations.has(it))?;
    (!words(name).ends_with(&words(suffix))).then(|| format!("{name} {suffix}"))
}
