//! Customers who would like a time that is not free.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::availability::Availability;
use crate::business::Business;
use crate::customer::{Customer, Pool};
use crate::id::WishId;
use crate::name::fold;
use crate::phone::Phone;
use crate::refusal::Refusal;
use crate::search::Window;
use crate::time::{Instant, hh_mm, minute_of};
use crate::wish::Wish;

/// For one phone, in each pool.
pub const MOST_WISHES: usize = 5;

/// What someone is waiting for. It holds no time for them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hope {
    pub service: String,
    pub extra_services: Vec<String>,
    pub staff: Option<String>,
    pub date: NaiveDate,
    pub window: Window,
}

impl Hope {
    pub fn wish<'a>(&self, business: &'a Business) -> Result<Wish<'a>, Refusal> {
        Wish::new(business, &self.service, &self.extra_services, self.staff.as_deref())
    }

    /// The free starts that fit it, as HH:MM. None, for a customer who has since got such a time.
    pub fn times(&self, given: &Availability, wish: &Wish) -> Vec<String> {
        let mut booked = wish.customer.iter().flat_map(Customer::starts).map(|start| given.business.zone.wall(start));
        if booked.any(|at| at.date() == self.date && self.window.contains(&minute_of(at))) {
            return vec![];
        }
        let slots = given.slots(wish, self.date, &self.window).unwrap_or_default();
        slots.iter().map(|slot| hh_mm(minute_of(slot.wall))).collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Waiter {
    pub id: WishId,
    pub hope: Hope,
    pub name: String,
    pub phone: Phone,
    pub pool: Pool,
    pub joined_at: Instant,
    /// The place in that date's queue, for those who joined at the same instant.
    pub place: usize,
    /// What was free when they joined, and so is no news.
    pub free_then: Vec<String>,
}

/// One phone's wishes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Waiters(pub Vec<Waiter>);

impl Waiters {
    pub fn forget_before(&mut self, today: NaiveDate) {
        self.0.retain(|waiter| waiter.hope.date >= today);
    }

    /// Adds `new` unless the same person already waits for the same thing. Gives the wish that then stands.
    pub fn join(&mut self, new: Waiter) -> Result<Waiter, Refusal> {
        let pooled = || self.0.iter().filter(|waiter| waiter.pool == new.pool);
        if let Some(same) = pooled().find(|waiter| waiter.hope == new.hope && fold(&waiter.name) == fold(&new.name)) {
            return Ok(same.clone());
        }
        if pooled().count() >= MOST_WISHES {
            return Err(Refusal::WaitlistLimit(MOST_WISHES));
        }
        self.0.push(new.clone());
        Ok(new)
    }
}
