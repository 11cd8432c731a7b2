//! Reads a client list: the records that it makes, and the phone number that goes with each name.

mod numbers;
mod packs;
mod row;
mod standing;
mod texts;
mod titles;

use std::collections::HashMap;

use slotkeeper_rules::base::country::Country;
use slotkeeper_rules::base::person_name::PersonName;

use self::numbers::NumbersByName;
use self::row::Client;
use super::phones::DoubtfulPhones;
use super::unread;
use crate::file::{Grid, Line};
use crate::problems::BadRow;
use crate::values::words::{WORDS, keyword};
use crate::wire::row::{ClientRow, Numbered};

#[derive(Default)]
pub struct ClientList {
    /// A client who is on several lines is here once, with the first of those lines.
    pub clients: Vec<Numbered<ClientRow>>,
    pub bad: Vec<BadRow>,
    pub notes: ClientNotes,
    pub(super) numbers: NumbersByName,
}

/// What the user should be warned of, in lines that are not bad.
#[derive(Default)]
pub struct ClientNotes {
    /// The lines that are left out because they seem to be no client.
    pub left_out: Vec<u64>,
    /// The lines that have a bar, and no number to put it on.
    pub barred_without_phone: Vec<u64>,
    /// The lines with a number, an email address or a language that only the client's note could hold.
    pub kept_in_note: Vec<u64>,
    /// Each line that was taken for the same person as an earlier line, with that line.
    pub joined: Vec<(u64, u64)>,
    pub doubtful_phones: DoubtfulPhones,
    /// The headings of the unread choices about marketing or email.
    pub other_choices: Vec<String>,
    /// The headings under which some clients take texts and the rest are blank, as ticks would be.
    pub only_ticks: Vec<String>,
}

/// A client, with what tells her apart from a namesake.
struct Listed {
    line: u64,
    name: PersonName,
    client: Client,
    /// Her name without its middle name.
    short_name: String,
    /// Her name without its middle name, and without a title or suffix from another cell.
    bare_name: String,
    /// Her cells under headings such as "Date of birth", by their positions.
    personal: Vec<(usize, String)>,
}

impl ClientList {
    /// It fails, with a question for the user, if a column that is not read seems to hold phone numbers, a refusal of texts, a
    /// death, a bar or a medical alert.
    pub fn read(grid: &Grid, country: Country) -> anyhow::Result<Self> {
        let mut list = Self::default();
        list.notes.other_choices = unread::check_clients(grid, country)?;
        list.notes.only_ticks = texts::only_ticks(grid);
        let affixes = ["name_prefix", "name_suffix"].into_iter().flat_map(|column| grid.header.headings_of(column));
        let personal: HashMap<usize, &str> =
            grid.header.open().chain(affixes).filter(|(_, it)| WORDS.words.personal.has(it)).collect();
        let mut listed: Vec<Listed> = vec![];
        // Where the clients with each name and number, main or spare, are in `listed`.
        let mut positions = HashMap::<(String, String), Vec<usize>>::new();
        for line in grid.lines().filter(|line| !line.is_totals()) {
            if is_a_footer(&line) {
                list.notes.left_out.push(line.number);
                continue;
            }
            let new = match Client::read(&line, country, &mut list.notes) {
                Ok(client) => Listed::new(&line, client, &personal),
                Err(message) => {
                    list.refuse(&line, message);
                    continue;
                }
            };
            let keys = new.keys(&new.client.row.customer_name);
            let mut namesakes: Vec<usize> =
                keys.iter().filter_map(|key| positions.get(key)).flatten().copied().collect();
            namesakes.retain(|n| listed[*n].is_on_number_of(&new, line.is_exported()));
            namesakes.sort_unstable();
            namesakes.dedup();
            let position = new.same_person(&namesakes, &listed, line.is_exported()).unwrap_or(listed.len());
            for key in keys {
                let known = positions.entry(key).or_default();
                if !known.contains(&position) {
                    known.push(position);
                }
            }
            let Some(first) = listed.get_mut(position) else {
                listed.push(new);
                continue;
            };
            if let Some(what) = first.difference(&new, &personal) {
                let message = format!(
                    "Line {} has the same name, and the same number or none, but another {what}. If they are two people, add to one name. If not, make the lines agree.",
                    first.line
                );
                list.refuse(&line, message);
            } else {
                list.notes.joined.push((line.number, first.line));
                first.join(new);
            }
        }
        add_short_names(&mut listed);
        add_earlier_names(&mut listed);
        for Listed { client: Client { row, .. }, short_name, .. } in &listed {
            for name in [&row.customer_name, short_name].into_iter().filter(|it| !it.is_empty()) {
                list.numbers.add(name, Some(row.customer_phone.as_str()).filter(|it| !it.is_empty()));
            }
        }
        list.clients = listed.into_iter().map(|it| (it.line, it.client.into_row(it.line, &mut list.notes))).collect();
        Ok(list)
    }

