//! The wording of the texts that customers are sent. No part of a text comes from a caller.

use chrono::{NaiveDate, NaiveTime};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::texts::{Language, TextKind, fill};

use crate::dates::DateFormatter;
use crate::{pick, sms};

/// The built-in wording, in English, Portuguese and Spanish.
fn usual(kind: TextKind) -> [&'static str; 3] {
    match kind {
        TextKind::Booked => [
            "{business}: {service} with {staff} is booked for {date} at {time}.",
            "{business}: seu horário está marcado. {service} com {staff}, {date}, {time}.",
            "{business}: tu cita está reservada. {service} con {staff}, {date}, {time}.",
        ],
        TextKind::Awaiting => [
            "{business}: {service} with {staff} is held for {date} at {time}. We will confirm it soon.",
            "{business}: pré-reservamos seu horário. {service} com {staff}, {date}, {time}. Aguarde nossa confirmação.",
            "{business}: tu cita está prerreservada. {service} con {staff}, {date}, {time}. Espera nuestra confirmación.",
        ],
        TextKind::Accepted => [
            "{business}: {service} with {staff} on {date} at {time} is confirmed.",
            "{business}: seu horário está confirmado. {service} com {staff}, {date}, {time}.",
            "{business}: tu cita está confirmada. {service} con {staff}, {date}, {time}.",
        ],
        TextKind::Declined => [
            "{business}: sorry, we cannot confirm {service} with {staff} on {date} at {time}.",
            "{business}: infelizmente não podemos atender seu pedido. {service} com {staff}, {date}, {time}.",
            "{business}: lo sentimos, no podemos aceptar tu solicitud. {service} con {staff}, {date}, {time}.",
        ],
        TextKind::Moved => [
            "{business}: your booking has changed. It is now {service} with {staff} on {date} at {time}.",
            "{business}: seu horário mudou. Agora é {service} com {staff}, {date}, {time}.",
            "{business}: tu cita ha cambiado. Ahora es {service} con {staff}, {date}, {time}.",
        ],
        TextKind::Cancelled => [
            "{business}: {service} with {staff} on {date} at {time} is cancelled.",
            "{business}: seu horário foi cancelado. {service} com {staff}, {date}, {time}.",
            "{business}: tu cita está cancelada. {service} con {staff}, {date}, {time}.",
        ],
        TextKind::RequestDeclined => [
            "{business}: sorry, we cannot make that change. {service} with {staff} stays on {date} at {time}.",
            "{business}: não foi possível fazer a alteração. Seu horário continua: {service} com {staff}, {date}, {time}.",
            "{business}: no pudimos hacer el cambio. Tu cita sigue igual: {service} con {staff}, {date}, {time}.",
        ],
        TextKind::Reminder => [
            "{business}: a reminder of {service} with {staff} on {date} at {time}.",
            "{business}: lembrete do seu horário. {service} com {staff}, {date}, {time}.",
            "{business}: te recordamos tu cita. {service} con {staff}, {date}, {time}.",
        ],
        TextKind::Opening => [
            "{business}: a time has opened for {service} on {date}: {time}. Contact us to book it. {phone}",
            "{business}: abriu um horário para {service}, {date}: {time}. Fale conosco para marcar. {phone}",
            "{business}: hay un hueco para {service}, {date}: {time}. Contáctanos para reservarlo. {phone}",
        ],
        TextKind::Party => [
            "That includes those who come with you.",
            "Vale também para quem vem com você.",
            "Incluye a quienes vienen contigo.",
        ],
        TextKind::OneOfParty => {
            ["That is for one person only.", "Vale só para uma pessoa.", "Es solo para una persona."]
        }
        TextKind::Series => [
            "It is the first of a standing appointment.",
            "É o primeiro de um horário fixo.",
            "Es la primera de una cita periódica.",
        ],
        TextKind::RestOfSeries => ["So are the later ones.", "Os seguintes também.", "Las siguientes también."],
    }
}

#[derive(Clone, Debug)]
pub struct Text {
    pub kind: TextKind,
    /// A sentence to add, about a party or a series.
    pub also: Option<TextKind>,
    pub service: String,
    pub staff: String,
    pub date: NaiveDate,
    /// The booking's time or, for a waitlist opening, the free times.
    pub times: Vec<NaiveTime>,
    /// A message that staff wrote for the customer.
    pub message: Option<String>,
}

pub(crate) fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

impl Text {
    fn when(&self, business: &Business) -> [String; 2] {
        let dates = DateFormatter::of(business);
        [dates.date(self.date), self.times.iter().map(|time| dates.time(*time)).collect::<Vec<_>>().join(", ")]
    }

    fn filled(&self, kind: TextKind, business: &Business, link: &str) -> String {
        let [date, time] = self.when(business);
        let about = &business.about;
        let value = |name: &str| {
            Some(match name {
                "business" => business.name.as_str(),
                "service" => &self.service,
                "staff" => &self.staff,
                "date" => &date,
                "time" => &time,
                "address" => about.address.as_deref().unwrap_or_default(),
                "phone" => about.phone.as_deref().unwrap_or_default(),
                "link" => link,
                _ => return None,
            })
        };
        let own = business.texts.get(&kind).and_then(|own| fill(own, value).ok());
        let filled = own.or_else(|| fill(pick(business.language, usual(kind)), value).ok()).unwrap_or_default();
        // A time such as "2:30 p. m." ends its sentence by itself.
        filled.replace("m..", "m.").trim().into()
    }

    /// What follows the text's main sentence: the added sentence, and staff's message.
    fn more(&self, business: &Business) -> String {
        let also = self.also.map(|also| self.filled(also, business, ""));
        one_line(&also.into_iter().chain(self.message.clone()).collect::<Vec<_>>().join(" "))
    }

    /// The whole text. The link comes last, unless the business's own wording has a place for it.
    pub fn words(&self, business: &Business, link: Option<&str>) -> String {
        let first = self.filled(self.kind, business, link.unwrap_or_default());
        let more = self.more(business);
        let link = link.filter(|link| !first.contains(link)).unwrap_or_default();
        [first.as_str(), &more, link].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// The text for SMS. In English, names lose their accents if those would make the text cost more than two segments.
    pub fn sms(&self, business: &Business, link: Option<&str>) -> String {
        let words = self.words(business, link);
        let is_dear = business.language == Language::En && sms::segments(&words) > 2;
        sms::unaccented(&words).filter(|_| is_dear).unwrap_or(words)
    }

    /// The values of a WhatsApp template's variables, from `{{1}}` on. WhatsApp allows no empty value, so a dash stands
    /// in.
    pub fn variables(&self, business: &Business, link: Option<&str>) -> [String; 7] {
        let [date, time] = self.when(business);
        let values =
            [&business.name, &self.service, &self.staff, &date, &time, link.unwrap_or_default(), &self.more(business)];
        values.map(|value| if value.is_empty() { "-".into() } else { one_line(value) })
    }
}
