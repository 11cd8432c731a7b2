//! The phone number that goes with each name of a client list, for the appointments that have none.

use std::collections::HashMap;

use slotkeeper_rules::base::person_name::PersonName;

/// By [`PersonName::key`], an entry for each title that the name is listed with.
#[derive(Default)]
pub struct NumbersByName(HashMap<String, Vec<Entry>>);

struct Entry {
    name: PersonName,
    /// This is `None` for a client with no number, and for a name that several clients share.
    phone: Option<String>,
    is_shared: bool,
}

impl NumbersByName {
    pub(super) fn add(&mut self, name: &str, phone: Option<&str>) {
        let name = PersonName::parse(name);
        let entries = self.0.entry(name.key()).or_default();
        let Some(known) = entries.iter_mut().find(|it| it.name.title() == name.title()) else {
            entries.push(Entry { name, phone: phone.map(String::from), is_shared: false });
            return;
        };
        if known.phone.as_deref() != phone {
            known.phone = None;
            known.is_shared = true;
        }
    }

    /// The entry with the name's own title, or else each one that it could be.
    fn entries(&self, name: &str) -> Vec<&Entry> {
        // Parsing a name is slow, and most imports have no client list.
        if self.0.is_empty() {
            return vec![];
        }
        let name = PersonName::parse(name);
        let entries = self.0.get(&name.key()).into_iter().flatten();
        match entries.clone().find(|it| it.name.title() == name.title()) {
            Some(exact) => vec![exact],
            None => entries.filter(|it| it.name.is_same_as(&name)).collect(),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        !self.entries(name).is_empty()
    }

    /// Whether the name could be more than one client's.
    pub fn is_shared(&self, name: &str) -> bool {
        let entries = self.entries(name);
        entries.len() > 1 || entries.iter().any(|it| it.is_shared)
    }

    /// The number of the only client who has this name.
    pub fn of(&self, name: &str) -> Option<&str> {
        let [only] = self.entries(name)[..] else { return None };
        only.phone.as_deref()
    }
}