    /// Even a line that is refused shows that its name is shared.
    fn refuse(&mut self, line: &Line, message: String) {
        for name in [line.name(), line.short_name()].into_iter().flatten() {
            self.numbers.add(&titles::added_to(name, line), None);
        }
        self.bad.push(BadRow::new(line.number, message));
    }
}

impl Listed {
    fn new(line: &Line, client: Client, personal: &HashMap<usize, &str>) -> Self {
        let cells =
            line.filled().filter(|(position, cell)| personal.contains_key(position) && !WORDS.words.nothing.has(cell));
        Self {
            line: line.number,
            name: PersonName::parse(&client.row.customer_name),
            client,
            short_name: line.short_name().map(|name| titles::added_to(name, line)).unwrap_or_default(),
            bare_name: line.short_name().unwrap_or_default(),
            personal: cells.map(|(position, cell)| (position, keyword(cell))).collect(),
        }
    }

    /// Her name's key with each of her numbers.
    fn keys(&self, name: &str) -> Vec<(String, String)> {
        let key = PersonName::parse(name).key();
        self.client.phones().map(|phone| (key.clone(), phone.clone())).collect()
    }

    /// Whether the main number of one is a number of the other. A spare number that both have, such as a family's landline, is
    /// not enough, and nor is any spare number in an export.
    fn is_on_number_of(&self, other: &Self, is_exported: bool) -> bool {
        let (own, theirs) = (&self.client.row, &other.client.row);
        let is_a_spare =
            own.spare_phones.contains(&theirs.customer_phone) || theirs.spare_phones.contains(&own.customer_phone);
        own.customer_phone == theirs.customer_phone || (is_a_spare && !is_exported)
    }

    /// The position in `listed` of the one among her `namesakes` who is her. In an export, "Lee" and "Mr Lee" are two records.
    fn same_person(&self, namesakes: &[usize], listed: &[Self], is_exported: bool) -> Option<usize> {
        let exact = namesakes.iter().copied().find(|n| listed[*n].name.title() == self.name.title());
        let fitting: Vec<usize> =
            namesakes.iter().copied().filter(|n| listed[*n].name.is_same_as(&self.name)).collect();
        exact.or(fitting.first().copied().filter(|_| fitting.len() == 1 && !is_exported))
    }

    /// Takes in a later line for her. She keeps its title if she had none, so that no other title can then be hers.
    fn join(&mut self, later: Self) {
        if self.name.title().is_none() && later.name.title().is_some() {
            self.name = later.name;
            self.short_name = later.short_name;
            self.client.row.customer_name.clone_from(&later.client.row.customer_name);
        }
        self.personal.extend(later.personal);
        self.personal.sort_unstable();
        self.personal.dedup();
        self.client.join(later.client);
    }

    /// What shows that `other`, who has the same name and number, is someone else. An email address shows that only where
    /// there is no number, since one person often has two.
    fn difference<'a>(&self, other: &Self, headings: &HashMap<usize, &'a str>) -> Option<&'a str> {
        let differs =
            |(position, cell): &&(usize, String)| self.personal.iter().any(|own| own.0 == *position && own.1 != *cell);
        if let Some((position, _)) = other.personal.iter().find(differs) {
            return Some(headings[position]);
        }
        let own = self.client.row.email.as_ref()?;
        let theirs = other.client.row.email.as_ref()?;
        (self.client.row.customer_phone.is_empty() && !own.eq_ignore_ascii_case(theirs)).then_some("email address")
    }
}

/// Whether all that the line has is one text in the place of a name, such as "-----" or "Printed on 3 March", which is no name.
fn is_a_footer(line: &Line) -> bool {
    let name = line.name_alone();
    let is_a_name = name.contains(char::is_alphabetic) && !name.contains(char::is_numeric);
    line.filled().count() == 1 && !name.is_empty() && !is_a_name
}

/// Lets "Ana Dias" lead to Ana Paula Dias, unless it could be someone else on one of her numbers. A caller, a list of appointments
/// or an earlier import may well leave out her middle name.
fn add_short_names(listed: &mut [Listed]) {
    let mut counts = HashMap::<_, usize>::new();
    for key in listed.iter().flat_map(|it| it.keys(&it.short_name)) {
        *counts.entry(key).or_default() += 1;
    }
    for it in listed {
        if it.short_name != it.client.row.customer_name && it.keys(&it.short_name).iter().all(|key| counts[key] == 1) {
            it.client.row.other_names.push(it.short_name.clone());
        }
    }
}

/// Gives John Smith Jr the [`ClientRow::earlier_name`] "John Smith", unless the list has another John Smith.
fn add_earlier_names(listed: &mut [Listed]) {
    let key = |name: &str| PersonName::parse(name).key();
    let mut counts = HashMap::<_, usize>::new();
    for it in &*listed {
        *counts.entry(key(&it.bare_name)).or_default() += 1;
    }
    for it in listed.iter_mut().filter(|it| it.bare_name != it.short_name) {
        if key(&it.bare_name) != key(&it.short_name) && counts[&key(&it.bare_name)] == 1 {
            it.client.row.earlier_name = Some(it.bare_name.clone());
        }
    }
}
