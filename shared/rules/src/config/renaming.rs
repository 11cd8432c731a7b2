//! Catches a new business file that gives an existing staff member, resource or class a new id.
//!
//! Bookings and blocks hold their time by id, so under a new id the same person or room would look free.

use crate::base::mistake::Mistake;
use crate::base::name::fold;
use crate::business::Business;

const TITLES: [&str; 9] = ["dr", "dra", "prof", "mr", "mrs", "ms", "miss", "sr", "sra"];

/// One of the file's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    Staff,
    Resources,
    Services,
}

impl List {
    /// Each entry's id and name.
    fn of(self, business: &Business) -> Vec<(&str, &str)> {
        match self {
            Self::Staff => business.staff.iter().map(|it| (it.id.as_str(), it.name.as_str())).collect(),
            Self::Resources => business.rooms.iter().map(|it| (it.id.as_str(), it.name.as_str())).collect(),
            Self::Services => business.services.iter().map(|it| (it.id.as_str(), it.name.as_str())).collect(),
        }
    }

    /// Whether one name has all the words of the other, or two people have one first name.
    fn are_alike(self, a: &[String], b: &[String]) -> bool {
        let is_within = |a: &[String], b: &[String]| !a.is_empty() && a.iter().all(|word| b.contains(word));
        is_within(a, b) || is_within(b, a) || (self == Self::Staff && a.first() == b.first())
    }
}

fn words(name: &str) -> Vec<String> {
    let name = fold(name);
    name.split([' ', '.']).filter(|word| !word.is_empty() && !TITLES.contains(word)).map(String::from).collect()
}

/// Whether a `new` file seems to have any person, resource or service of the `old` one under another id.
pub fn seems_to_rename(old: &Business, new: &Business) -> bool {
    let has_renamed = |list: List| list.of(old).iter().any(|(id, _)| check_ids_kept(old, new, list, id, None).is_err());
    [List::Staff, List::Resources, List::Services].into_iter().any(has_renamed)
}

/// Refuses a `new` file that seems to have the entry `id` under another id. The caller asks this for each id that has
/// upcoming bookings or blocks.
///
/// `booked_as` is the entry's name on a booking, which is used if an earlier file has already removed the entry.
pub fn check_ids_kept(
    old: &Business,
    new: &Business,
    list: List,
    id: &str,
    booked_as: Option<&str>,
) -> Result<(), Mistake> {
    let before = list.of(old);
    let after = list.of(new);
    let name_in = |entries: &[(&str, &str)], id: &str| entries.iter().find(|it| it.0 == id).map(|it| words(it.1));
    let Some(name) = name_in(&before, id).or(booked_as.map(words)) else { return Ok(()) };
    if name_in(&after, id).as_ref() == Some(&name) {
        return Ok(());
    }
    // A merely similar name counts only in the file that drops the old id.
    let is_dropped = name_in(&before, id).is_some() && name_in(&after, id).is_none();
    let is_the_same = |(other_id, other): &(&str, &str)| {
        let other = words(other);
        let was = name_in(&before, other_id);
        let is_alike = is_dropped && was.is_none() && list.are_alike(&other, &name);
        *other_id != id && was.as_ref() != Some(&other) && (other == name || is_alike)
    };
    let Some(n) = after.iter().position(is_the_same) else { return Ok(()) };
    let why = format!(
        "{:?} seems to be \"{id}\", which has upcoming bookings or blocks, and could be booked twice under a new id. Keep \
         the id \"{id}\": the name can change freely. If the two are not the same, first move or cancel what \"{id}\" has",
        after[n].1
    );
    Err(Mistake::at(&format!("{}.{n}.id", format!("{list:?}").to_lowercase()), why))
}
