//! A customer's record: who she is, how she is reached, and what staff have noted.

use rand::Rng;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::base::email;
use crate::base::id::{self, BookingId, CustomerId};
use crate::base::limits::{MAX_FURTHER_PHONES, MAX_OTHER_NAMES};
use crate::base::person_name::PersonName;
use crate::base::phone::Phone;
use crate::base::refusal::{BadInput, Refusal};
use crate::booking::contact::Contact;
use crate::business::Business;
use crate::business::texts::Language;
use crate::customer::identity::{CustomerIdentity, CustomerRef};
use crate::customer::packs::OwnedPack;
use crate::customer::phone_record::PhoneRecord;

/// A record is never deleted. Erasing her, or merging her into another, leaves only its id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Customer {
    pub id: CustomerId,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// A title that she has been booked under, although her name is written without one. Once "Smith" has been booked as
    /// "Mr Smith", "Mrs Smith" is someone else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) title: Option<String>,
    /// The names of the records that were merged into this one. They lead to her too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_names: Vec<String>,
    /// Her main number, which all her bookings are under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phone: Option<Phone>,
    /// Numbers that may find, book, move and cancel for her. Only staff can set them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_phones: Vec<Phone>,
    /// Numbers from a merge or an import, which are only for staff to search and ring.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spare_phones: Vec<Phone>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// Her own choice about texts. With none, her number's record decides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wants_texts: Option<bool>,
    /// Whether she pays deposits, if staff have decided that for her.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pays_deposits: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub packs: Vec<OwnedPack>,
    /// Whether staff or a verified caller has given her name.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_verified: bool,
    /// Whether staff or a client list has recorded her. A later list then leaves her note and bar as they are.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_noted: bool,
    /// The booking that made the record, until a client list or a merge adds to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_by: Option<BookingId>,
    /// Customers on her number who had a near name when this record was made, until staff merge or dismiss them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub possible_duplicates: Vec<CustomerId>,
    /// What a merge, a new number or a new name has yet to bring over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_behind: Vec<LeftBehind>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub merged_into: Option<CustomerId>,
    /// Random text that goes into the log's digests. Once erasure has removed it, a guess cannot be checked against them.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    salt: String,
}

/// The id, number and names that a customer's bookings, waitlist entries and messages may still be under.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeftBehind {
    pub under: CustomerRef,
    pub names: Vec<String>,
}

impl LeftBehind {
    pub fn has_name(&self, name: &str) -> bool {
        let name = PersonName::parse(name);
        self.names.iter().any(|own| PersonName::parse(own).is_same_as(&name))
    }
}

impl Customer {
    pub fn new(identity: &CustomerIdentity, rng: &mut impl Rng) -> Self {
        let blank = Self::blank(CustomerId::random(rng));
        Self { name: identity.name.nfc().collect(), phone: identity.phone.clone(), salt: id::secret(rng), ..blank }
    }

    /// What is left of a record that was erased.
    pub fn blank(id: CustomerId) -> Self {
        Self {
            id,
            name: String::new(),
            title: None,
            other_names: vec![],
            phone: None,
            other_phones: vec![],
            spare_phones: vec![],
            email: None,
            language: None,
            note: String::new(),
            wants_texts: None,
            pays_deposits: None,
            packs: vec![],
            is_verified: false,
            is_noted: false,
            made_by: None,
            possible_duplicates: vec![],
            left_behind: vec![],
            merged_into: None,
            salt: String::new(),
        }
    }

    /// False once she has been erased, or merged into another record.
    pub fn exists(&self) -> bool {
        !self.name.is_empty()
    }

    /// Whether the record holds no more than a name and a number.
    pub fn is_bare(&self) -> bool {
        let has_lists = !(self.other_names.is_empty() && self.other_phones.is_empty() && self.spare_phones.is_empty());
        let has_details = self.email.is_some() || self.language.is_some() || self.wants_texts.is_some();
        let has_terms = self.pays_deposits.is_some() || !self.packs.is_empty();
        !has_lists && !has_details && !has_terms && !self.is_noted && self.note.is_empty()
    }

    /// As [`Self::is_bare`], but for a language that came with the booking of `contact`.
    pub fn holds_no_more_than(&self, contact: &Contact) -> bool {
        Self { language: self.language.filter(|it| Some(*it) != contact.language), ..self.clone() }.is_bare()
    }

    pub fn identity(&self) -> CustomerIdentity {
        CustomerIdentity { name: self.name.clone(), phone: self.phone.clone() }
    }

    pub fn reference(&self) -> CustomerRef {
        CustomerRef { id: self.id.clone(), phone: self.phone.clone() }
    }

