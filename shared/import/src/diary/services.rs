//! What a row's services, people, lengths and prices come to.

use std::ops::RangeInclusive;

use chrono::TimeDelta;
use slotkeeper_engine::CallContext;
use slotkeeper_rules::base::limits::{MAX_CLEANUP_MINUTES, MAX_MINUTES, MAX_SEGMENTS};
use slotkeeper_rules::base::money::{Amount, Money};
use slotkeeper_rules::base::name::{fold, words};
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::minutes;
use slotkeeper_rules::business::lookup::Naming;
use slotkeeper_rules::business::{Business, Service, Staff};
use slotkeeper_rules::lifecycle::Actor;
use slotkeeper_rules::scheduling::query::{Leg, SlotQuery, assigned};

use super::row::Row;

/// Whose a booking in the past is, if the row does not say and several could have done it.
pub const UNASSIGNED: &str = "Unassigned";

/// Stand-ins for what a row names and the business does not have, each with the text that names it.
#[derive(Default)]
pub struct Former {
    services: Vec<(String, Service)>,
    staff: Vec<(String, Staff)>,
    /// `None` unless the row is past, called off or exported, as only those may have any.
    unassigned: Option<Staff>,
}

/// The names in a cell. One that is wholly unknown, such as "Cut + dry", is one name unless it `has_several`.
fn names(cell: &str, is_known: impl Fn(&str) -> bool, has_several: bool) -> Vec<&str> {
    let parts = cell.split('+').map(str::trim);
    if !is_known(cell) && (has_several || parts.clone().any(&is_known)) { parts.collect() } else { vec![cell] }
}

/// An export's own id, or one made of the name.
pub fn id<T: TryFrom<String>>(typed: &str, is_exported: bool) -> Option<T> {
    let made: String = words(typed).join("-").chars().filter(|c| c.is_alphanumeric() || *c == '-').take(40).collect();
    T::try_from(typed.into()).ok().filter(|_| is_exported).or_else(|| T::try_from(made).ok())
}

impl Former {
    pub fn of(row: &Row, context: &CallContext) -> Self {
        let (business, is_exported) = (context.business, row.own_id().is_some());
        let is_past = Actor::Staff
            .start(business, &row.date, &row.time)
            .is_ok_and(|wall| business.zone.reaching(wall) <= context.now);
        if !(is_past || is_exported || row.status().is_called_off()) || row.check_lengths().is_err() {
            return Self::default();
        }
        let unknown = |cell: &str, labels: &Option<Box<str>>, is_known: &dyn Fn(&str) -> bool, has_several: bool| {
            let typed = names(cell, is_known, has_several || is_exported);
            let labels = labels.iter().flat_map(|it| it.splitn(typed.len(), " + ")).chain(std::iter::repeat(""));
            let named = typed.iter().zip(labels).filter(|(typed, _)| !is_known(typed));
            named
                .map(|(typed, label)| {
                    (typed.to_string(), if label.is_empty() { typed } else { label }.chars().take(100).collect())
                })
                .collect::<Vec<(String, String)>>()
        };
        let has_several = row.minutes.as_ref().is_some_and(|it| it.contains('+'));
        let services = unknown(
            &row.service,
            &row.service_label,
            &|it| business.service_by(Naming::Whole, it).is_ok(),
            has_several,
        );
        // A first name that several share is no one who has left.
        let is_here = |typed: &str| {
            let has_first_name = |it: &Staff| !is_exported && fold(&it.name).split(' ').next() == Some(&fold(typed));
            business.member_by(Naming::Whole, typed).is_ok() || business.staff.iter().any(has_first_name)
        };
        let staff = row.staff.iter().flat_map(|cell| unknown(cell, &row.staff_label, &is_here, true));
        Self {
            services: services
                .into_iter()
                .filter_map(|(typed, name)| {
                    Some((typed.clone(), business.former_service(id(&typed, is_exported)?, &name)))
                })
                .collect(),
            staff: staff
                .filter_map(|(typed, name)| Some((typed.clone(), Staff::former(id(&typed, is_exported)?, &name))))
                .collect(),
            unassigned: id(UNASSIGNED, false).map(|id| Staff::former(id, UNASSIGNED)),
        }
    }
}

fn or_former<'a, T>(own: Result<&'a T, Refusal>, former: &'a [(String, T)], typed: &str) -> Result<&'a T, Refusal> {
    own.or_else(|unknown| former.iter().find(|(name, _)| name == typed).map(|(_, it)| it).ok_or(unknown))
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

pub struct Visit<'a> {
    pub query: SlotQuery<'a>,
    /// If the row gives only the whole price.
    pub total: Option<Money>,
    pub has_former: bool,
}

