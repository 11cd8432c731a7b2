//! Finding a service or a staff member by what was typed, or by a stored id.

use crate::base::id::{ServiceId, StaffId};
use crate::base::name::{fold, with_words};
use crate::base::refusal::Refusal;
use crate::business::{Business, Service, Staff};

/// How much of a name must be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// Whole words of it, where they fit only one.
    Words,
    /// All of it, as in a spreadsheet, whose rows no one reads back.
    Whole,
}

impl Business {
    pub fn service(&self, typed: &str) -> Result<&Service, Refusal> {
        self.service_by(Naming::Words, typed)
    }

    pub fn member(&self, typed: &str) -> Result<&Staff, Refusal> {
        self.member_by(Naming::Words, typed)
    }

    /// By id or name, whatever the case and accents.
    pub fn service_by(&self, naming: Naming, typed: &str) -> Result<&Service, Refusal> {
        let wanted = fold(typed);
        if let Some(found) = self.services.iter().find(|it| fold(it.id.as_str()) == wanted || fold(&it.name) == wanted)
        {
            return Ok(found);
        }
        match (naming, &with_words(typed, &self.services, |it| &it.name)[..]) {
            (Naming::Whole, _) | (_, []) => Err(self.unknown_service(typed)),
            (_, [only]) => Ok(only),
            (_, several) => Err(Refusal::SeveralServices {
                typed: typed.into(),
                choices: several.iter().map(|it| it.name.clone()).collect(),
            }),
        }
    }

    /// Likewise. Even a spreadsheet may give a first name that no one else has.
    pub fn member_by(&self, naming: Naming, typed: &str) -> Result<&Staff, Refusal> {
        member_among(&self.staff, naming, typed)
    }

    /// For an id that was stored, which no other service's name may stand in for.
    pub fn service_by_id(&self, id: &ServiceId) -> Option<&Service> {
        self.services.iter().find(|service| service.id == *id)
    }

    pub fn member_by_id(&self, id: &StaffId) -> Option<&Staff> {
        self.staff.iter().find(|staff| staff.id == *id)
    }

    pub(crate) fn unknown_service(&self, typed: &str) -> Refusal {
        Refusal::UnknownService {
            typed: typed.into(),
            choices: self.services.iter().map(|it| it.name.clone()).collect(),
        }
    }

    pub(crate) fn unknown_staff(&self, typed: &str) -> Refusal {
        unknown_among(&self.staff, typed)
    }
}

impl Staff {
    /// Whether `typed` is their id or their whole name.
    pub fn is_called(&self, typed: &str) -> bool {
        [self.id.as_str(), &self.name].map(fold).contains(&fold(typed))
    }
}

/// As [`Business::member_by`], among any `staff`, such as those who have left.
pub fn member_among<'a>(staff: &'a [Staff], naming: Naming, typed: &str) -> Result<&'a Staff, Refusal> {
    let by_first_name = || {
        let wanted = fold(typed);
        let mut named = staff.iter().filter(|it| fold(&it.name).split(' ').next() == Some(&wanted));
        named.next().filter(|_| naming == Naming::Whole && named.next().is_none())
    };
    if let Some(found) = staff.iter().find(|it| it.is_called(typed)).or_else(by_first_name) {
        return Ok(found);
    }
    match (naming, &with_words(typed, staff, |it| &it.name)[..]) {
        (Naming::Whole, _) | (_, []) => Err(unknown_among(staff, typed)),
        (_, [only]) => Ok(only),
        (_, several) => Err(unknown_among(several.iter().copied(), typed)),
    }
}

fn unknown_among<'a>(staff: impl IntoIterator<Item = &'a Staff>, typed: &str) -> Refusal {
    Refusal::UnknownStaff { typed: typed.into(), choices: staff.into_iter().map(|it| it.name.clone()).collect() }
}
