//! Making one record of two.

use crate::base::limits::MAX_CUSTOMER_NOTE;
use crate::base::refusal::{BadInput, Refusal};
use crate::customer::record::{Customer, join_notes};

impl Customer {
    /// Takes in what is recorded about `other`, apart from her names and her main number. Gives what is left of that record.
    pub fn absorb(&mut self, other: &Self) -> Result<Self, Refusal> {
        self.note = join_notes(&self.note, &other.note);
        if let (Some(own), Some(second)) = (&self.email, &other.email)
            && !own.eq_ignore_ascii_case(second)
        {
            self.note = join_notes(&self.note, &format!("Email: {second}"));
        }
        if self.note.chars().count() > MAX_CUSTOMER_NOTE {
            return Err(BadInput::JoinedNoteTooLong { max: MAX_CUSTOMER_NOTE }.into());
        }
        if other.wants_texts == Some(false) {
            self.wants_texts = Some(false);
        }
        self.other_phones.extend(other.other_phones.iter().cloned());
        self.spare_phones.extend(other.spare_phones.iter().cloned());
        self.email = self.email.take().or(other.email.clone());
        self.language = self.language.or(other.language);
        self.pays_deposits = self.pays_deposits.or(other.pays_deposits);
        self.packs.extend(other.packs.iter().cloned());
        self.is_noted |= other.is_noted;
        self.is_verified |= other.is_verified;
        self.made_by = None;
        self.possible_duplicates.retain(|id| *id != other.id);
        self.left_behind.extend(other.left_behind.iter().cloned());
        self.settle()?;
        let mut left = Self::blank(other.id.clone());
        left.merged_into = Some(self.id.clone());
        Ok(left)
    }

    /// As [`Self::absorb`], and keeps the other's names and number too. That number becomes a spare one, unless she had none.
    pub fn merge(&mut self, other: &Self) -> Result<Self, Refusal> {
        if self.phone.is_none() && other.phone.is_some() {
            self.left_behind.push(self.whereabouts());
            self.phone = other.phone.clone();
        }
        self.left_behind.push(other.whereabouts());
        self.spare_phones.extend(other.phone.clone());
        self.other_names.extend(other.names().map(String::from));
        for id in &other.possible_duplicates {
            if *id != self.id && !self.possible_duplicates.contains(id) {
                self.possible_duplicates.push(id.clone());
            }
        }
        self.absorb(other)
    }
}
