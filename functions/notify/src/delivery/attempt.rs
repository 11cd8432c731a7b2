//! One attempt to send one notice, in the way that its kind of endpoint needs.

use slotkeeper_language::Text;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::events::delivery::{Held, Trouble, Unsent};
use slotkeeper_rules::events::endpoint::{Endpoint, Target};
use slotkeeper_rules::events::notice::News;

use crate::content::NoticeContent;
use crate::letter::Letter;
use crate::news::LoadedNews;
use crate::notifier::Notifier;
use crate::payload::{self, CustomerText};
use crate::sender::{Interrupted, Run, Sender};
use crate::twilio::Account;
use crate::{subscription, twilio, webhook};

const TOO_MANY_FOR_A_NUMBER: &str = "The number had had as many texts as it may that day.";
const NO_SIGNING_SECRET: &str =
    "Its signing secret is missing from the stored secrets. Remove the webhook and add it again.";

/// The outer error stops the sender. The inner one says why this notice was not sent.
type Attempted = Result<Result<(), Unsent>, Interrupted>;

pub async fn send(sender: &mut Sender<'_>, held: &Held, content: &NoticeContent) -> Attempted {
    let Sender { run: Run { notifier, business, .. }, endpoint, .. } = *sender;
    let notice = &held.queued.notice;
    match &endpoint.target {
        Target::Webhook { url, links, .. } => {
            let Some(secret) = sender.run.secret_of(endpoint).await? else {
                return Ok(Err(Trouble::Outage.with(NO_SIGNING_SECRET)));
            };
            let mut text = None;
            if let Some(draft) = content.draft.as_deref().filter(|draft| !draft.is_unwanted) {
                let link = if *links { sender.new_link(draft).await?.map(|(_, address)| address) } else { None };
                let words = Text { site: notifier.site.clone(), ..draft.text.clone() }.words(business, link.as_deref());
                text = Some(CustomerText { words, link });
            }
            let body = payload::of(notice, content, business, text);
            sender.take_lease().await?;
            Ok(webhook::post(&notifier.outbound, url, &secret, &notice.id, &body, notifier.outside.now()).await)
        }
        Target::Email { address } => {
            sender.take_lease().await?;
            let ask_again = (matches!(notice.news, News::Test) && held.attempts == 0).then_some(address.as_str());
            Ok(subscription::send(notifier, business, endpoint, &content.news, ask_again, sender.delivery()).await)
        }
        Target::Phone { number, .. } => text_staff(sender, number, held, &content.news).await,
        // Customers' texts are no queue of notices, and have a round of their own.
        Target::Texts(_) | Target::Printed => Ok(Ok(())),
    }
}

async fn text_staff(sender: &mut Sender<'_>, number: &Phone, held: &Held, news: &LoadedNews) -> Attempted {
    let Run { notifier, store, business, .. } = sender.run;
    let Some(letter) = Letter::of(news, business) else { return Ok(Ok(())) };
    let text = letter.as_text(business, notifier.desk.as_deref());
    let today = business.zone.date(notifier.engine.world.now());
    let about = &held.queued.notice.news;
    let tally_before = *sender.delivery().staff_tally(about);
    let Some(tally) = tally_before.for_staff(today, news.is_unverified()) else {
        return Ok(Err(Trouble::Unwanted.with(TOO_MANY_FOR_A_NUMBER)));
    };
    let endpoints = store.all_values::<Endpoint>().await?;
    let twilio = match endpoints.iter().find(|it| it.target.is_for_customers() && !it.removed) {
        Some(texts) => Account::of(sender.run, texts).await?,
        None => None,
    };
    *sender.delivery().staff_tally(about) = tally;
    sender.take_lease().await?;
    let sent = match (twilio, &notifier.printer) {
        (Some(twilio), _) => send_once(notifier, &twilio, number, text, held).await,
        (None, Some(printer)) => {
            (printer.print)(&format!("Text to staff at {}: {text}", number.masked()));
            Ok(())
        }
        (None, None) => Err(Trouble::Final.with(Refusal::NoTexts.to_string())),
    };
    if sent.is_err() {
        *sender.delivery().staff_tally(about) = tally_before;
    }
    Ok(sent)
}

/// Sends an SMS, unless Twilio has it from an earlier attempt whose reply was lost.
async fn send_once(
    notifier: &Notifier,
    twilio: &Account<'_>,
    to: &Phone,
    text: String,
    held: &Held,
) -> Result<(), Unsent> {
    if held.attempts > 0 {
        let sent = twilio::sent_to(&notifier.outbound, twilio, to.to_string()).await.map_err(|it| it.unsent)?;
        if sent.iter().any(|message| message.is_since(held.queued.queued_at) && message.body().contains(&text)) {
            return Ok(());
        }
    }
    match twilio::send_sms(&notifier.outbound, twilio, to, text).await {
        Ok(_) => Ok(()),
        Err(failure) if failure.unsent.trouble == Trouble::Unwanted => {
            Err(Trouble::Final.with("The number has opted out at Twilio. Have it send START."))
        }
        Err(failure) => Err(failure.unsent),
    }
}
