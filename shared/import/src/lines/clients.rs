//! Reads a client list: the records that it makes, and the phone number that goes with each name.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use slotkeeper_rules::base::country::Country;
use slotkeeper_rules::base::name::fold;

use super::phones::{self, DoubtfulPhones};
use super::unread;
use crate::file::{FileKind, Grid, Line};
use crate::problems::BadRow;
use crate::wire::row::{ClientRow, Numbered};

#[derive(Default)]
pub struct ClientList {
    /// The clients who have a number. One who is on several lines is here once, with the first of those lines.
    pub clients: Vec<Numbered<ClientRow>>,
    pub bad: Vec<BadRow>,
    pub notes: ClientNotes,
    /// Each folded name's number. It is `None` for a client with no number, and for a name that several clients share.
    phones: HashMap<String, Option<String>>,
}

/// What the user should be warned of, in lines that are not bad.
#[derive(Default)]
pub struct ClientNotes {
    /// The lines that have a note or a bar, and no number to keep it under.
    pub without_phone: Vec<u64>,
    /// The names that several clients have.
    pub shared_names: BTreeSet<String>,
    pub doubtful_phones: DoubtfulPhones,
}

impl ClientList {
    /// It fails, with a question for the user, if a column that is not read seems to hold phone numbers.
    pub fn read(grid: &Grid, country: Country) -> anyhow::Result<Self> {
        unread::check_phones(grid, FileKind::Clients, country)?;
        let mut list = Self::default();
        // Where each name and number is in `list.clients`.
        let mut positions = HashMap::new();
        for line in grid.lines().filter(|line| !line.is_totals()) {
            let read = read_client(&line, country, &mut list.notes.doubtful_phones);
            // Even a line that is refused shows that its name is shared.
            if let Ok(name) = line.name() {
                let phone = read.as_ref().ok().map(|it| it.customer_phone.clone()).filter(|it| !it.is_empty());
                list.note_phone(name, phone);
            }
            match read {
                Err(message) => list.bad.push(BadRow::new(line.number, message)),
                Ok(client) if client.customer_phone.is_empty() => {
                    if client.barred || client.note.is_some() {
                        list.notes.without_phone.push(line.number);
                    }
                }
                Ok(client) => match positions.entry((fold(&client.customer_name), client.customer_phone.clone())) {
                    Entry::Vacant(position) => {
                        position.insert(list.clients.len());
                        list.clients.push((line.number, client));
                    }
                    Entry::Occupied(position) => {
                        let (_, first) = &mut list.clients[*position.get()];
                        first.note = join_notes(first.note.take().into_iter().chain(client.note));
                        first.barred |= client.barred;
                    }
                },
            }
        }
        Ok(list)
    }

    fn note_phone(&mut self, name: String, phone: Option<String>) {
        let known = self.phones.entry(fold(&name)).or_insert(phone.clone());
        if *known != phone {
            *known = None;
            self.notes.shared_names.insert(name);
        }
    }

    /// The number of the only client who has this name.
    pub(super) fn phone_of(&self, name: &str) -> Option<&str> {
        // Folding is slow, and most imports have no client list.
        if self.phones.is_empty() {
            return None;
        }
        self.phones.get(&fold(name))?.as_deref()
    }
}

/// The client's `customer_phone` is empty if the line has no number.
fn read_client(line: &Line, country: Country, doubtful: &mut DoubtfulPhones) -> Result<ClientRow, String> {
    line.check_width()?;
    let phone = phones::of_line(line, country)?;
    doubtful.note(line.number, phone.as_ref());
    let notes = ["alert", "notes", "bar_reason"].iter().filter_map(|column| line.text(column));
    Ok(ClientRow {
        customer_name: line.name()?,
        customer_phone: phone.map(|it| it.lookup.phone.to_string()).unwrap_or_default(),
        note: join_notes(notes.map(String::from)),
        barred: line.flag("barred")?.unwrap_or(false),
        ..ClientRow::default()
    })
}

fn join_notes(notes: impl Iterator<Item = String>) -> Option<String> {
    let mut notes: Vec<String> = notes.collect();
    notes.dedup();
    Some(notes.join(" / ")).filter(|it| !it.is_empty())
}
