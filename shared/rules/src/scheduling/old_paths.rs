//! Method forms of this folder's functions, which the other crates still call.

use chrono::{NaiveDate, NaiveDateTime};

use super::alternatives::{self, Alternatives};
use super::arranging::{self, Meeting, SessionChange};
use super::availability::Availability;
use super::query::SlotQuery;
use super::search::{self, FreeDays, Shortage, Window};
use super::suggestions::{self, Suggestion};
use super::{Lead, Slot, conflicts};
use crate::base::id::{BookingId, StaffId};
use crate::base::refusal::Refusal;
use crate::base::time::{Dates, Interval};
use crate::booking::Booking;
use crate::booking::arrangement::Arrangement;
use crate::booking::conflict::Conflict;
use crate::booking::plan::Plan;
use crate::business::class::SessionKey;

impl<'a> Availability<'a> {
    pub fn slots(&self, query: &SlotQuery, date: NaiveDate, window: &Window) -> Result<Vec<Slot>, Shortage> {
        search::slots(*self, query, date, window)
    }
    pub fn search(&self, query: &SlotQuery, dates: &[NaiveDate], window: &Window, limit: usize, found: &mut FreeDays) {
        search::find_days(*self, query, dates, window, limit, found)
    }
    pub fn plan_led_by(&self, query: &SlotQuery, wall: NaiveDateTime, lead: Lead) -> Option<Plan> {
        search::plan_led_by(*self, query, wall, lead)
    }
    pub fn suggest(&self, query: &SlotQuery, date: NaiveDate, slots: &[Slot], avoid: &[Interval]) -> Vec<Suggestion> {
        suggestions::for_day(*self, query, date, slots, avoid)
    }
    pub fn suggest_days(
        &self,
        query: &SlotQuery,
        days: &[(NaiveDate, Vec<Slot>)],
        avoid: &[Interval],
    ) -> Vec<Suggestion> {
        suggestions::for_days(*self, query, days, avoid)
    }
    pub fn alternatives(&self, query: &SlotQuery, wall: NaiveDateTime, dates: Dates) -> Alternatives {
        alternatives::find(*self, query, wall, dates)
    }
    pub fn open_conflicts(&self, booking: &Booking) -> Vec<Conflict> {
        conflicts::open(*self, booking)
    }
    pub fn seats(&self, meeting: Meeting) -> Vec<(&'a BookingId, &'a SessionKey)> {
        arranging::seats(*self, meeting)
    }
    pub fn arrange(
        &self,
        meeting: Meeting,
        old: Option<&Arrangement>,
        whose: Option<&StaffId>,
        change: SessionChange,
    ) -> Result<(Arrangement, Vec<Refusal>), Refusal> {
        arranging::arrange(*self, meeting, old, whose, change)
    }
}
