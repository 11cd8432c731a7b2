//! One attempt to send one notice, in the way that its kind of endpoint needs.

use chrono::TimeDelta;
use slotkeeper_rules::access::link::{self, LinkToken};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::events::delivery::{Held, Trouble, Unsent};
use slotkeeper_rules::events::endpoint::{Endpoint, Target};
use slotkeeper_rules::events::notice::News;
use slotkeeper_rules::events::twilio::Twilio;
use slotkeeper_store::texts;

use super::sender::{Interrupted, Sender};
use crate::content::NoticeContent;
use crate::draft::TextDraft;
use crate::letter::Letter;
use crate::news::LoadedNews;
use crate::payload::{self, CustomerText};
use crate::twilio::{self, NotSent, UNSURE};
use crate::{subscription, webhook};

const OPTED_OUT: &str = "The customer has opted out at Twilio.";
const TOO_MANY_FOR_A_NUMBER: &str = "The number had had as many texts as it may that day.";

/// The outer error stops the sender. The inner one says why this notice was not sent.
type Attempted = Result<Result<(), Unsent>, Interrupted>;

pub async fn send(sender: &mut Sender<'_>, held: &Held, content: &NoticeContent) -> Attempted {
    let Sender { notifier, business, endpoint, .. } = *sender;
    let notice = &held.queued.notice;
    match (&endpoint.target, content.draft.as_deref()) {
        (Target::Webhook { url, secret, links }, draft) => {
            let mut text = None;
            if let Some(draft) = draft.filter(|draft| !draft.is_unwanted) {
                let link = if *links { new_link(sender, draft).await? } else { None };
                text = Some(CustomerText { words: draft.text.words(business, link.as_deref()), link });
            }
            let body = payload::of(notice, content, business, text);
            sender.take_lease().await?;
            Ok(webhook::post(&notifier.outbound, url, secret, &notice.id, &body, notifier.outside.now()).await)
        }
        (Target::Email { address }, _) => {
            sender.take_lease().await?;
            let ask_again = (matches!(notice.news, News::Test) && held.attempts == 0).then_some(address.as_str());
            Ok(subscription::send(notifier, business, endpoint, &content.news, ask_again, sender.delivery()).await)
        }
        (Target::Phone { number }, _) => text_staff(sender, number, &content.news).await,
        (Target::Texts(twilio), None) => {
            sender.take_lease().await?;
            Ok(twilio::test(&notifier.outbound, twilio).await)
        }
        (Target::Texts(twilio), Some(draft)) => text_customer(sender, Some(twilio), draft, notice.only.is_some()).await,
        (Target::Printed, Some(draft)) => text_customer(sender, None, draft, false).await,
        (Target::Printed, None) => Ok(Ok(())),
    }
}

async fn text_staff(sender: &mut Sender<'_>, number: &Phone, news: &LoadedNews) -> Attempted {
    let Sender { notifier, store, business, .. } = *sender;
    let Some(letter) = Letter::of(news, business) else { return Ok(Ok(())) };
    let text = letter.as_text(business, notifier.desk.as_deref());
    let today = business.zone.date(notifier.engine.world.now());
    let tally_before = sender.delivery().texts;
    let Some(tally) = tally_before.for_staff(today, news.is_unverified()) else {
        return Ok(Err(Trouble::Unwanted.with(TOO_MANY_FOR_A_NUMBER)));
    };
    let twilio = store.all::<Endpoint>().await?.into_iter().find_map(|it| match it.value {
        Endpoint { target: Target::Texts(twilio), removed: false, .. } => Some(twilio),
        _ => None,
    });
    sender.delivery().texts = tally;
    sender.take_lease().await?;
    let sent = match (twilio, &notifier.printer) {
        (Some(twilio), _) => twilio::send_sms(&notifier.outbound, &twilio, number, text).await,
        (None, Some(printer)) => {
            (printer.print)(&format!("Text to staff at {}: {text}", number.masked()));
            Ok(())
        }
        (None, None) => Err(NotSent::Surely(Trouble::Final.with(Refusal::NoTexts.to_string()))),
    };
    Ok(sent.map_err(|failure| match failure {
        NotSent::Unsure(why) => Trouble::Final.with(format!("{UNSURE}: {why}")),
        NotSent::OptedOut => Trouble::Final.with("The number has opted out at Twilio. Have it send START."),
        NotSent::Surely(unsent) => {
            sender.delivery().texts = tally_before;
            unsent
        }
    }))
}

