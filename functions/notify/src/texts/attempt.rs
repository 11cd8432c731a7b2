//! Sending one text exactly once: the caps, the request, and finding out what became of a request that had no answer.

use slotkeeper_language::{HowToStop, Text};
use slotkeeper_rules::access::link::LinkToken;
use slotkeeper_rules::base::id::{self, BookingId};
use slotkeeper_rules::events::attempt::{Attempt, Covered};
use slotkeeper_rules::events::delivery::{Held, Trouble, Unsent};
use slotkeeper_rules::events::notice::News;
use slotkeeper_rules::events::sent::{LastText, Lookup, TextOutcome};
use slotkeeper_rules::events::texting::{Charge, Priority, Texted};
use slotkeeper_store::{Fate, Fault, NumberSource, TextedNumber, booking_texts};

use super::round::TextsRound;
use crate::draft::TextDraft;
use crate::sender::{Interrupted, Run};
use crate::twilio::{self, Message, OPTED_OUT};

pub struct Outgoing {
    pub draft: TextDraft,
    pub priority: Priority,
    /// The bookings that it is about, starting with the one that it names.
    pub bookings: Vec<Covered>,
    /// For a reminder or an opening, the number of its held notice.
    pub held: Option<u64>,
}

pub enum Sent {
    /// It went, and all that follows from that is saved.
    Yes,
    /// The booking or waitlist entry no longer has the number that the text was written for.
    NumberChanged,
    Withheld(Withheld),
    No(Unsent),
}

/// Why a text is not sent although Twilio might take it.
pub struct Withheld {
    pub why: &'static str,
    pub fate: Fate,
    /// The reason is a cap, and will be gone tomorrow.
    pub is_for_today: bool,
}

impl Withheld {
    const fn for_good(why: &'static str) -> Self {
        Self { why, fate: Fate::Dropped, is_for_today: false }
    }
}

fn source_of(round: &TextsRound, bookings: &[Covered], held: Option<u64>) -> Option<NumberSource> {
    match held.and_then(|number| round.held.get(&number)).map(|held| &held.queued.notice.news) {
        Some(News::Opened { waitlist_entry, date, .. }) => {
            Some(NumberSource::WaitlistEntry(*date, waitlist_entry.clone()))
        }
        _ => bookings.first().map(|first| NumberSource::Booking(first.booking.clone())),
    }
}

async fn withheld(
    round: &mut TextsRound<'_>,
    draft: &TextDraft,
    texted: &Texted,
    charge: Charge,
    source: &NumberSource,
) -> Result<Option<Withheld>, Fault> {
    let business = round.sender.run.business;
    let today = business.zone.date(round.clocks().diary);
    let delivery = round.sender.delivery();
    let capped = |why, fate| Withheld { why, fate, is_for_today: true };
    Ok(Some(if draft.is_unwanted {
        Withheld::for_good("The customer wants no texts.")
    } else if texted.has_opted_out {
        Withheld::for_good(OPTED_OUT)
    } else if !draft.is_verified && !draft.to.is_in(business.country) {
        Withheld::for_good("The number is not verified, and is abroad or not in use.")
    } else if !texted.has_room(today, charge, source.waitlist_entry()) {
        capped("The number had had as many texts as it may that day.", Fate::Dropped)
    } else if delivery.texts.business_has_room(today, charge, business.rules.texts_per_day) {
        return Ok(None);
    } else if charge.priority == Priority::Opening {
        capped("Openings had used up their share of the day's texts.", Fate::Dropped)
    } else {
        if delivery.capped_on.replace(today) != Some(today) {
            round.announce(&format!("Some({today})"), News::TextsCapped).await?;
        }
        capped("The day's texts had reached their cap.", Fate::GivenUp)
    }))
}

pub async fn send(round: &mut TextsRound<'_>, outgoing: Outgoing) -> Result<Sent, Interrupted> {
    let Outgoing { mut draft, priority, bookings, held } = outgoing;
    let Run { notifier, store, business, .. } = round.sender.run;
    let source = source_of(round, &bookings, held).ok_or_else(|| Fault::permanent("a text is about nothing"))?;
    let Some(number) = TextedNumber::read(store, &draft.to, &source).await? else { return Ok(Sent::NumberChanged) };
    let charge = Charge { priority, is_unverified: !draft.is_verified };
    if let Some(withheld) = withheld(round, &draft, &number.texted, charge, &source).await? {
        return Ok(Sent::Withheld(withheld));
    }

    round.make_room().await?;
    let (token, link) = round.sender.new_link(&draft).await?.unzip();
    let attempt = Attempt {
        id: id::secret(&mut notifier.engine.world.rng()),
        at: round.clocks().real,
        link: token.as_ref().map(LinkToken::digest),
        kind: draft.text.kind,
        words: Text { message: None, ..draft.text.clone() }.words(business, None),
        charge,
        bookings,
        held,
    };
    round.sender.delivery().attempt = Some(attempt.clone());
    round.sender.take_lease().await?;

    let Some(account) = round.twilio else {
        if let Some(printer) = &notifier.printer {
            (printer.print)(&format!("Text to {}: {}", draft.to.masked(), draft.text.sms(business, link.as_deref())));
        }
        return settle(round, &attempt, None, None).await.map(|()| Sent::Yes);
    };
    let how = if account.settings.takes_stop() {
        HowToStop::Reply
    } else {
        link.as_ref().map_or(HowToStop::Ask, |_| HowToStop::Link)
    };
    draft.text.stop = (!number.texted.knows_how_to_stop).then_some(how);
    let failure = match twilio::send(&notifier.outbound, account, business, &draft, link.as_deref()).await {
        Ok(sid) => return settle(round, &attempt, sid, Some(number)).await.map(|()| Sent::Yes),
        Err(failure) => failure,
    };
    if !failure.may_have_gone {
        round.sender.delivery().attempt = None;
    }
    if failure.unsent.trouble == Trouble::Unwanted {
        number.update(store, round.clocks().real, |texted| texted.has_opted_out = true).await?;
        return Ok(Sent::Withheld(Withheld::for_good(OPTED_OUT)));
    }
    round.refused(&failure).await?;
    Ok(Sent::No(failure.unsent))
}

