//! A list of clients: the records that it makes, and the number that each name has.

use std::collections::{BTreeSet, HashMap};

use slotkeeper_import::Client;
use slotkeeper_rules::base::country::Country;
use slotkeeper_rules::base::name::fold;

use super::grid::{Grid, Line};
use super::phones::Doubtful;
use super::problems::BadRow;

#[derive(Default)]
pub struct ClientList {
    /// Those who have a number, each once, with their first line.
    pub clients: Vec<(u64, Client)>,
    pub bad: Vec<BadRow>,
    /// The lines of those who have a note or a bar, and no number to keep it under.
    pub unkept: Vec<u64>,
    /// The names that several clients have.
    pub shared: BTreeSet<String>,
    pub doubtful: Doubtful,
    /// By folded name. `None` for someone with no number, or a name that is shared.
    phones: HashMap<String, Option<String>>,
}

fn joined(notes: impl Iterator<Item = String>) -> Option<String> {
    let mut notes: Vec<String> = notes.collect();
    notes.dedup();
    Some(notes.join(" / ")).filter(|it| !it.is_empty())
}

/// With an empty phone for none.
fn client(line: &Line, country: Country, doubtful: &mut Doubtful) -> Result<Client, String> {
    line.check_width()?;
    let number = line.phone(country)?;
    doubtful.note(line.number, number.as_ref());
    Ok(Client {
        customer_name: line.name()?,
        customer_phone: number.map(|it| it.lookup.phone.to_string()).unwrap_or_default(),
        note: joined(["alert", "notes", "bar_reason"].iter().filter_map(|column| line.text(column)).map(String::from)),
        barred: line.flag("barred")?.unwrap_or(false),
    })
}

impl ClientList {
    pub fn read(grid: &Grid, country: Country) -> Self {
        let (mut list, mut positions) = (Self::default(), HashMap::new());
        for line in grid.lines().filter(|line| !line.is_totals()) {
            let read = client(&line, country, &mut list.doubtful);
            // Even a line that is refused shows that its name is shared.
            if let Ok(name) = line.name() {
                let phone = read.as_ref().ok().map(|it| it.customer_phone.clone()).filter(|it| !it.is_empty());
                let known = list.phones.entry(fold(&name)).or_insert(phone.clone());
                if *known != phone {
                    *known = None;
                    list.shared.insert(name);
                }
            }
            match read {
                Err(message) => list.bad.push(BadRow::new(line.number, message)),
                Ok(new) if new.customer_phone.is_empty() => {
                    list.unkept.extend((new.barred || new.note.is_some()).then_some(line.number))
                }
                Ok(new) => match *positions
                    .entry((fold(&new.customer_name), new.customer_phone.clone()))
                    .or_insert(list.clients.len())
                {
                    n if n == list.clients.len() => list.clients.push((line.number, new)),
                    n => {
                        let first = &mut list.clients[n].1;
                        (first.note, first.barred) =
                            (joined(first.note.take().into_iter().chain(new.note)), first.barred || new.barred);
                    }
                },
            }
        }
        list
    }

    pub fn phone_of(&self, name: &str) -> Option<&str> {
        if self.phones.is_empty() {
            return None;
        }
        self.phones.get(&fold(name))?.as_deref()
    }
}