impl<'a> Visit<'a> {
    pub fn of(row: &Row, former: &'a Former, business: &'a Business) -> Result<Self, Refusal> {
        // A stand-in for "Haircut." gets the id of the real one, and so is the real one.
        let services = parse::joined(Some(&row.service), |it| {
            or_former(business.service_by(Naming::Whole, it), &former.services, it)
                .map(|it| business.service_by_id(&it.id).unwrap_or(it))
        })?;
        let named = parse::joined(row.staff.as_deref(), |it| {
            or_former(business.member_by(Naming::Whole, it), &former.staff, it)
                .map(|it| business.member_by_id(&it.id).unwrap_or(it))
        })?;
        let (lengths, cleanups) = (
            lengths(row.minutes.as_deref(), 1..=MAX_MINUTES)?,
            lengths(row.cleanup_minutes.as_deref(), 0..=MAX_CLEANUP_MINUTES)?,
        );
        let (prices, each) = (parse::joined(row.price.as_deref(), |text| money(business, text))?, services.len());
        if [named.len(), lengths.len(), prices.len()].iter().any(|count| *count > 1 && *count != each)
            || ![0, each].contains(&cleanups.len())
        {
            return Err(BadInput::RowListsDiffer { services: each }.into());
        }
        if each > MAX_SEGMENTS || (each > 1 && services.iter().any(|it| it.class.is_some())) {
            return Err(BadInput::TooManyServicesInRow { max: MAX_SEGMENTS }.into());
        }

        let no_one_offers = |service: &&Service| business.offering(service).next().is_none();
        let is_as_written =
            !former.staff.is_empty() || (former.unassigned.is_some() && services.iter().any(no_one_offers));
        let staff = match is_as_written {
            true => (0..each).map(|n| named.get(n).or(named.first()).copied()).collect(),
            false => assigned(business, &services, row.staff.as_deref(), Naming::Whole)?,
        };
        let legs = services.iter().zip(staff).enumerate().map(|(n, (service, staff))| {
            // With one name for several services, it stands for the first even if they no longer offer that.
            let staff = staff.or(named.first().copied().filter(|_| n == 0 || !row.status().is_active()));
            let mut leg = match (staff, &former.unassigned) {
                (Some(staff), Some(_)) => Leg::by(service, vec![staff]),
                (None, Some(unassigned)) if is_as_written || !row.status().is_active() => {
                    let able: Vec<&Staff> = business.offering(service).collect();
                    Leg::by(
                        service,
                        vec![if let [only] = able[..] {
                            only
                        } else if let [only] = &business.staff[..] {
                            only
                        } else {
                            unassigned
                        }],
                    )
                }
                (staff, _) => Leg::new(business, service, staff)?,
            };
            leg.cleanup = cleanups.get(n).copied().unwrap_or(leg.cleanup);
            for offer in &mut leg.offers {
                offer.length = lengths.get(n).copied().filter(|_| lengths.len() == each).unwrap_or(offer.length);
                offer.price = prices.get(n).copied().filter(|_| prices.len() > 1).unwrap_or(offer.price);
            }
            Ok(leg)
        });
        let mut legs = legs.collect::<Result<Vec<_>, Refusal>>()?;
        if let ([whole], 2..) = (&lengths[..], each) {
            share_out(*whole, &mut legs);
        }
        let has_former = legs.iter().any(|leg| {
            business.service_by_id(&leg.service.id).is_none()
                || business.member_by_id(&leg.offers[0].staff.id).is_none()
        });
        let too_large = |_| BadInput::RowTooLarge;
        let query = SlotQuery::of(legs.into_iter().map(Ok)).map_err(too_large)?;
        Ok(Self { query, total: prices.first().copied().filter(|_| prices.len() == 1), has_former })
    }
}

/// Makes the services last `whole` together, in proportion to their usual lengths, and each a minute at least.
fn share_out(mut whole: TimeDelta, legs: &mut [Leg]) {
    for n in 0..legs.len() {
        let usual = |leg: &Leg| leg.offers[0].length.num_minutes();
        let share = whole.num_minutes() * usual(&legs[n]) / legs[n..].iter().map(usual).sum::<i64>();
        let length = TimeDelta::minutes(share.max(1));
        legs[n].offers.iter_mut().for_each(|offer| offer.length = length);
        whole -= length;
    }
}
