//! Bookings and blocks hold people and resources by id. Under a new id, the same one would look free.

use crate::base::mistake::Mistake;
use crate::base::name::fold;
use crate::booking::diary::Resource;
use crate::business::Business;

/// The ids and names in the list that `resource` belongs to.
fn entries<'a>(business: &'a Business, resource: &Resource) -> Vec<(&'a str, &'a str)> {
    match resource {
        Resource::Staff(_) => business.staff.iter().map(|it| (it.id.as_str(), it.name.as_str())).collect(),
        Resource::Room(_) => business.rooms.iter().map(|it| (it.id.as_str(), it.name.as_str())).collect(),
    }
}

/// Refuses a `new` file that seems to have `held`, which has something upcoming, under another id. `booked_as` is its
/// name on a booking, for someone whom an earlier file took out.
pub fn check_ids_kept(old: &Business, new: &Business, held: &Resource, booked_as: Option<&str>) -> Result<(), Mistake> {
    let (list, id) = match held {
        Resource::Staff(id) => ("staff", id.as_str()),
        Resource::Room(id) => ("resources", id.as_str()),
    };
    let (before, after) = (entries(old, held), entries(new, held));
    let name_in = |entries: &[(&str, &str)], id: &str| entries.iter().find(|it| it.0 == id).map(|it| fold(it.1));
    let Some(name) = name_in(&before, id).or(booked_as.map(fold)) else { return Ok(()) };
    // A first name, or a name such as "Room", says so only in the file that drops the old id.
    let is_dropped = name_in(&before, id).is_some() && name_in(&after, id).is_none();
    let is_the_same = |(other_id, other): &(&str, &str)| {
        let (other, was) = (fold(other), name_in(&before, other_id));
        let is_alike = is_dropped && was.is_none() && other.split(' ').next() == name.split(' ').next();
        *other_id != id && was.as_ref() != Some(&other) && (other == name || is_alike)
    };
    let Some(n) = after.iter().position(is_the_same) else { return Ok(()) };
    let why = format!(
        "{:?} seems to be \"{id}\", which has upcoming bookings or blocks, and could be booked twice under a new id. Keep \
         the id \"{id}\": the name can change freely. If the two are not the same, first move or cancel what \"{id}\" has",
        after[n].1
    );
    Err(Mistake::at(&format!("{list}.{n}.id"), why))
}
