//! Looks up a row's services and staff, and gives each service its length and price.

use std::ops::RangeInclusive;

use chrono::TimeDelta;
use slotkeeper_engine::CallContext;
use slotkeeper_rules::base::id::ServiceId;
use slotkeeper_rules::base::limits::{MAX_CLEANUP_MINUTES, MAX_MINUTES, MAX_SEGMENTS};
use slotkeeper_rules::base::money::{Amount, Money};
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::person_name::without_name;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::minutes;
use slotkeeper_rules::business::lookup::Naming;
use slotkeeper_rules::business::{Business, Service, Staff};
use slotkeeper_rules::lifecycle::Actor;
use slotkeeper_rules::scheduling::query::{Leg, SlotQuery, assigned};

use crate::wire::row::Row;

/// The staff name that a past booking gets, if its row names no one and several people could have done it.
pub const UNASSIGNED: &str = "Unassigned";

/// Stand-ins for the services and staff that a row names and the business does not have, each with the text that names it.
///
/// Only a row that is past, called off or exported has any. An upcoming row must name what the business has.
#[derive(Default)]
pub struct StandIns {
    services: Vec<(String, Service)>,
    /// For each title whose stand-in has an id without the customer's name, the id that the whole title gives.
    whole_ids: Vec<(String, ServiceId)>,
    staff: Vec<(String, Staff)>,
    /// This is `None` for a row that may have no stand-ins.
    unassigned: Option<Staff>,
}

/// The id of a stand-in: the one that an exported row has, or else one that is made from the name.
pub fn stand_in_id<T: TryFrom<String>>(typed: &str, is_exported: bool) -> Option<T> {
    let made = || T::try_from(ServiceId::of_title(typed)?.to_string()).ok();
    T::try_from(typed.into()).ok().filter(|_| is_exported).or_else(made)
}

/// The id to use in place of `id`, if that was made from a `title` that has the customer's `name` in it. The audit log keeps a
/// service's id for good, and so must never be given her name.
fn id_without_name(id: &ServiceId, title: &str, name: &str, business: &Business) -> Option<ServiceId> {
    let rest = without_name(title, name);
    if rest == title || ServiceId::of_title(title).as_ref() != Some(id) || business.service_by_id(id).is_some() {
        return None;
    }
    // Erasure leaves the business's own services alone, so "Haircut Carla" must not get the id of the real haircut.
    let ids = [ServiceId::of_title(&rest), ServiceId::of_title(&format!("imported {rest}"))];
    ids.into_iter().flatten().find(|id| business.service_by_id(id).is_none())
}

/// The names in `cell` that are not known, each as it is typed and as it is to be shown, which `labels` may give.
///
/// A cell of which no part is known, such as "Cut + dry", is one name unless it `has_several`.
fn unknown_names(
    cell: &str,
    labels: Option<&str>,
    has_several: bool,
    is_known: impl Fn(&str) -> bool,
) -> Vec<(String, String)> {
    let parts = cell.split('+').map(str::trim);
    let is_a_list = !is_known(cell) && (has_several || parts.clone().any(&is_known));
    let names = if is_a_list { parts.collect() } else { vec![cell] };
    let mut labels = labels.unwrap_or_default().splitn(names.len(), " + ");
    let mut unknown = vec![];
    for typed in names {
        let shown = labels.next().filter(|label| !label.is_empty()).unwrap_or(typed);
        if !is_known(typed) {
            unknown.push((typed.into(), shown.chars().take(100).collect()));
        }
    }
    unknown
}

