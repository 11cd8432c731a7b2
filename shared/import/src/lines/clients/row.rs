//! Reads one line of a client list.

use std::collections::HashSet;

use slotkeeper_rules::base::country::Country;
use slotkeeper_rules::base::email::is_address;
use slotkeeper_rules::base::limits::MAX_FURTHER_PHONES;
use slotkeeper_rules::base::phone::Phone;

use super::{ClientNotes, packs, standing, texts, titles};
use crate::file::{CLIENT_PHONE_COLUMNS, Cell, Line};
use crate::lines::phones;
use crate::values::words::{WORDS, keyword};
use crate::wire::row::ClientRow;

/// A client, with her note still in its parts.
pub struct Client {
    pub row: ClientRow,
    notes: Vec<String>,
    /// What her record has no place for, such as a second email address. It ends her note.
    leftovers: Vec<String>,
}

impl Client {
    pub fn read(line: &Line, country: Country, warnings: &mut ClientNotes) -> Result<Self, String> {
        line.check_width()?;
        let is_only_a_number =
            line.is_exported() && line.name_alone().is_empty() && line.raw("customer_phone").is_some();
        let other_names = line.text("other_names").unwrap_or_default();
        let death = standing::death(line)?;
        let row = ClientRow {
            customer_name: if is_only_a_number { String::new() } else { titles::added_to(line.name()?, line) },
            barred: standing::is_barred(line)?,
            no_texts: texts::are_refused(line)? || death.is_some(),
            other_names: other_names.lines().map(String::from).collect(),
            shared_note: line.text("shared_note").map(String::from),
            verified: line.flag("name_verified")?,
            customer_id: line.text("customer_id").map(String::from),
            pays_deposits: line.flag("pays_deposits")?,
            packs: packs::balances(line)?,
            ..ClientRow::default()
        };
        let mut client = Self { row, notes: death.into_iter().chain(notes(line)).collect(), leftovers: vec![] };
        client.read_phones(line, country, warnings)?;
        client.read_emails(line);
        if let Some(cell) = line.each("language").next() {
            client.row.language = WORDS.language(&cell.text);
            if client.row.language.is_none() {
                client.leftovers.push(cell.labelled());
            }
        }
        Ok(client)
    }

    /// It fails if the line has something under a heading for numbers, but no number. A record with no number would be a
    /// second one, once the line was mended.
    fn read_phones(&mut self, line: &Line, country: Country, warnings: &mut ClientNotes) -> Result<(), String> {
        let mut first_unusable = None;
        let mut numbers = vec![];
        for column in CLIENT_PHONE_COLUMNS {
            for cell in line.each(column) {
                for number in phones::all_in(&cell.text, line, country) {
                    warnings.doubtful_phones.note(line.number, number.as_ref().ok());
                    let phone = match number {
                        Ok(number) => number.lookup.phone,
                        Err(_) if line.is_exported() && column == "customer_phone" => {
                            return Err(phones::why_unusable(&cell.text));
                        }
                        Err(unusable) => {
                            first_unusable.get_or_insert_with(|| phones::why_unusable(&cell.text));
                            self.leftovers.push(Cell { text: unusable.into(), ..cell }.labelled());
                            continue;
                        }
                    };
                    if !line.is_exported() {
                        numbers.push((preference(&phone, &cell, line), phone.to_string()));
                    } else if column == "other_phones" {
                        self.row.other_phones.push(phone.to_string());
                    } else {
                        numbers.push(((column == "customer_phone").then_some(Preference::Named), phone.to_string()));
                    }
                }
            }
        }
        let candidates = numbers.iter().filter_map(|(preference, phone)| Some((preference.as_ref()?, phone)));
        if let Some((_, main)) = candidates.min_by_key(|(preference, _)| *preference) {
            self.row.customer_phone.clone_from(main);
        }
        for (_, phone) in numbers {
            self.add_spare_phone(phone);
        }
        match first_unusable {
            Some(why) if self.row.customer_phone.is_empty() && !line.is_exported() => Err(why),
            _ => Ok(()),
        }
    }

