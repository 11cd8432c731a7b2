//! What staff are told of a notice, by mail and by text.

use slotkeeper_rules::access::quota::PUBLIC;
use slotkeeper_rules::access::site::desk_link;
use slotkeeper_rules::base::id::KeyId;
use slotkeeper_rules::business::Business;

use crate::content::Body;

pub struct Letter<'a> {
    business: &'a Business,
    /// Neither this nor `booking` holds any of a caller's words.
    subject: String,
    booking: Option<String>,
    details: String,
    /// What each is for, and its words after `slotkeeper`.
    commands: Vec<(&'static str, String)>,
    link: Option<String>,
}

impl<'a> Letter<'a> {
    /// `desk` is the origin of the hosted desk. `None` if the matter has been decided meanwhile.
    pub fn of(business: &'a Business, body: &Body, desk: Option<&str>) -> Option<Self> {
        // On one line, so that a customer's name cannot pass for a command to run.
        let field = |path: &str| {
            body.json["data"]
                .pointer(path)
                .and_then(|it| it.as_str())
                .unwrap_or_default()
                .replace(char::is_control, " ")
        };
        let [service, staff, date, start, name, booking] =
            ["service", "staff", "date", "start", "customer", "id"].map(|it| field(&format!("/booking/{it}")));
        let doubt = if body.json["data"]["customer"]["verified"] == false { " (number not verified)" } else { "" };
        let (mut about, mut details, request) = (None, format!("Customer: {name:?}{doubt}"), field("/request/id"));
        let (subject, commands) = match body.json["type"].as_str().unwrap_or_default() {
            "webhook.test" => {
                details = "What waits for staff will be told here.".into();
                ("A test".into(), vec![])
            }
            "allowance.reached" => {
                let (key, date) = (field("/key_id"), field("/date"));
                let only =
                    if key == PUBLIC || KeyId::parse(&key).is_some() { format!(" --key {key}") } else { String::new() };
                details = format!(
                    "Callers whose number is not verified have booked as much as they may today (through {key}). Until tomorrow \
                     they are asked to contact you directly. Verified callers can still book.\n\n\
                     If this is no busy day, someone may be filling the diary with invented numbers."
                );
                let clear = format!("cancel-unverified --since {date}{only}");
                let commands =
                    vec![("To see what they booked", format!("{clear} --dry-run")), ("To cancel all of it", clear)];
                ("Unverified callers have reached today's limit".into(), commands)
            }
            "texts.capped" => {
                details = format!(
                    "The cap is {} in all, of which a fifth may be about unverified bookings. Some customers are not being texted. \
                     To send those, raise texts_per_day in the business file, and then use resend-webhook.",
                    business.rules.texts_per_day
                );
                ("Texts have reached today's cap".into(), vec![("To see which", "webhooks".into())])
            }
            "calendar.failing" => {
                let [staff, since, error, id] = ["/staff", "/read_at", "/error", "/calendar_id"].map(field);
                details = format!(
                    "{staff}'s own calendar has not been readable since {since}: {error}.\n\n\
                     The times that it had then are still kept free, but agents can book over anything added since."
                );
                let mend = ("If its address has changed, add the new one, and then", format!("remove-calendar {id}"));
                ("A calendar cannot be read".into(), vec![mend])
            }
            _ if body.waits_at.is_none() => return None,
            "message.received" => {
                let [name, phone, text, id] =
                    ["/customer/name", "/customer/phone", "/message/text", "/message/id"].map(field);
                let from = if name.is_empty() { phone } else { format!("{name:?}, {phone}") };
                (details, about) = (format!("From: {from}{doubt}\nIn their words: {text:?}"), Some(id.clone()));
                ("A customer left a message".into(), vec![("Once it is dealt with", format!("dismiss {id}"))])
            }
            "request.created" => {
                let [date, time, new, price] =
                    ["date", "time", "service", "price"].map(|it| field(&format!("/request/new_{it}")));
                if !new.is_empty() && new != service {
                    details = format!("In its place: {new}, for {price}\n{details}");
                }
                let asks = if date.is_empty() { "cancel".into() } else { format!("move to {date} at {time}") };
                let commands =
                    vec![("To agree", format!("approve {request}")), ("To refuse", format!("reject {request}"))];
                about = Some(request);
                (format!("A customer asks to {asks}"), commands)
            }
            _ => {
                let seen = body.waits_at?;
                let mark = |status| format!("set-status {booking} {status} --if-revision {seen}");
                about = Some(booking.clone());
                (
                    "A booking awaits confirmation".into(),
                    vec![("To agree", mark("confirmed")), ("To refuse", mark("rejected"))],
                )
            }
        };
        Some(Self {
            business,
            subject,
            booking: (!booking.is_empty()).then(|| format!("{service} with {staff}, {date} at {start}")),
            details,
            commands,
            link: desk.map(|site| desk_link(site, &business.id, about.as_deref())),
        })
    }

    /// The subject and the text. `command` is what each command starts with.
    pub fn as_mail(&self, command: &str) -> (String, String) {
        let booking = self.booking.as_ref().map(|it| format!("Booking: {it}\n")).unwrap_or_default();
        let link = self.link.iter().map(|link| format!("\nOn the desk: {link}\n"));
        let commands = self.commands.iter().map(|(purpose, words)| format!("\n{purpose}: {command} {words}"));
        let ways: String = link.chain(commands).collect();
        let text = format!("{}, at {}.\n\n{booking}{}\n{ways}", self.subject, self.business.name, self.details);
        (format!("Slotkeeper: {}", self.subject), text)
    }

    pub fn as_text(&self) -> String {
        let booking = self.booking.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
        let link = self.link.as_ref().map(|link| format!(" {link}")).unwrap_or_default();
        format!("{}: {}{booking}.{link}", self.business.name, self.subject)
    }
}