impl StandIns {
    pub fn of(row: &Row, context: &CallContext) -> Self {
        let business = context.business;
        let is_exported = row.exported_id().is_some();
        let start = Actor::Staff.start(business, &row.date, &row.time);
        let is_past = start.is_ok_and(|wall| business.zone.reaching(wall) <= context.now);
        if !(is_past || is_exported || row.status().is_called_off()) || row.check_lengths().is_err() {
            return Self::default();
        }

        let has_several = is_exported || row.minutes.as_ref().is_some_and(|it| it.contains('+'));
        let is_a_service = |typed: &str| business.service_by(Naming::Whole, typed).is_ok();
        let unknown = unknown_names(&row.service, row.service_label.as_deref(), has_several, is_a_service);
        let mut services = vec![];
        let mut whole_ids = vec![];
        for (typed, title) in unknown {
            let Some(mut id) = stand_in_id(&typed, is_exported) else { continue };
            if let Some(nameless) = id_without_name(&id, &title, &row.customer_name, business) {
                whole_ids.push((typed.clone(), std::mem::replace(&mut id, nameless)));
            }
            services.push((typed, business.former_service(id, &title)));
        }

        // A first name that several of the staff share is ambiguous. It does not name someone who has left.
        let is_staff = |typed: &str| {
            let has_first_name = |it: &Staff| !is_exported && fold(&it.name).split(' ').next() == Some(&fold(typed));
            business.member_by(Naming::Whole, typed).is_ok() || business.staff.iter().any(has_first_name)
        };
        let staff = row.staff.iter().flat_map(|cell| unknown_names(cell, row.staff_label.as_deref(), true, is_staff));
        let staff = staff.filter_map(|(typed, name)| {
            let member = Staff::former(stand_in_id(&typed, is_exported)?, &name);
            Some((typed, member))
        });

        let unassigned = stand_in_id(UNASSIGNED, false).map(|id| Staff::former(id, UNASSIGNED));
        Self { services, whole_ids, staff: staff.collect(), unassigned }
    }
}

fn or_stand_in<'a, T>(
    own: Result<&'a T, Refusal>,
    stand_ins: &'a [(String, T)],
    typed: &str,
) -> Result<&'a T, Refusal> {
    own.or_else(|unknown| stand_ins.iter().find(|(name, _)| name == typed).map(|(_, it)| it).ok_or(unknown))
}

pub fn money(business: &Business, text: &str) -> Result<Money, Refusal> {
    Money::parse(&Amount::Text(text.into()), business.currency)
        .map_err(|why| BadInput::WrongAmountInRow { why: why.to_string() }.into())
}

fn lengths(cell: Option<&str>, range: RangeInclusive<u32>) -> Result<Vec<TimeDelta>, Refusal> {
    parse::joined(cell, |text| {
        let wrong =
            || BadInput::MinutesOutOfRange { typed: text.into(), min: *range.start(), max: *range.end() }.into();
        text.parse().ok().filter(|count| range.contains(count)).map(minutes).ok_or_else(wrong)
    })
}

/// What a row asks for, in the form that the booking rules take.
pub struct RowServices<'a> {
    pub query: SlotQuery<'a>,
    /// The price of the whole visit, if the row gives one price and not one for each service.
    pub total_price: Option<Money>,
    /// Whether some service or staff member is a stand-in.
    pub has_former: bool,
    /// The services as the row's fingerprint has them. A stand-in counts by its whole title, which tells more rows apart than
    /// its id does, and is what every earlier import went by.
    pub fingerprinted: String,
}