    /// Every id and number that bookings of hers may be under.
    pub fn references(&self) -> Vec<CustomerRef> {
        let mut seen = vec![];
        let all = [self.reference()].into_iter().chain(self.left_behind.iter().map(|left| left.under.clone()));
        all.filter(|reference| is_first(&mut seen, reference.clone())).collect()
    }

    /// Where her bookings, waitlist entries and messages are, as the record now stands.
    pub fn whereabouts(&self) -> LeftBehind {
        LeftBehind { under: self.reference(), names: self.names().map(String::from).collect() }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).filter(|_| self.exists()).chain(&self.other_names).map(String::as_str)
    }

    /// Each of her names with her main number. These are what lead to her.
    pub fn identities(&self) -> impl Iterator<Item = CustomerIdentity> {
        self.names().map(|name| CustomerIdentity { name: name.into(), phone: self.phone.clone() })
    }

    pub fn phones(&self) -> impl Iterator<Item = &Phone> {
        self.phone.iter().chain(&self.other_phones).chain(&self.spare_phones)
    }

    pub fn has_phone(&self, phone: &Phone) -> bool {
        self.phone.as_ref() == Some(phone)
    }

    /// Whether she may be texted, given the record of her main `number`.
    pub fn gets_texts(&self, number: Option<&PhoneRecord>) -> bool {
        self.wants_texts.unwrap_or(!number.is_some_and(|number| number.wants_no_texts))
    }

    /// The note on everyone who has her main `number`, followed by her own.
    pub fn whole_note(&self, number: Option<&PhoneRecord>) -> String {
        join_notes(number.map_or("", PhoneRecord::shared_note), &self.note)
    }

    /// Gives her the name that staff or a verified caller gave.
    pub fn rename(&mut self, name: &str) {
        if PersonName::parse(name).key() != PersonName::parse(&self.name).key() {
            self.title = None;
        }
        self.name = name.nfc().collect();
        self.is_verified = true;
    }

    pub fn set_note(&mut self, note: &str) {
        self.note = note.nfc().collect();
    }

    /// An empty text removes the address.
    pub fn set_email(&mut self, address: &str) -> Result<(), Refusal> {
        let address = Some(address.trim()).filter(|address| !address.is_empty());
        if address.is_some_and(|address| !email::is_address(address)) {
            return Err(BadInput::BadCustomerEmail.into());
        }
        self.email = address.map(String::from);
        Ok(())
    }

    /// Drops the numbers and names that she has twice, and refuses a record that is past its limits. A number that is listed
    /// in two ways keeps the one that allows it more.
    pub fn settle(&mut self) -> Result<(), Refusal> {
        let mut phones = Vec::from_iter(self.phone.clone());
        for list in [&mut self.other_phones, &mut self.spare_phones] {
            list.retain(|phone| is_first(&mut phones, phone.clone()));
        }
        let spelling = |name: &str| {
            let name = PersonName::parse(name);
            (name.key(), name.title())
        };
        let mut names = vec![spelling(&self.name)];
        self.other_names.retain(|name| is_first(&mut names, spelling(name)));

        if self.phone.is_none() && !self.other_phones.is_empty() {
            return Err(BadInput::OtherPhonesNeedPhone.into());
        }
        if self.other_phones.len() + self.spare_phones.len() > MAX_FURTHER_PHONES {
            return Err(BadInput::TooManyPhones { max: MAX_FURTHER_PHONES }.into());
        }
        if self.other_names.len() > MAX_OTHER_NAMES {
            return Err(BadInput::TooManyNames { max: MAX_OTHER_NAMES }.into());
        }
        Ok(())
    }
}

/// The language in which to write to a customer: her record's, else her booking's, else the business's.
pub fn language_for(contact: Option<&Contact>, record: Option<&Customer>, business: &Business) -> Language {
    let of_booking = contact.and_then(|contact| contact.language);
    record.and_then(|record| record.language).or(of_booking).unwrap_or(business.language)
}

/// Adds `value` to those `seen`, and says whether it is new to them.
fn is_first<T: PartialEq>(seen: &mut Vec<T>, value: T) -> bool {
    let is_new = !seen.contains(&value);
    seen.push(value);
    is_new
}

/// Puts two notes together, without repeating one that the other already has.
pub fn join_notes(first: &str, second: &str) -> String {
    let has = |whole: &str, part: &str| part.is_empty() || format!(" / {whole} / ").contains(&format!(" / {part} / "));
    if has(first, second) {
        first.into()
    } else if has(second, first) {
        second.into()
    } else {
        format!("{first} / {second}")
    }
}

/// Refuses if a `note` is no longer the one that staff have `seen`.
pub fn check_note(note: &str, seen: Option<&str>) -> Result<(), Refusal> {
    if seen.is_none_or(|seen| note.trim().chars().eq(seen.trim().nfc())) { Ok(()) } else { Err(Refusal::StaleNote) }
}