/// Makes a link to the booking's page. Each text gets a new one, because only the digests of tokens are stored.
async fn new_link(sender: &mut Sender<'_>, draft: &TextDraft) -> Result<Option<String>, Interrupted> {
    let Some(booking) = &draft.booking else { return Ok(None) };
    let world = &sender.notifier.engine.world;
    let token = LinkToken::new(&sender.business.id, &mut world.rng());
    texts::add_link(sender.store, &mut sender.sending, &token, booking, &draft.to, world.now()).await?;
    Ok(Some(format!("{}{}{}", sender.notifier.site, link::PREFIX, token.as_str())))
}

/// Sends a text at most once, unless staff have asked for it to be resent. The attempt is put on record before it is made, so
/// a sender that finds an attempt with no known result does not repeat it. Without `twilio`, the text is printed.
async fn text_customer(
    sender: &mut Sender<'_>,
    twilio: Option<&Twilio>,
    draft: &TextDraft,
    is_resent: bool,
) -> Attempted {
    let Sender { notifier, store, business, .. } = *sender;
    let now = notifier.outside.now();
    // The previous text's result is not saved yet, and it may have gone to this same number.
    sender.save().await?;
    let mut before = texts::sent_to(store, &draft.to).await?.unwrap_or_default();
    let today = business.zone.date(notifier.engine.world.now());
    if before.has_opted_out {
        return Ok(Err(Trouble::Unwanted.with(OPTED_OUT)));
    }
    match before.has_gone(&draft.cause) {
        Some(true) => return Ok(Ok(())),
        Some(false) if !is_resent => return Ok(Err(Trouble::Final.with(UNSURE))),
        _ => {}
    }
    let is_unverified = draft.counts_as_unverified();
    let Some(numbers_tally) = before.tally.for_a_number(today, is_unverified) else {
        return Ok(Err(Trouble::Unwanted.with(TOO_MANY_FOR_A_NUMBER)));
    };
    let tally_before = sender.delivery().texts;
    let Some(tally) = tally_before.for_a_business(today, is_unverified, business.rules.texts_per_day) else {
        // The next run sees this, and tells staff.
        sender.delivery().capped_on = Some(today);
        sender.come_back(now + TimeDelta::seconds(1));
        return Ok(Err(Trouble::Final.with("The day's texts had reached their cap.")));
    };
    sender.delivery().texts = tally;
    let mut after = before.clone();
    after.tally = numbers_tally;
    after.note(&draft.cause, false);
    texts::note_sent(&mut sender.sending, &draft.to, &after, now)?;
    let link = new_link(sender, draft).await?;
    sender.take_lease().await?;

    let sent = match twilio {
        Some(twilio) => twilio::send(&notifier.outbound, twilio, business, draft, link.as_deref()).await,
        None => {
            if let Some(printer) = &notifier.printer {
                let text = draft.text.sms(business, link.as_deref());
                (printer.print)(&format!("Text to {}: {text}", draft.to.masked()));
            }
            Ok(())
        }
    };
    let unsent = match sent {
        Ok(()) => {
            after.note(&draft.cause, true);
            texts::note_sent(&mut sender.sending, &draft.to, &after, now)?;
            return Ok(Ok(()));
        }
        Err(NotSent::Unsure(why)) => return Ok(Err(Trouble::Final.with(format!("{UNSURE}: {why}")))),
        Err(NotSent::Surely(unsent)) => unsent,
        Err(NotSent::OptedOut) => {
            before.has_opted_out = true;
            Trouble::Unwanted.with(OPTED_OUT)
        }
    };
    // The text certainly did not go, so it does not count toward either cap.
    sender.delivery().texts = tally_before;
    texts::note_sent(&mut sender.sending, &draft.to, &before, now)?;
    Ok(Err(unsent))
}