impl<'a> RowServices<'a> {
    pub fn of(row: &Row, stand_ins: &'a StandIns, business: &'a Business) -> Result<Self, Refusal> {
        // The stand-in for "Haircut." gets the id of the real haircut, so the real one is used in its place.
        let found = parse::joined(Some(&row.service), |typed| {
            let service = or_stand_in(business.service_by(Naming::Whole, typed), &stand_ins.services, typed)?;
            let whole_id =
                stand_ins.whole_ids.iter().find(|(title, _)| title == typed).map_or(&service.id, |(_, id)| id);
            Ok((business.service_by_id(&service.id).unwrap_or(service), whole_id.as_str()))
        })?;
        let (services, whole_ids): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        let named = parse::joined(row.staff.as_deref(), |typed| {
            or_stand_in(business.member_by(Naming::Whole, typed), &stand_ins.staff, typed)
                .map(|it| business.member_by_id(&it.id).unwrap_or(it))
        })?;
        let own_lengths = lengths(row.minutes.as_deref(), 1..=MAX_MINUTES)?;
        let cleanups = lengths(row.cleanup_minutes.as_deref(), 0..=MAX_CLEANUP_MINUTES)?;
        let prices = parse::joined(row.price.as_deref(), |text| money(business, text))?;
        let count = services.len();
        if [named.len(), own_lengths.len(), prices.len()].iter().any(|given| *given > 1 && *given != count)
            || ![0, count].contains(&cleanups.len())
        {
            return Err(BadInput::RowListsDiffer { services: count }.into());
        }
        if count > MAX_SEGMENTS || (count > 1 && services.iter().any(|it| it.class.is_some())) {
            return Err(BadInput::TooManyServicesInRow { max: MAX_SEGMENTS }.into());
        }

        let mut legs = staffed_legs(row, &services, &named, stand_ins, business)?;
        for (n, leg) in legs.iter_mut().enumerate() {
            leg.cleanup = cleanups.get(n).copied().unwrap_or(leg.cleanup);
            for offer in &mut leg.offers {
                if own_lengths.len() == count {
                    offer.length = own_lengths[n];
                }
                if prices.len() > 1 {
                    offer.price = prices[n];
                }
            }
        }
        if let ([whole], 2..) = (&own_lengths[..], count) {
            share_out(*whole, &mut legs);
        }
        let has_former = legs.iter().any(|leg| {
            business.service_by_id(&leg.service.id).is_none()
                || business.member_by_id(&leg.offers[0].staff.id).is_none()
        });
        let query = SlotQuery::of(legs.into_iter().map(Ok)).map_err(|_| BadInput::RowTooLarge)?;
        let total_price = prices.first().copied().filter(|_| prices.len() == 1);
        Ok(Self { query, total_price, has_former, fingerprinted: whole_ids.join("+") })
    }
}

/// Says who does each of `services`, given the staff that the row has `named`.
fn staffed_legs<'a>(
    row: &Row,
    services: &[&'a Service],
    named: &[&'a Staff],
    stand_ins: &'a StandIns,
    business: &'a Business,
) -> Result<Vec<Leg<'a>>, Refusal> {
    // Where a stand-in is involved, the business file cannot say who offers what, so the row is taken as it is written.
    let no_one_offers = |service: &&Service| business.offering(service).next().is_none();
    let is_as_written =
        !stand_ins.staff.is_empty() || (stand_ins.unassigned.is_some() && services.iter().any(no_one_offers));
    let staff = if is_as_written {
        (0..services.len()).map(|n| named.get(n).or(named.first()).copied()).collect()
    } else {
        assigned(business, services, row.staff.as_deref(), Naming::Whole)?
    };
    let is_active = row.status().is_active();
    let legs = services.iter().zip(staff).enumerate().map(|(n, (service, staff))| {
        // If one person is named for several services, they did the first even if they no longer offer it.
        let staff = staff.or(named.first().copied().filter(|_| n == 0 || !is_active));
        match (staff, &stand_ins.unassigned) {
            (Some(staff), Some(_)) => Ok(Leg::by(service, vec![staff])),
            (None, Some(unassigned)) if is_as_written || !is_active => {
                Ok(Leg::by(service, vec![only_possible_staff(service, business).unwrap_or(unassigned)]))
            }
            (staff, _) => Leg::new(business, service, staff),
        }
    });
    legs.collect()
}

/// The only person who offers `service`, or else the only person whom the business has.
fn only_possible_staff<'a>(service: &'a Service, business: &'a Business) -> Option<&'a Staff> {
    let offering: Vec<&Staff> = business.offering(service).collect();
    match (&offering[..], &business.staff[..]) {
        (&[only], _) | (_, [only]) => Some(only),
        _ => None,
    }
}

/// Makes the services last `whole` together, in proportion to their usual lengths, and each a minute at least.
fn share_out(mut whole: TimeDelta, legs: &mut [Leg]) {
    for n in 0..legs.len() {
        let usual = |leg: &Leg| leg.offers[0].length.num_minutes();
        let share = whole.num_minutes() * usual(&legs[n]) / legs[n..].iter().map(usual).sum::<i64>();
        let length = TimeDelta::minutes(share.max(1));
        for offer in &mut legs[n].offers {
            offer.length = length;
        }
        whole -= length;
    }
}
