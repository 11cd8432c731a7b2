//! One attempt at one notice, by each kind of endpoint's own way.

use chrono::TimeDelta;
use slotkeeper_rules::access::link::{self, Token};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::events::delivery::{Held, Trouble, Unsent};
use slotkeeper_rules::events::endpoint::{Endpoint, Target};
use slotkeeper_rules::events::notice::News;
use slotkeeper_rules::events::twilio::Twilio;

use super::{Round, Stop};
use crate::content::Body;
use crate::letter::Letter;
use crate::texting::Draft;
use crate::twilio::{self, NotSent, UNSURE};
use crate::webhook;

const OPTED_OUT: &str = "The customer has opted out at Twilio.";

impl Round<'_> {
    pub(super) async fn attempt(&mut self, held: &Held, body: &Body) -> Result<Result<(), Unsent>, Stop> {
        let (Self { notifier, business, endpoint, .. }, notice) = (&*self, &held.queued.notice);
        let (notifier, business, endpoint) = (*notifier, *business, *endpoint);
        Ok(match (&endpoint.target, body.draft.as_deref()) {
            (Target::Webhook { url, secret, links }, draft) => {
                let mut json = body.json.clone();
                if let Some(draft) = draft.filter(|draft| !draft.is_unwanted) {
                    let link = if *links { self.link(draft).await? } else { None };
                    json["data"]["text"] = draft.text.words(business, link.as_deref()).into();
                    link.into_iter().for_each(|link| json["data"]["link"] = link.into());
                }
                self.claim().await?;
                webhook::post(&notifier.outbound, url, secret, &notice.id, &json, notifier.outside.now()).await
            }
            (Target::Email { address }, _) => {
                self.claim().await?;
                let asks = (matches!(notice.news, News::Test) && held.attempts == 0).then_some(address.as_str());
                notifier.send_mail(business, endpoint, body, asks, &mut self.sending.delivery.value).await
            }
            (Target::Phone { number }, _) => self.text_staff(number, body).await?,
            (Target::Texts(twilio), None) => {
                self.claim().await?;
                twilio::test(&notifier.outbound, twilio).await
            }
            (Target::Texts(twilio), Some(draft)) => self.text(Some(twilio), draft, notice.only.is_some()).await?,
            (Target::Printed, Some(draft)) => self.text(None, draft, false).await?,
            (Target::Printed, None) => Ok(()),
        })
    }

    async fn text_staff(&mut self, number: &Phone, body: &Body) -> Result<Result<(), Unsent>, Stop> {
        let (notifier, business) = (self.notifier, self.business);
        let Some(text) = Letter::of(business, body, notifier.desk.as_deref()).map(|it| it.as_text()) else {
            return Ok(Ok(()));
        };
        let (today, before) = (business.zone.date(notifier.engine.world.now()), self.sending.delivery.value.texts);
        let Some(with_this) = before.for_staff(today, body.json["data"]["customer"]["verified"] == false) else {
            return Ok(Err(Trouble::Unwanted.with("The number had had as many texts as it may that day.")));
        };
        let twilio = self.store.endpoints().await?.into_iter().find_map(|it| match it.value {
            Endpoint { target: Target::Texts(twilio), removed: false, .. } => Some(twilio),
            _ => None,
        });
        self.sending.delivery.value.texts = with_this;
        self.claim().await?;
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
                self.sending.delivery.value.texts = before;
                unsent
            }
        }))
    }

    /// A new one, as only their digests are kept.
    async fn link(&mut self, draft: &Draft) -> Result<Option<String>, Stop> {
        let Some(booking) = &draft.booking else { return Ok(None) };
        let world = &self.notifier.engine.world;
        let token = Token::new(&self.business.id, &mut world.rng());
        self.store.add_link(&mut self.sending, &token, booking, &draft.to, world.now()).await?;
        Ok(Some(format!("{}{}{}", self.notifier.site, link::PREFIX, token.as_str())))
    }

    /// At most once, unless staff have it `resent`: the attempt is on record before it is made.
    async fn text(&mut self, twilio: Option<&Twilio>, draft: &Draft, resent: bool) -> Result<Result<(), Unsent>, Stop> {
        let (notifier, business, now) = (self.notifier, self.business, self.notifier.outside.now());
        // What the last text left unsaved may be about this very number.
        self.save().await?;
        let (mut before, today) =
            (self.store.texted(&draft.to).await?.unwrap_or_default(), business.zone.date(notifier.engine.world.now()));
        match before.has_gone(&draft.cause) {
            _ if before.has_opted_out => return Ok(Err(Trouble::Unwanted.with(OPTED_OUT))),
            Some(true) => return Ok(Ok(())),
            Some(false) if !resent => return Ok(Err(Trouble::Final.with(UNSURE))),
            _ => {}
        }
        let (mut after, sent_today) = (before.clone(), self.sending.delivery.value.texts);
        let Some(tally) = before.tally.for_a_number(today, draft.counts_apart()) else {
            return Ok(Err(Trouble::Unwanted.with("The number had had as many texts as it may that day.")));
        };
        let Some(with_this) = sent_today.for_a_business(today, draft.counts_apart(), business.rules.texts_per_day)
        else {
            // The next run tells staff.
            self.sending.delivery.value.capped_on = Some(today);
            self.come_back(now + TimeDelta::seconds(1));
            return Ok(Err(Trouble::Final.with("The day's texts had reached their cap.")));
        };
        (after.tally, self.sending.delivery.value.texts) = (tally, with_this);
        after.note(&draft.cause, false);
        self.sending.keep_texted(&draft.to, &after, now)?;
        let link = self.link(draft).await?;
        self.claim().await?;

        let sent = match twilio {
            Some(twilio) => twilio::send(&notifier.outbound, twilio, business, draft, link.as_deref()).await,
            None => {
                let text = format!("Text to {}: {}", draft.to.masked(), draft.text.sms(business, link.as_deref()));
                notifier.printer.iter().for_each(|printer| (printer.print)(&text));
                Ok(())
            }
        };
        let unsent = match sent {
            Ok(()) => {
                after.note(&draft.cause, true);
                return Ok(self.sending.keep_texted(&draft.to, &after, now).map(Ok)?);
            }
            Err(NotSent::Unsure(why)) => return Ok(Err(Trouble::Final.with(format!("{UNSURE}: {why}")))),
            Err(NotSent::Surely(unsent)) => unsent,
            Err(NotSent::OptedOut) => {
                before.has_opted_out = true;
                Trouble::Unwanted.with(OPTED_OUT)
            }
        };
        self.sending.delivery.value.texts = sent_today;
        self.sending.keep_texted(&draft.to, &before, now)?;
        Ok(Err(unsent))
    }
}
