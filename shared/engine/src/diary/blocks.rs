//! Blocking time and giving it back, for staff and for the owner's assistant.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{BlockId, StaffId};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Interval;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::block::{Block, BlockTimes};
use slotkeeper_rules::booking::conflict::Conflict;
use slotkeeper_rules::booking::diary::Diary;
use slotkeeper_rules::booking::hold::{BusyBy, Resource};
use slotkeeper_store::{Fault, InConflict, Needs, Stored, blocks, bookings, conflicts, survey};

use crate::{CallContext, Failure};

pub struct BlockOutcome {
    pub block: Block,
    /// The bookings that are now in conflict, earliest first. They are kept, and wait for staff.
    pub conflicts: Vec<InConflict>,
}

/// Blocks time for one staff member, or for everyone. If the same block is there already, it gives that one.
pub async fn block(
    context: &mut CallContext<'_>,
    staff: Option<StaffId>,
    times: BlockTimes<'_>,
    reason: Option<String>,
) -> Result<BlockOutcome, Failure> {
    let business = context.business;
    let mut block = Block::new(BlockId::random(&mut context.rng), staff, times, reason, business, context.now)?;
    // A booking does not hold its staff member during a gap. So the search for bookings in the block reaches a gap's length past it.
    let gap = business.longest_gap();
    context.work.load(Needs { days: vec![block.during.widened(gap).days()], ..Needs::default() }).await?;
    let diary = context.work.diary();
    if let Some(earlier) = blocks_around(&block, diary).into_iter().find(|it| block.repeats(it, context.now)) {
        block = earlier;
    } else {
        for used in block.uses() {
            if used.busy.during.days().iter().any(|day| diary.is_crowded(day, &used.resource, None)) {
                return Err(Refusal::DayCrowded.into());
            }
        }
        put_block(context, ChangeKind::Blocked, None, &block).await?;
    }

    // A booking that is under way is listed in the reply too, although it is too late for it to wait for staff.
    let staff = business.staff.iter().filter(|staff| block.is_for(&staff.id));
    let staff: Vec<Resource> = staff.map(|staff| Resource::Staff(staff.id.clone())).collect();
    let blocked = block.times(business, block.during).into_iter().map(|time| (staff.clone(), time.widened(gap)));
    let mut inside = bookings_holding(context, blocked.collect()).await?;
    inside.retain(|booking| {
        let mut parts = booking.plan.part_of(block.staff.as_ref());
        booking.status.is_active() && parts.any(|part| !block.times(business, part.during).is_empty())
    });
    let conflicts = inside.into_iter().map(|booking| (booking, vec![Conflict::Blocked(block.id.clone())])).collect();
    note_conflicts(context, block, conflicts)
}

/// The stored blocks that `new` might repeat: its staff member's own during the same time, and all the wide ones.
fn blocks_around(new: &Block, diary: &Diary) -> Vec<Block> {
    let mut blocks = vec![];
    if let Some(staff) = &new.staff {
        for busy in diary.during(&Resource::Staff(staff.clone()), new.during) {
            if let BusyBy::Block(id) = &busy.by {
                let reason = busy.reason.clone();
                blocks.push(Block { id: id.clone(), during: busy.during, daily: None, reason, ..new.clone() });
            }
        }
    }
    blocks.extend(diary.wide.blocks.iter().cloned());
    blocks
}

/// Lifts the block whose id was `typed`. A professional can lift only their own.
pub async fn unblock(context: &mut CallContext<'_>, typed: &str) -> Result<BlockOutcome, Failure> {
    let business = context.business;
    let own = &context.call.caller.staff;
    let old = context.store.get::<Block>(&BlockId::parse(typed).ok_or(Refusal::NoSuchBlock)?).await?;
    let old = old.filter(|old| own.is_none() || old.staff == *own).ok_or(Refusal::NoSuchBlock)?;
    context.work.load(Needs { days: vec![old.during.days().widened(2, 2)], ..Needs::default() }).await?;
    let lifted = Block { lifted: true, ..old.value.clone() };
    if !old.lifted {
        put_block(context, ChangeKind::Unblocked, Some(&old), &lifted).await?;
    }

    // A class that the block had called off is on again, and its teacher or rooms may have been booked meanwhile.
    let in_force = Block { lifted: false, ..lifted.clone() };
    let covered = |teacher: &StaffId, during| in_force.is_for(teacher) && !in_force.times(business, during).is_empty();
    let mut revived = vec![];
    let mut had_a_class = false;
    for date in old.during.days().widened(1, 1).iter() {
        let diary = context.work.diary();
        for session in diary.sessions(business, date).into_iter().filter(|it| covered(&it.teacher.id, it.during)) {
            let rooms = session.service.needs.iter().cloned().map(Resource::Room);
            let resources = rooms.chain([Resource::Staff(session.teacher.id.clone())]).collect();
            revived.push((resources, session.with_cleanup()));
        }
        had_a_class |= diary.timetable(business, date).into_iter().any(|it| covered(&it.teacher.id, it.during));
    }
    let in_the_way = bookings_holding(context, revived).await?;
    let conflicts = conflicts::judge(&mut context.work, business, in_the_way).await?;
    conflicts::forget(&mut context.work, lifted.id.as_str()).await?;
    if !had_a_class {
        context.work.writes.is_covered_by_conditions = true;
    }
    note_conflicts(context, lifted, conflicts)
}

/// The block's days must have been loaded.
async fn put_block(
    context: &mut CallContext<'_>,
    kind: ChangeKind,
    old: Option<&Stored<Block>>,
    new: &Block,
) -> Result<(), Failure> {
    let mut wide_blocks = new.is_wide().then(|| context.work.diary().wide.clone());
    if let Some(wide_blocks) = &mut wide_blocks {
        wide_blocks.note(new, context.now)?;
    }
    Ok(blocks::put(&mut context.work, kind, old, new, wide_blocks).await?)
}

fn note_conflicts(
    context: &mut CallContext,
    block: Block,
    mut conflicts: Vec<InConflict>,
) -> Result<BlockOutcome, Failure> {
    conflicts.sort_by_key(|(booking, _)| booking.plan.start());
    conflicts::note(&mut context.work, block.id.as_str(), &conflicts)?;
    survey::allow_overtaking(&mut context.work, block.id.as_str(), false);
    Ok(BlockOutcome { block, conflicts })
}

/// The bookings that hold any of the resources of a pair during that pair's time.
async fn bookings_holding(
    context: &CallContext<'_>,
    wanted: Vec<(Vec<Resource>, Interval)>,
) -> Result<Vec<Booking>, Fault> {
    let mut ids = vec![];
    for (resources, time) in &wanted {
        for busy in resources.iter().flat_map(|resource| context.work.diary().during(resource, *time)) {
            if let BusyBy::Booking(id) = &busy.by {
                ids.push(id.clone());
            }
        }
    }
    Ok(bookings::by_ids(context.store, &ids).await?.into_values().map(|stored| stored.value).collect())
}
