//! Which customer a name leads to, among those on one number.

use serde::{Deserialize, Serialize};

use crate::base::id::CustomerId;
use crate::base::person_name::PersonName;
use crate::base::phone::Phone;
use crate::base::refusal::Refusal;
use crate::customer::record::Customer;

/// How many near names a new record keeps for staff to look at.
const MAX_DUPLICATES: usize = 3;

/// The customers on one number, or with none, who have one name if titles are left aside. There is seldom more than one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Namesakes(pub Vec<CustomerId>);

/// How well a name fits a customer. A later variant, and then `true`, is a better fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// One of the two has a title, and the other has none.
    Loose {
        is_verified: bool,
    },
    Exact {
        is_main_name: bool,
    },
}

impl Customer {
    fn fit(&self, given: &PersonName) -> Option<Fit> {
        let key = given.key();
        let own: Vec<_> = self.names().map(PersonName::parse).enumerate().filter(|(_, it)| it.key() == key).collect();
        let is_main_name = own.first()?.0 == 0;
        let learnt = self.title.as_deref().filter(|_| is_main_name);
        let titles: Vec<&str> = own.iter().filter_map(|(_, name)| name.title()).chain(learnt).collect();
        let is_exact = match given.title() {
            Some(title) => titles.contains(&title),
            None => own.iter().any(|(_, name)| name.title().is_none()),
        };
        if is_exact {
            Some(Fit::Exact { is_main_name })
        } else {
            (titles.is_empty() || given.title().is_none()).then_some(Fit::Loose { is_verified: self.is_verified })
        }
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.fit(&PersonName::parse(name)).is_some()
    }

    /// Whether this record is plainly `other`'s under a mistaken name or number.
    pub fn is_a_mistake_for(&self, other: &Self) -> bool {
        let own = PersonName::parse(&self.name);
        let is_on_one_number = self.phone.is_some() && self.phone == other.phone;
        let is_near = if is_on_one_number { PersonName::is_near } else { PersonName::is_near_across_numbers };
        other.names().any(|name| is_near(&own, &PersonName::parse(name)))
    }

    /// Records that staff or a verified caller has called her `name`, which she answers to. That replaces a stranger's spelling,
    /// and may show her title.
    pub fn hear(&mut self, name: &str) {
        let given = PersonName::parse(name);
        let own = PersonName::parse(&self.name);
        let is_main_name = given.key() == own.key();
        if !self.is_verified {
            if !is_main_name {
                self.other_names.retain(|other| PersonName::parse(other).key() != given.key());
                self.other_names.push(self.name.clone());
            }
            self.rename(name);
        } else if is_main_name && own.title().is_none() && self.title.is_none() {
            self.title = given.title().map(String::from);
        }
    }

    /// Refuses if her name leads to one of her `namesakes` already, by that customer's main name.
    pub fn check_is_distinct(&self, namesakes: &[&Customer]) -> Result<(), Refusal> {
        let key = PersonName::parse(&self.name).key();
        let others =
            namesakes.iter().copied().filter(|it| it.id != self.id && PersonName::parse(&it.name).key() == key);
        named(&self.name, others).map_or(Ok(()), |other| Err(Refusal::SameCustomer { customer_id: other.id.clone() }))
    }
}

/// The one of `customers` whom `name` fits best. There is none if it fits two equally, as "Smith" fits Mr and Mrs Smith.
pub fn named<'a>(name: &str, customers: impl IntoIterator<Item = &'a Customer>) -> Option<&'a Customer> {
    let given = PersonName::parse(name);
    let fitting: Vec<(Fit, &Customer)> = customers.into_iter().filter_map(|it| Some((it.fit(&given)?, it))).collect();
    let best = fitting.iter().map(|(fit, _)| *fit).max()?;
    let mut equals = fitting.into_iter().filter(|(fit, _)| *fit == best).map(|(_, customer)| customer);
    equals.next().filter(|_| matches!(best, Fit::Exact { .. }) || equals.next().is_none())
}

/// The customer whom staff or a verified caller with `phone` means by `name`: one of its own `namesakes`, or someone `on_number`
/// who has it among her `other_phones`. A record that a stranger made never hides her.
pub fn named_by<'a>(
    phone: &Phone,
    name: &str,
    namesakes: &[&'a Customer],
    on_number: &[&'a Customer],
) -> Option<&'a Customer> {
    let own = named(name, namesakes.iter().copied());
    let acted_for = || named(name, on_number.iter().copied().filter(|it| it.other_phones.contains(phone)));
    own.filter(|it| it.is_verified).or_else(acted_for).or(own)
}

/// Those of `customers` who may be the person called `name`, the verified ones first.
pub fn possible_duplicates<'a>(name: &str, customers: impl Iterator<Item = &'a Customer>) -> Vec<CustomerId> {
    let given = PersonName::parse(name);
    let mut near: Vec<&Customer> =
        customers.filter(|it| it.names().any(|own| PersonName::parse(own).is_near(&given))).collect();
    near.sort_by_key(|it| !it.is_verified);
    near.into_iter().take(MAX_DUPLICATES).map(|it| it.id.clone()).collect()
}

/// Those `on_number` whose names a verified caller with `phone` may be told.
pub fn known_to<'a>(phone: &Phone, on_number: impl IntoIterator<Item = &'a Customer>) -> Vec<&'a Customer> {
    let is_known = |it: &&Customer| it.is_verified && (it.has_phone(phone) || it.other_phones.contains(phone));
    on_number.into_iter().filter(is_known).collect()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;
    use crate::customer::identity::CustomerIdentity;

    fn on_file(names: &[&str]) -> Vec<Customer> {
        let mut rng = StdRng::seed_from_u64(1);
        let record = |name: &&str| {
            let mut customer = Customer::new(&CustomerIdentity { name: (*name).into(), phone: None }, &mut rng);
            customer.is_verified = true;
            customer
        };
        names.iter().map(record).collect()
    }

    #[test]
    fn a_name_leads_to_the_customer_whose_title_fits() {
        for (names, given, wanted) in [
            (&["Smith"][..], "Mr Smith", Some("Smith")),
            (&["Mr Smith"], "Smith", Some("Mr Smith")),
            (&["Mr Smith"], "Mrs Smith", None),
            (&["Mr Smith", "Mrs Smith"], "mrs. smith", Some("Mrs Smith")),
            (&["Mr Smith", "Mrs Smith"], "Smith", None),
            (&["Mr Smith", "Smith"], "Smith", Some("Smith")),
        ] {
            assert_eq!(named(given, &on_file(names)).map(|it| it.name.as_str()), wanted, "{given} among {names:?}");
        }
    }

    #[test]
    fn a_customer_who_has_been_called_mr_no_longer_answers_to_mrs() {
        let mut smith = on_file(&["Smith"]).remove(0);
        smith.hear("Mr Smith");
        assert_eq!(["Smith", "Mister Smith", "Mrs Smith"].map(|name| smith.answers_to(name)), [true, true, false]);
        assert_eq!(smith.name, "Smith");
    }

    #[test]
    fn a_strangers_record_does_not_make_a_name_ambiguous() {
        let mut customers = on_file(&["Mr Smith", "Mrs Smith"]);
        customers[1].is_verified = false;
        assert_eq!(named("Smith", &customers).unwrap().name, "Mr Smith");
    }
}
