//! The wording of the texts that customers are sent. No part of a text comes from a caller.

use chrono::{NaiveDate, NaiveTime};
use slotkeeper_rules::access::pay_link;
use slotkeeper_rules::base::id::PlaceId;
use slotkeeper_rules::booking::money_news::MoneyNews;
use slotkeeper_rules::business::texts::{Language, TextKind, fill};
use slotkeeper_rules::business::{Business, Place};
use slotkeeper_rules::events::sentence::Sentence;

use crate::dates::{DateFormatter, how_often};
use crate::money::{MoneyWords, PayLink};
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
        TextKind::Held => [
            "{business}: {service} with {staff} is held for {date} at {time}.",
            "{business}: pré-reservamos seu horário. {service} com {staff}, {date}, {time}.",
            "{business}: tu cita está prerreservada. {service} con {staff}, {date}, {time}.",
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
            "It repeats {every} until {until}. Cancelling one leaves the rest.",
            "Repete {every} até {until}. Cancelar um mantém os outros.",
            "Se repite {every} hasta el {until}. Cancelar una no afecta a las demás.",
        ],
        TextKind::SeriesExcept => [
            "It repeats {every} until {until}, but not on {dates}. Cancelling one leaves the rest.",
            "Repete {every} até {until}, menos {dates}. Cancelar um mantém os outros.",
            "Se repite {every} hasta el {until}, salvo {dates}. Cancelar una no afecta a las demás.",
        ],
        TextKind::OtherDates => [
            "The other dates are {dates}. Cancelling one leaves the rest.",
            "As outras datas são {dates}. Cancelar um mantém os outros.",
            "Las demás fechas son {dates}. Cancelar una no afecta a las demás.",
        ],
        TextKind::RestMoved => [
            "The later dates move with it, up to {until}.",
            "Os seguintes mudam junto, até {until}.",
            "Las siguientes cambian igual, hasta el {until}.",
        ],
        TextKind::SomeMoved => [
            "{count} more move with it, up to {until}. Your other dates stay as they were.",
            "Mais {count} mudam junto, até {until}. As outras datas continuam como estavam.",
            "{count} más cambian igual, hasta el {until}. Las demás fechas siguen como estaban.",
        ],
        TextKind::Place => ["It is at {place}, {address}.", "Local: {place}, {address}.", "Lugar: {place}, {address}."],
        TextKind::OneOfSeries => ["That is for this date only.", "Vale só para esta data.", "Es solo para esta fecha."],
        TextKind::RestOfSeries => ["So are the later ones.", "Os seguintes também.", "Las siguientes también."],
        TextKind::SomeOfSeries => [
            "So are {count} more, up to {until}. Your other dates stand.",
            "Mais {count} também, até {until}. As outras datas continuam.",
            "También {count} más, hasta el {until}. Las demás fechas siguen.",
        ],
    }
}

/// The sentence about a series whose later dates are not known, as in a webhook's event for its first.
const FIRST_OF_A_SERIES: [&str; 3] = [
    "It is the first of a standing appointment.",
    "É o primeiro de um horário fixo.",
    "Es la primera de una cita periódica.",
];

/// What a number's first text says about stopping them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HowToStop {
    Reply,
    /// For a sender that cannot be replied to. The customer's page has a button.
    Link,
    /// For such a sender, in a text that has no link.
    Ask,
}

impl HowToStop {
    fn said(self, language: Language) -> &'static str {
        let each = match self {
            Self::Reply => {
                ["Reply STOP to stop texts.", "Responda STOP para sair.", "Responde STOP para no recibir más."]
            }
            Self::Link => [
                "To stop texts, open the link.",
                "Para não receber mais, abra o link.",
                "Para no recibir más, abre el enlace.",
            ],
            Self::Ask => {
                ["To stop texts, tell us.", "Para não receber mais, avise-nos.", "Para no recibir más, avísanos."]
            }
        };
        pick(language, each)
    }
}

#[derive(Clone, Debug)]
pub struct Text {
    pub kind: TextKind,
    pub language: Language,
    pub also: Option<Sentence>,
    pub service: String,
    pub staff: String,
    pub place: Option<PlaceId>,
    pub date: NaiveDate,
    /// The booking's time or, for a waitlist opening, the free times.
    pub times: Vec<NaiveTime>,
    /// A message that staff wrote for the customer.
    pub message: Option<String>,
    pub stop: Option<HowToStop>,
    pub money: Vec<MoneyNews>,
    /// The origin of the link at which a deposit is paid.
    pub site: String,
}

pub(crate) fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// A time such as "2:30 p. m." ends its sentence by itself.
pub(crate) fn with_one_full_stop(text: &str) -> String {
    text.replace("m..", "m.")
}

impl Text {
    pub(crate) fn when(&self, business: &Business) -> [String; 2] {
        let dates = DateFormatter::new(business, self.language);
        [dates.date(self.date), self.times.iter().map(|time| dates.time(*time)).collect::<Vec<_>>().join(", ")]
    }

