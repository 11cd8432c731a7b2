//! Taking time out of someone's day, and giving it back.

use chrono::{Days, NaiveDate};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::view::clock;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{BlockId, StaffId};
use slotkeeper_rules::base::parse::{self, Time};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::{Dates, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::block::Block;
use slotkeeper_rules::booking::conflict::Conflict;
use slotkeeper_rules::booking::diary::{Busy, BusyBy, Resource, ResourceUse};
use slotkeeper_rules::business::Business;
use slotkeeper_store::{Fault, InConflict, Needs};

use crate::parse::span_from_today;
use crate::view::Conflicts;

#[derive(Serialize)]
pub struct BlockView {
    block_id: BlockId,
    staff_id: StaffId,
    date: NaiveDate,
    start: String,
    end: String,
}

impl BlockView {
    fn of(block_id: BlockId, staff_id: StaffId, during: Interval, business: &Business) -> Self {
        let (start, end) = (business.zone.wall(during.start), business.zone.wall(during.end));
        Self { block_id, staff_id, date: start.date(), start: clock(start), end: clock(end) }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct BlockTime {
    staff: String,
    date: String,
    start: String,
    end: String,
}

#[derive(Serialize)]
pub struct Blocked {
    #[serde(flatten)]
    block: BlockView,
    #[serde(flatten)]
    conflicts: Conflicts,
}

impl BlockTime {
    fn during(&self, business: &Business) -> Result<Interval, Refusal> {
        let (date, zone) = (parse::diary_date(&self.date)?, &business.zone);
        let (start, end) = (Time::parse(&self.start)?.on(date, zone)?, Time::parse(&self.end)?);
        // An earlier end means the next day only where that is likelier than a slip.
        let next_day = date + Days::new(1);
        let end_next_day = end.ending_on(next_day, zone).ok();
        let open_late =
            business.openings(date).iter().any(|opening| end_next_day.is_some_and(|end| end <= opening.closes));
        let overnight = end.ending_on(date, zone)? < start && (open_late || end.minute() == 0);
        let end = end.ending_on(if overnight { next_day } else { date }, zone)?;
        let during = Interval { start: zone.reaching(start), end: zone.reaching(end) };
        if during.end <= during.start {
            return Err(Refusal::BadInput("\"end\" must be later than \"start\".".into()));
        }
        Ok(during)
    }
}

impl Operation for BlockTime {
    const NAME: &str = "block";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Desk;
    type Output = Blocked;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Blocked, Failure> {
        let during = self.during(context.business)?;
        let staff = context.business.member(&self.staff)?.id.clone();
        context.work.load(Needs { days: vec![during.days()], ..Needs::default() }).await?;

        let (diary, resource) = (context.work.diary(), Resource::Staff(staff.clone()));
        let same = diary.during(&resource, during).into_iter().find_map(|busy| match &busy.by {
            BusyBy::Block(id) if busy.during == during => Some(id.clone()),
            _ => None,
        });
        let id = same.clone().unwrap_or_else(|| BlockId::random(&mut context.rng));
        let block = Block { id, staff, during, lifted: false };
        if same.is_none() {
            if during.days().iter().any(|day| diary.is_crowded(day, &resource, None)) {
                return Err(Refusal::DayCrowded.into());
            }
            context.work.put_block(ChangeKind::Blocked, None, &block).await?;
        }

        // One that is under way is shown too, though it is too late for it to wait.
        let mut inside = bookings_during(context, &[resource], during).await?;
        inside.retain(|it| {
            it.status.is_active() && it.plan.part_of(Some(&block.staff)).any(|it| it.during.overlaps(during))
        });
        let found = inside.into_iter().map(|booking| (booking, vec![Conflict::Blocked(block.id.clone())])).collect();
        Blocked::noting(block, found, context)
    }
}

impl Blocked {
    fn noting(block: Block, mut found: Vec<InConflict>, context: &mut CallContext) -> Result<Self, Failure> {
        found.sort_by_key(|(booking, _)| booking.plan.start());
        context.work.note_conflicts(&format!("{}#{}", block.id, block.lifted), &found)?;
        let block = BlockView::of(block.id, block.staff, block.during, context.business);
        Ok(Self { block, conflicts: Conflicts::of(&found, context) })
    }
}

/// The bookings that hold one of `resources` at some time `during`.
async fn bookings_during(
    context: &mut CallContext<'_>,
    resources: &[Resource],
    during: Interval,
) -> Result<Vec<Booking>, Fault> {
    context.work.load(Needs { days: vec![during.days()], ..Needs::default() }).await?;
    let holds = resources.iter().flat_map(|resource| context.work.diary().during(resource, during));
    let ids = holds.filter_map(|busy| if let BusyBy::Booking(id) = &busy.by { Some(id.clone()) } else { None });
    Ok(context.store.bookings(&ids.collect::<Vec<_>>()).await?.into_values().map(|stored| stored.value).collect())
}

#[derive(Deserialize, JsonSchema)]
pub struct Unblock {
    block_id: String,
}

impl Operation for Unblock {
    const NAME: &str = "unblock";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Desk;
    type Output = Blocked;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Blocked, Failure> {
        let unknown = || Refusal::NotFound("block with that id".into());
        let id = BlockId::parse(&self.block_id).ok_or_else(unknown)?;
        let old = context.store.block(&id).await?.ok_or_else(unknown)?;
        let (lifted, business) = (Block { lifted: true, ..old.value.clone() }, context.business);
        if !old.lifted {
            context.work.put_block(ChangeKind::Unblocked, Some(&old), &lifted).await?;
        }

        // A class that the block had called off is on again, and its teacher or rooms may have been given away.
        let mut in_the_way = vec![];
        let dates = Dates::single(business.zone.date(old.during.start)).widened(1, 1);
        for session in dates.iter().flat_map(|date| business.sessions(date)) {
            if session.teacher.id == old.staff && session.during.overlaps(old.during) {
                let rooms = session.service.needs.iter().cloned().map(Resource::Room);
                let resources: Vec<_> = rooms.chain([Resource::Staff(old.staff.clone())]).collect();
                in_the_way.extend(bookings_during(context, &resources, session.with_cleanup()).await?);
            }
        }
        let found = context.work.judge(business, in_the_way).await?;
        Blocked::noting(lifted, found, context)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Blocks {
    from: Option<String>,
    to: Option<String>,
}

#[derive(Serialize)]
pub struct BlockList {
    blocks: Vec<BlockView>,
}

impl Operation for Blocks {
    const NAME: &str = "blocks";
    const WRITE_MODE: WriteMode = WriteMode::Reads;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = BlockList;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<BlockList, Failure> {
        let uses = context.store.blocks(span_from_today(context, self.from.as_deref(), self.to.as_deref())?).await?;
        let view = |used| match used {
            ResourceUse { resource: Resource::Staff(staff), busy: Busy { by: BusyBy::Block(id), during, .. } } => {
                Some(BlockView::of(id, staff, during, context.business))
            }
            _ => None,
        };
        Ok(BlockList { blocks: uses.into_iter().filter_map(view).collect() })
    }
}
