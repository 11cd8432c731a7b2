//! Finding a service or a staff member by the id or name that was typed.

use crate::base::name::{fold, with_words};
use crate::base::refusal::Refusal;
use crate::business::{Service, Sold, Staff};

/// How much of a name must be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// Some whole words of the name are enough, if they fit only one entry.
    Words,
    /// The whole name is needed, as in an imported spreadsheet, where no one is there to notice a wrong match.
    Whole,
}

/// Finds one of `staff` by id or name, ignoring case and accents. Even [`Naming::Whole`] accepts a first name that no
/// one else has.
///
/// Fails, listing the choices, if no one fits or several do.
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
        (Naming::Whole, _) | (_, []) => Err(unknown_staff(staff, typed)),
        (_, [only]) => Ok(only),
        (_, several) => Err(unknown_staff(several.iter().copied(), typed)),
    }
}

pub(super) fn unknown_staff<'a>(staff: impl IntoIterator<Item = &'a Staff>, typed: &str) -> Refusal {
    Refusal::UnknownStaff { typed: typed.into(), choices: staff.into_iter().map(|it| it.name.clone()).collect() }
}

/// Finds one of `services` by id or name, ignoring case and accents. Fails, listing the choices, if none fits or
/// several do.
pub(super) fn service_among<'a>(services: &'a [Service], naming: Naming, typed: &str) -> Result<&'a Service, Refusal> {
    let wanted = fold(typed);
    if let Some(found) = services.iter().find(|it| fold(it.id.as_str()) == wanted || fold(&it.name) == wanted) {
        return Ok(found);
    }
    let mut fitting = with_words(typed, services, |it| &it.name);
    // The choices are read out to callers, so they never name what only staff may book.
    if fitting.len() > 1 {
        fitting.retain(|it| it.sold != Sold::StaffOnly);
    }
    match (naming, &fitting[..]) {
        (Naming::Whole, _) | (_, []) => Err(unknown_service(services, typed)),
        (_, [only]) => Ok(only),
        (_, several) => Err(Refusal::SeveralServices {
            typed: typed.into(),
            choices: several.iter().map(|it| it.name.clone()).collect(),
        }),
    }
}

pub(super) fn unknown_service(services: &[Service], typed: &str) -> Refusal {
    let listed = services.iter().filter(|it| it.sold != Sold::StaffOnly);
    Refusal::UnknownService { typed: typed.into(), choices: listed.map(|it| it.name.clone()).collect() }
}
