//! The ways in which a customer is referred to: by the name and number that someone gives, and by her id.

use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::base::id::CustomerId;
use crate::base::name::fold;
use crate::base::person_name::PersonName;
use crate::base::phone::Phone;
use crate::booking::contact::Contact;

/// A name, usually with a phone number. It leads to at most one customer, as [`matching`](super::matching) decides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CustomerIdentity {
    pub name: String,
    pub phone: Option<Phone>,
}

impl CustomerIdentity {
    /// The name and number on a booking. Returns `None` once they have been erased.
    pub fn of(contact: &Contact) -> Option<Self> {
        let is_erased = contact.name == Contact::ERASED && contact.phone.is_none();
        (!is_erased).then(|| Self { name: contact.name.clone(), phone: contact.phone.clone() })
    }

    /// A hash that is the same for every spelling of the name on this number. A guess can be checked against it, so it is never
    /// logged.
    pub fn key(&self) -> String {
        self.hash(&PersonName::parse(&self.name).key())
    }

    /// The key under which format 2 listed this name's bookings.
    pub fn key_in_format_2(&self) -> String {
        self.hash(&fold(&self.name))
    }

    fn hash(&self, name: &str) -> String {
        let phone = self.phone.as_ref().map(Phone::identity).unwrap_or_default();
        format!("{:016x}", Digest::of_parts(&[&phone, name]).bits())
    }
}

/// A customer, and the number that some of her bookings are under. That is her main number, except while a merge or a change of
/// number is moving them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CustomerRef {
    pub id: CustomerId,
    pub phone: Option<Phone>,
}

impl CustomerRef {
    pub fn of(contact: &Contact) -> Option<Self> {
        Some(Self { id: contact.id.clone()?, phone: contact.phone.clone() })
    }
}
