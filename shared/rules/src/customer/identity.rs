//! Telling one customer from another.

use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::base::name::fold;
use crate::base::phone::Phone;
use crate::booking::contact::Contact;

/// Who a customer is: a name, usually with a phone number.
///
/// Two names on one phone are two customers. Walk-ins with the same name and no phone are taken to be one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CustomerIdentity {
    /// The name is empty for a number that staff have barred or noted without naming anyone.
    pub name: String,
    pub phone: Option<Phone>,
}

/// A hash that is the same for every spelling of one customer's name and number. A guess can be checked against it, so
/// it is never logged.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CustomerKey(String);

impl CustomerKey {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl CustomerIdentity {
    /// The customer on a booking. Returns `None` once they have been erased.
    pub fn of(contact: &Contact) -> Option<Self> {
        let is_erased = contact.name == Contact::ERASED && contact.phone.is_none();
        (!is_erased).then(|| Self { name: contact.name.clone(), phone: contact.phone.clone() })
    }

    pub fn key(&self) -> CustomerKey {
        let phone = self.phone.as_ref().map(Phone::identity).unwrap_or_default();
        CustomerKey(format!("{:016x}", Digest::of_parts(&[&phone, &fold(&self.name)]).bits()))
    }
}
