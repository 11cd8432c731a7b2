//! Taking time out of someone's day, and giving it back.

use chrono::{Days, NaiveDate};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::Event;
use slotkeeper_rules::block::Block;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::diary::{Claim, Hold, Owner, Resource};
use slotkeeper_rules::id::{BlockId, BookingId, StaffId};
use slotkeeper_rules::refusal::Refusal;
use slotkeeper_rules::time::Interval;
use slotkeeper_rules::typed::{self, Time};
use slotkeeper_store::Needs;
use slotkeeper_tools::call::{Failure, Operation, Reach, Turn};
use slotkeeper_tools::view::clock;

use crate::typed::span_from_today;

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
        let (date, zone) = (typed::diary_date(&self.date)?, &business.zone);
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
    const REACH: Reach = Reach::Changes;
    type Output = Blocked;

    async fn decide(self, turn: &mut Turn<'_>) -> Result<Blocked, Failure> {
        let during = self.during(turn.business)?;
        let staff = turn.business.member(&self.staff)?.id.clone();
        turn.ledger.load(Needs { days: vec![during.days()], ..Needs::default() }).await?;

        let (mut same_block, mut booked) = (None, vec![]);
        for hold in turn.ledger.diary().during(&Resource::Staff(staff.clone()), during) {
            match &hold.owner {
                Owner::Block(id) if hold.during == during => same_block = Some(id.clone()),
                Owner::Block(_) => {}
                Owner::Booking(id) => booked.push(id.clone()),
            }
        }
        // A hold includes clean-up, which may run into blocked time.
        let mut conflicts: Vec<_> = turn.books.bookings(&booked).await?.into_values().collect();
        conflicts.retain(|booking| booking.plan.part_of(Some(&staff)).any(|segment| segment.during.overlaps(during)));
        conflicts.sort_by_key(|booking| booking.plan.start());

        let id = same_block.clone().unwrap_or_else(|| BlockId::random(&mut turn.rng));
        if same_block.is_none() {
            let block = Block { id: id.clone(), staff: staff.clone(), during, lifted: false };
            turn.ledger.put_block(Event::Blocked, None, &block).await?;
        }
        let conflicts = conflicts.into_iter().map(|booking| booking.value.id).collect();
        Ok(Blocked { block: BlockView::of(id, staff, during, turn.business), conflicts })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Unblock {
    block_id: String,
}

impl Operation for Unblock {
    const NAME: &str = "unblock";
    const REACH: Reach = Reach::Changes;
    type Output = Blocked;

    async fn decide(self, turn: &mut Turn<'_>) -> Result<Blocked, Failure> {
        let unknown = || Refusal::NotFound("block with that id".into());
        let id = BlockId::parse(&self.block_id).ok_or_else(unknown)?;
        let old = turn.books.block(&id).await?.ok_or_else(unknown)?;
        if !old.lifted {
            turn.ledger.put_block(Event::Unblocked, Some(&old), &Block { lifted: true, ..old.value.clone() }).await?;
        }
        Ok(Blocked { block: BlockView::of(id, old.staff.clone(), old.during, turn.business), conflicts: vec![] })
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
    const REACH: Reach = Reach::Reads;
    type Output = BlockList;

    async fn decide(self, turn: &mut Turn<'_>) -> Result<BlockList, Failure> {
        let claims = turn.books.blocks(span_from_today(turn, self.from.as_deref(), self.to.as_deref())?).await?;
        let view = |claim| match claim {
            Claim { resource: Resource::Staff(staff), hold: Hold { owner: Owner::Block(id), during, .. } } => {
                Some(BlockView::of(id, staff, during, turn.business))
            }
            _ => None,
        };
        Ok(BlockList { blocks: claims.into_iter().filter_map(view).collect() })
    }
}
