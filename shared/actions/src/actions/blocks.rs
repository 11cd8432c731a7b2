//! Taking time out of someone's day, and giving it back.

use chrono::{Days, NaiveDate};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::view::clock;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{BlockId, BookingId, StaffId};
use slotkeeper_rules::base::parse::{self, Time};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Interval;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::block::Block;
use slotkeeper_rules::booking::diary::{Busy, BusyBy, Resource, ResourceUse};
use slotkeeper_rules::business::Business;
use slotkeeper_store::Needs;

use crate::parse::span_from_today;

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
    /// The bookings in the blocked time. They are kept.
    conflicts: Vec<BookingId>,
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

        let (mut same_block, mut booked) = (None, vec![]);
        for busy in context.work.diary().during(&Resource::Staff(staff.clone()), during) {
            match &busy.by {
                BusyBy::Block(id) if busy.during == during => same_block = Some(id.clone()),
                BusyBy::Block(_) => {}
                BusyBy::Booking(id) => booked.push(id.clone()),
            }
        }
        // A hold includes clean-up, which may run into blocked time.
        let mut conflicts: Vec<_> = context.store.bookings(&booked).await?.into_values().collect();
        let is_inside = |booking: &Booking| booking.plan.part_of(Some(&staff)).any(|it| it.during.overlaps(during));
        conflicts.retain(|booking| booking.status.is_active() && is_inside(booking));
        conflicts.sort_by_key(|booking| booking.plan.start());

        let id = same_block.clone().unwrap_or_else(|| BlockId::random(&mut context.rng));
        if same_block.is_none() {
            let block = Block { id: id.clone(), staff: staff.clone(), during, lifted: false };
            context.work.put_block(ChangeKind::Blocked, None, &block).await?;
        }
        let conflicts = conflicts.into_iter().map(|booking| booking.value.id).collect();
        Ok(Blocked { block: BlockView::of(id, staff, during, context.business), conflicts })
    }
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
        if !old.lifted {
            context
                .work
                .put_block(ChangeKind::Unblocked, Some(&old), &Block { lifted: true, ..old.value.clone() })
                .await?;
        }
        Ok(Blocked { block: BlockView::of(id, old.staff.clone(), old.during, context.business), conflicts: vec![] })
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
