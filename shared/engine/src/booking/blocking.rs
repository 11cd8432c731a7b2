//! Blocking time and giving it back, for staff and for the owner's assistant.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{BlockId, StaffId};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Interval;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::block::{Block, BlockTimes};
use slotkeeper_rules::booking::conflict::Conflict;
use slotkeeper_rules::booking::diary::{BusyBy, Resource};
use slotkeeper_store::{Fault, InConflict, Needs, Stored};

use crate::{CallContext, Failure};

pub struct Blocked {
    pub block: Block,
    /// They are kept, and wait for staff. By start.
    pub conflicts: Vec<InConflict>,
}

impl CallContext<'_> {
    /// The same block again is the first one.
    pub async fn block(
        &mut self,
        staff: Option<StaffId>,
        times: BlockTimes<'_>,
        reason: Option<String>,
    ) -> Result<Blocked, Failure> {
        let (business, now) = (self.business, self.now);
        let mut block = Block::new(BlockId::random(&mut self.rng), staff, times, reason, business, now)?;
        self.work.load(Needs { days: vec![block.during.days()], ..Needs::default() }).await?;
        let (diary, resource) = (self.work.diary(), block.staff.clone().map(Resource::Staff));
        let holds = resource.iter().flat_map(|resource| diary.during(resource, block.during));
        let narrow = holds.filter_map(|busy| {
            let BusyBy::Block(id) = &busy.by else { return None };
            Some(Block {
                id: id.clone(),
                during: busy.during,
                daily: None,
                reason: busy.reason.clone(),
                ..block.clone()
            })
        });
        match narrow.chain(diary.wide.blocks.iter().cloned()).find(|earlier| block.repeats(earlier, now)) {
            Some(earlier) => block = earlier,
            None if block
                .uses()
                .iter()
                .any(|it| it.busy.during.days().iter().any(|day| diary.is_crowded(day, &it.resource, None))) =>
            {
                return Err(Refusal::DayCrowded.into());
            }
            None => self.put_block(ChangeKind::Blocked, None, &block).await?,
        }

        // One that is under way is shown too, though it is too late for it to wait.
        let staff = business.staff.iter().filter(|staff| block.is_for(&staff.id));
        let staff: Vec<Resource> = staff.map(|staff| Resource::Staff(staff.id.clone())).collect();
        let times = block.times(business, block.during).into_iter().map(|time| (staff.clone(), time));
        let mut inside = self.bookings_that_hold(times.collect()).await?;
        inside.retain(|booking| {
            let mut parts = booking.plan.part_of(block.staff.as_ref());
            booking.status.is_active() && parts.any(|part| !block.times(business, part.during).is_empty())
        });
        let found = inside.into_iter().map(|booking| (booking, vec![Conflict::Blocked(block.id.clone())])).collect();
        self.noting(block, found)
    }

    /// Lifts the block whose id was `typed`, if there is one and the caller `may_lift` it.
    pub async fn unblock(&mut self, typed: &str, may_lift: impl Fn(&Block) -> bool) -> Result<Blocked, Failure> {
        let (business, unknown) = (self.business, || Refusal::NoSuchBlock);
        let old = self.store.block(&BlockId::parse(typed).ok_or_else(unknown)?).await?;
        let old = old.filter(|old| may_lift(old)).ok_or_else(unknown)?;
        let days = old.during.days().widened(2, 2);
        self.work.load(Needs { days: vec![days], ..Needs::default() }).await?;
        let lifted = Block { lifted: true, ..old.value.clone() };
        if !old.lifted {
            self.put_block(ChangeKind::Unblocked, Some(&old), &lifted).await?;
        }

        // A class that the block had called off is on again, and its teacher or rooms may have been given away.
        let was = Block { lifted: false, ..lifted.clone() };
        let dates = old.during.days().widened(1, 1).iter();
        let sessions = dates.flat_map(|date| self.work.diary().sessions(business, date));
        let revived = sessions.filter(|it| was.is_for(&it.teacher.id) && !was.times(business, it.during).is_empty());
        let needs = revived.map(|session| {
            let rooms = session.service.needs.iter().cloned().map(Resource::Room);
            (rooms.chain([Resource::Staff(session.teacher.id.clone())]).collect(), session.with_cleanup())
        });
        let mut timetable =
            old.during.days().widened(1, 1).iter().flat_map(|date| self.work.diary().timetable(business, date));
        let had_a_class = timetable.any(|it| was.is_for(&it.teacher.id) && !was.times(business, it.during).is_empty());
        let in_the_way = self.bookings_that_hold(needs.collect()).await?;
        let found = self.work.judge(business, in_the_way).await?;
        self.work.forget_conflicts(lifted.id.as_str()).await?;
        if !had_a_class {
            self.work.writes.is_covered_by_conditions = true;
        }
        self.noting(lifted, found)
    }

    /// Its days must have been loaded.
    async fn put_block(&mut self, event: ChangeKind, old: Option<&Stored<Block>>, new: &Block) -> Result<(), Failure> {
        let mut wide = new.is_wide().then(|| self.work.diary().wide.clone());
        wide.iter_mut().try_for_each(|wide| wide.note(new, self.now))?;
        Ok(self.work.put_block(event, old, new, wide).await?)
    }

    fn noting(&mut self, block: Block, mut conflicts: Vec<InConflict>) -> Result<Blocked, Failure> {
        conflicts.sort_by_key(|(booking, _)| booking.plan.start());
        self.work.note_conflicts(block.id.as_str(), &conflicts)?;
        self.work.may_be_overtaken(block.id.as_str(), false);
        Ok(Blocked { block, conflicts })
    }

    /// Any of some resources at some time.
    async fn bookings_that_hold(&self, wanted: Vec<(Vec<Resource>, Interval)>) -> Result<Vec<Booking>, Fault> {
        let diary = self.work.diary();
        let holds = wanted.iter().flat_map(|(resources, time)| resources.iter().flat_map(|it| diary.during(it, *time)));
        let ids: Vec<_> =
            holds.filter_map(|busy| if let BusyBy::Booking(id) = &busy.by { Some(id.clone()) } else { None }).collect();
        Ok(self.store.bookings(&ids).await?.into_values().map(|stored| stored.value).collect())
    }
}