    fn place<'b>(&self, business: &'b Business) -> Option<&'b Place> {
        business.place_by_id(self.place.as_ref()?)
    }

    /// The number that the customer should ring.
    pub(crate) fn phone<'b>(&self, business: &'b Business) -> Option<&'b str> {
        self.place(business).and_then(|place| place.phone.as_deref()).or(business.about.phone.as_deref())
    }

    /// The sentence about where to go, unless she need not go, or the `main` sentence has the address already.
    fn where_to_go(&self, business: &Business, main: &str) -> Option<String> {
        let is_off = matches!(self.kind, TextKind::Cancelled | TextKind::Declined);
        let is_unsaid = self.place(business).is_some_and(|place| !main.contains(&place.address));
        (is_unsaid && !is_off).then(|| self.filled(TextKind::Place, business, ""))
    }

    fn filled(&self, kind: TextKind, business: &Business, link: &str) -> String {
        let [date, time] = self.when(business);
        let about = &business.about;
        let place = self.place(business);
        let (every, count, until) = match &self.also {
            Some(Sentence::Series(Some(it)) | Sentence::SeriesExcept(it, _)) => {
                (Some(how_often(it.weeks, self.language)), None, Some(it.until))
            }
            Some(Sentence::SomeOfSeries { more, until } | Sentence::Moved { more, until, .. }) => {
                (None, Some(more.to_string()), Some(*until))
            }
            _ => (None, None, None),
        };
        let dates = match &self.also {
            Some(Sentence::SeriesExcept(_, dates) | Sentence::OtherDates(dates)) => {
                let formatter = DateFormatter::new(business, self.language);
                Some(dates.iter().map(|date| formatter.date(*date)).collect::<Vec<_>>().join("; "))
            }
            _ => None,
        };
        let until = until.map(|date| DateFormatter::new(business, self.language).date_with_year(date));
        let value = |name: &str| {
            Some(match name {
                "business" => business.name.as_str(),
                "service" => &self.service,
                "staff" => &self.staff,
                "date" => &date,
                "time" => &time,
                "place" => place.map_or(&business.name, |place| &place.name),
                "address" => place.map(|place| &place.address).or(about.address.as_ref()).map_or("", String::as_str),
                "phone" => self.phone(business).unwrap_or_default(),
                "link" => link,
                "every" => every.as_deref()?,
                "dates" => dates.as_deref()?,
                "count" => count.as_deref()?,
                "until" => until.as_deref()?,
                _ => return None,
            })
        };
        // The business's own wording is in its own language.
        let own = business.texts.get(&kind).filter(|_| self.language == business.language).map(String::as_str);
        let mut wordings = own.into_iter().chain([usual(kind), FIRST_OF_A_SERIES].map(|it| pick(self.language, it)));
        let filled = wordings.find_map(|wording| fill(wording, value).ok()).unwrap_or_default();
        with_one_full_stop(filled.trim())
    }

    /// Gives the business's own `words` a full stop if they lack one, and would run into the sentence on how to stop.
    fn ended(&self, words: String) -> String {
        if self.stop.is_some() && words.ends_with(char::is_alphanumeric) { words + "." } else { words }
    }

    /// What follows the text's `main` sentence: where it is, the added sentence, any news of money, staff's message, and how to stop.
    pub(crate) fn more(&self, business: &Business, main: &str) -> String {
        let also = self.also.as_ref().map(|also| self.filled(also.kind(), business, ""));
        let stop = self.stop.map(|stop| stop.said(self.language).into());
        let money = self.money.iter().map(|news| {
            let url = if let MoneyNews::Due { invoice, .. } = news {
                pay_link::address(&self.site, &business.id, invoice)
            } else {
                String::new()
            };
            MoneyWords { business, language: self.language }.sentence(news, None, PayLink::Written(&url))
        });
        let money = money.reduce(|a, b| format!("{a} {b}"));
        one_line(
            &[
                self.where_to_go(business, main),
                also,
                money,
                self.message.clone().map(|message| self.ended(message)),
                stop,
            ]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" "),
        )
    }

    /// The whole text. The link comes last, unless the business's own wording has a place for it.
    pub fn words(&self, business: &Business, link: Option<&str>) -> String {
        let first = self.filled(self.kind, business, link.unwrap_or_default());
        let first = if link.is_some_and(|link| first.ends_with(link)) { first } else { self.ended(first) };
        let more = self.more(business, &first);
        let link = link.filter(|link| !first.contains(link)).unwrap_or_default();
        // Two links in a row would leave her to guess which is which.
        let is_after_another = !link.is_empty() && matches!(self.money.last(), Some(MoneyNews::Due { .. }));
        let label = if is_after_another {
            pick(self.language, ["- Your booking:", "- Seu horário:", "- Tu cita:"])
        } else {
            ""
        };
        [first.as_str(), &more, label, link].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }

    pub fn sms(&self, business: &Business, link: Option<&str>) -> String {
        sms::cheapest(self.words(business, link), self.language)
    }
}