    /// Her main number, which may be empty, and her spare ones.
    pub fn phones(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.row.customer_phone).chain(&self.row.spare_phones)
    }

    fn add_spare_phone(&mut self, phone: String) {
        let row = &mut self.row;
        if phone.is_empty() || phone == row.customer_phone || row.spare_phones.contains(&phone) {
            return;
        }
        if row.spare_phones.len() + row.other_phones.len() < MAX_FURTHER_PHONES {
            row.spare_phones.push(phone);
        } else {
            self.leftovers.push(format!("Phone: {phone}"));
        }
    }

    fn read_emails(&mut self, line: &Line) {
        for cell in line.each("email") {
            let addresses: Vec<&str> =
                cell.text.split(" ::: ").flat_map(|it| it.split([';', ',', '\n'])).map(str::trim).collect();
            if addresses.iter().any(|it| is_address(it)) {
                for address in addresses.into_iter().filter(|it| !it.is_empty()) {
                    self.add_email(address.into());
                }
            } else {
                self.leftovers.push(cell.labelled());
            }
        }
    }

    fn add_email(&mut self, address: String) {
        match &self.row.email {
            None if is_address(&address) => self.row.email = Some(address),
            Some(own) if own.eq_ignore_ascii_case(&address) => {}
            _ => self.leftovers.push(format!("Email: {address}")),
        }
    }

    /// Takes in a later line for the same person.
    pub fn join(&mut self, Self { row, notes, leftovers }: Self) {
        self.notes.extend(notes);
        self.leftovers.extend(leftovers);
        self.row.barred |= row.barred;
        self.row.no_texts |= row.no_texts;
        self.row.pays_deposits = self.row.pays_deposits.or(row.pays_deposits);
        // A line that is only repeated must not double her credits.
        let known = self.row.packs.clone();
        self.row.packs.extend(row.packs.into_iter().filter(|pack| !known.contains(pack)));
        // A later line that has her main number, and yet prefers another, has a better one.
        let mut displaced = row.customer_phone;
        if row.spare_phones.contains(&self.row.customer_phone) && !self.row.spare_phones.contains(&displaced) {
            std::mem::swap(&mut self.row.customer_phone, &mut displaced);
        }
        for phone in [displaced].into_iter().chain(row.spare_phones) {
            self.add_spare_phone(phone);
        }
        if let Some(address) = row.email {
            self.add_email(address);
        }
        if let Some(language) = row.language
            && *self.row.language.get_or_insert(language) != language
        {
            self.leftovers.push(format!("Language: {}", serde_json::json!(language).as_str().unwrap_or_default()));
        }
    }

    /// Puts the note together. `line` is her first line.
    pub fn into_row(mut self, line: u64, warnings: &mut ClientNotes) -> ClientRow {
        if !self.leftovers.is_empty() {
            warnings.kept_in_note.push(line);
        }
        if self.row.barred && self.row.customer_phone.is_empty() {
            warnings.barred_without_phone.push(line);
            self.row.barred = false;
            self.notes.insert(0, "Barred".into());
        }
        let mut seen = HashSet::new();
        let parts: Vec<&str> =
            self.notes.iter().chain(&self.leftovers).map(String::as_str).filter(|it| seen.insert(*it)).collect();
        ClientRow { note: Some(parts.join(" / ")).filter(|it| !it.is_empty()), ..self.row }
    }
}

/// How good a main number would be. An earlier variant is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Preference {
    /// The user named its heading as `customer_phone`.
    Named,
    CalledMobile,
    Mobile,
    Unknown,
    Landline,
}

/// `None` for a fax, which is never a main number. The numbering plan outweighs a heading or a label.
fn preference(phone: &Phone, cell: &Cell, line: &Line) -> Option<Preference> {
    let known = &WORDS.words;
    let called = keyword(cell.label.filter(|it| !it.is_empty()).unwrap_or(cell.heading));
    if known.faxes.is_in(&called) {
        return None;
    }
    let first = line.header.headings_of("customer_phone").next();
    if line.header.is_named("customer_phone") && first.is_some_and(|(_, heading)| heading == cell.heading) {
        return Some(Preference::Named);
    }
    Some(match phone.is_mobile() {
        Some(false) => Preference::Landline,
        _ if known.mobiles.is_in(&called) => Preference::CalledMobile,
        Some(true) => Preference::Mobile,
        None => Preference::Unknown,
    })
}

/// The line's alerts, its notes and the reason for its bar. A cell has its heading before it wherever it would say less alone.
fn notes(line: &Line) -> Vec<String> {
    let mut notes = vec![];
    for cell in line.each("alert").filter(|cell| WORDS.flag(&cell.text) != Some(false)) {
        let is_plain = WORDS.clients["alert"][0].has(cell.heading) && WORDS.flag(&cell.text).is_none();
        notes.push(if is_plain { cell.text } else { cell.labelled() });
    }
    let has_several = line.header.positions("notes").len() > 1;
    for cell in line.each("notes") {
        let is_known =
            WORDS.both["notes"].iter().any(|rank| rank.has(cell.heading)) || WORDS.words.notes.has(cell.heading);
        let is_plain = is_known || (!has_several && WORDS.flag(&cell.text).is_none());
        notes.push(if is_plain { cell.text } else { cell.labelled() });
    }
    notes.extend(line.text("bar_reason").map(String::from));
    notes
}