/// Whether a message that Twilio has is the one of this `attempt`. A link is in one text only. An opening has none, and is known
/// by its time.
fn is_of(message: &Message, attempt: &Attempt) -> bool {
    let mut links = LinkToken::all_in(message.body());
    match &attempt.link {
        Some(own) => links.any(|token| token.digest() == *own),
        None => links.next().is_none() && message.is_since(attempt.at),
    }
}

/// Asks Twilio whether it has the text of an `attempt` whose result is not known. If it has not, the text is still to be sent.
pub async fn recover(round: &mut TextsRound<'_>, attempt: Attempt) -> Result<(), Interrupted> {
    let Run { notifier, store, .. } = round.sender.run;
    if let Some((account, source)) = round.twilio.zip(source_of(round, &attempt.bookings, attempt.held))
        && let Some((phone, _)) = source.read(store).await?
    {
        round.sender.take_lease().await?;
        let sent = match twilio::sent_to(&notifier.outbound, account, twilio::address(account, &phone)).await {
            Ok(sent) => sent,
            Err(failure) => return Ok(round.refused(&failure).await?),
        };
        if let Some(message) = sent.into_iter().find(|message| is_of(message, &attempt)) {
            let number = TextedNumber::read(store, &phone, &source).await?;
            return settle(round, &attempt, message.sid, number).await;
        }
    }
    round.sender.delivery().attempt = None;
    Ok(())
}

/// Records that the text of `attempt` went. Only now does it count toward the caps. A long series takes several transactions,
/// and the attempt stays on record until the last, so that a crash loses none.
async fn settle(
    round: &mut TextsRound<'_>,
    attempt: &Attempt,
    sid: Option<String>,
    number: Option<TextedNumber>,
) -> Result<(), Interrupted> {
    let Run { store, business, .. } = round.sender.run;
    let now = round.clocks();
    let today = business.zone.date(now.diary);
    let held = attempt.held.and_then(|number| round.held.get(&number)).cloned();
    let source = source_of(round, &attempt.bookings, attempt.held);
    let ids: Vec<BookingId> = attempt.bookings.iter().map(|covered| covered.booking.clone()).collect();
    let mut earlier = booking_texts::last(store, &ids).await?;
    if let Some(number) = number {
        let entry = source.as_ref().and_then(NumberSource::waitlist_entry);
        number.update(store, now.real, |texted| texted.count(today, attempt.charge, entry)).await?;
    }

    let first_owed = ids.iter().find_map(|id| round.owed.get(id)).map(|owed| owed.latest.clone());
    if let Some((sid, notice)) = sid.zip(held.as_ref().map(|held| held.queued.clone()).or(first_owed))
        && !ids.is_empty()
    {
        let lookup = Lookup { sid, attempt: attempt.id.clone(), bookings: ids, notice, sent_at: now.diary, looks: 0 };
        booking_texts::put_lookup(&mut round.sender.sending, &lookup)?;
    }
    for covered in &attempt.bookings {
        let earlier = earlier.remove(&covered.booking);
        if earlier.as_ref().is_none_or(|earlier| earlier.attempt != attempt.id) {
            round.make_room().await?;
            note_text(round, attempt, covered, held.as_ref(), earlier)?;
        }
    }
    if let Some(held) = held {
        round.release(held.queued.number);
    }
    round.accepted();
    let delivery = round.sender.delivery();
    delivery.texts = delivery.texts.with(today, attempt.charge);
    delivery.attempt = None;
    round.save().await
}

/// Makes the text one booking's last, and takes what it said off what the booking is owed.
fn note_text(
    round: &mut TextsRound,
    attempt: &Attempt,
    covered: &Covered,
    reminder: Option<&Held>,
    earlier: Option<LastText>,
) -> Result<(), Fault> {
    let owed = round.owed.get(&covered.booking).cloned();
    let mut last = LastText {
        booking: covered.booking.clone(),
        attempt: attempt.id.clone(),
        kind: attempt.kind,
        at: round.clocks().diary,
        words: attempt.words.clone(),
        said: covered.standing.clone(),
        told_through: covered.revision,
        messages_after: owed.as_ref().map_or(covered.revision, |owed| owed.told_through),
        reminder_hours: None,
        outcome: if round.twilio.is_some() { TextOutcome::Sent } else { TextOutcome::Printed },
        error: None,
        settled: owed.clone().filter(|_| round.twilio.is_some()),
    };
    if let Some(News::Reminder { hours, .. }) = reminder.map(|held| &held.queued.notice.news) {
        // A reminder tells of no change. If it is not delivered, the text before it may not have been either.
        last.reminder_hours = Some(*hours);
        last.told_through = earlier.as_ref().map_or(0, |earlier| earlier.told_through);
        last.messages_after = last.told_through;
        last.settled = earlier.and_then(|earlier| earlier.settled);
        if let Some(mut owed) = owed {
            owed.is_in_doubt = true;
            round.put_owed(owed)?;
        }
    } else if let Some(rest) = owed.and_then(|owed| owed.less(&covered.standing, covered.revision)) {
        round.put_owed(rest)?;
    } else {
        round.remove_owed(&covered.booking);
    }
    booking_texts::put_last(&mut round.sender.sending, &last)
}
