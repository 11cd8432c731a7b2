//! What an agent reads out about a booking: one sentence for what it is, and one for anything else that the customer must know.
//!
//! As in a text, no part of it comes from a caller.

use chrono::{NaiveDate, TimeDelta};
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::money_news::MoneyNews;
use slotkeeper_rules::booking::plan::{Plan, Segment};
use slotkeeper_rules::booking::request::Asks;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::texts::{Language, fill};
use slotkeeper_rules::scheduling::waitlist::WaitlistCriteria;

use crate::dates::{DateFormatter, how_often};
use crate::money::{MoneyWords, PayLink, Risk};
use crate::texts::{one_line, with_one_full_stop};
use crate::{pick, quote};

/// A date that is further from today than this is said with its year.
const NEAR: TimeDelta = TimeDelta::days(180);

/// In English, Portuguese and Spanish.
type Words = [&'static str; 3];

const AND: Words = [" and ", " e ", " y "];
const WITH: Words = ["{service} with {staff}", "{service} com {staff}", "{service} con {staff}"];
const AT: Words = ["{who} at {place}", "{who}, em {place}", "{who}, en {place}"];
const WHEN: Words = ["{who} on {date} at {time}", "{who}, {date}, às {time}", "{who}, el {date}, a las {time}"];
const FOR_PEOPLE: Words =
    ["{service} for {count} people", "{service} para {count} pessoas", "{service} para {count} personas"];
const REPEATED: Words = [
    "{what}, then {how_often} until {until}: {count} visits",
    "{what}, e depois {how_often} até {until}: {count} horários",
    "{what}, y luego {how_often} hasta el {until}: {count} citas",
];
const FOR: Words = ["for ", "por ", "por "];
const PRICED: Words = ["{what}, {price}"; 3];
const PRICED_IN_ALL: Words = ["{what}, {price} in all", "{what}, {price} no total", "{what}, {price} en total"];
const REPRICED: Words =
    ["{what}, {price} instead of {old}", "{what}, {price} em vez de {old}", "{what}, {price} en lugar de {old}"];

// The booking may be for a child or a patient, so none of these says whose it is.
const BOOKED: Words = ["The booking is confirmed: {what}", "Está marcado: {what}", "La cita está reservada: {what}"];
const HELD: Words = ["We are holding {what}", "Está pré-reservado: {what}", "La cita está prerreservada: {what}"];
const WOULD_BE: Words = ["It would be {what}", "Ficaria assim: {what}", "Quedaría así: {what}"];
const STANDS: Words =
    ["The booking still stands: {what}", "O horário continua valendo: {what}", "La cita sigue en pie: {what}"];
const NEEDS_CHANGE: Words = [
    "{what} cannot go ahead as it was booked, and needs to be changed",
    "Não podemos manter este horário, e ele precisa ser alterado: {what}",
    "No podemos mantener esta cita, y hay que cambiarla: {what}",
];
const CANCELLED: Words = ["{what} is cancelled", "O horário foi cancelado: {what}", "La cita está cancelada: {what}"];
const DECLINED: Words =
    ["We could not accept {what}", "Não pudemos aceitar seu pedido: {what}", "No pudimos aceptar tu solicitud: {what}"];
const WAS: Words = ["The booking was for {what}", "O horário era: {what}", "La cita era: {what}"];
const WAITING: Words = [
    "You are on the waitlist for {service} on {date}",
    "Você está na lista de espera: {service}, {date}",
    "Estás en la lista de espera: {service}, el {date}",
];

// Each of these is a clause of the second sentence.
const TO_ACCEPT: Words = [
    "it is not confirmed until we accept it",
    "só fica confirmado quando aceitarmos",
    "no queda confirmada hasta que la aceptemos",
];
const LEAVES_OUT: Words = [
    "that leaves out {dates}, which cannot be booked",
    "não é possível marcar para {dates}",
    "no se puede reservar el {dates}",
];
const WAS_LATE: Words = [
    "that counts as a late cancellation",
    "isso conta como cancelamento em cima da hora",
    "cuenta como cancelación tardía",
];
const WOULD_BE_LATE: Words = [
    "that is a late change, so we have to approve it first",
    "falta pouco para o horário, então precisamos aprovar a alteração",
    "falta poco para la cita, así que debemos aprobar el cambio",
];
const ASKS_TO_CANCEL: Words = [
    "yours is a late cancellation, which we have yet to approve",
    "ainda precisamos aprovar o cancelamento, que foi pedido em cima da hora",
    "aún debemos aprobar la cancelación, que es tardía",
];
const ASKS_TO_MOVE: Words = [
    "we have yet to approve your late change to {what}",
    "ainda precisamos aprovar a alteração para {what}",
    "aún debemos aprobar el cambio a {what}",
];
const ONE_DATE: Words = ["that is for this date only", "vale só para esta data", "es solo para esta fecha"];
const ONE_PERSON: Words = [
    "that is for one person only, and the others' bookings stay as they were",
    "vale só para uma pessoa, e os outros horários continuam como estavam",
    "es solo para una persona, y las demás citas siguen igual",
];
const OTHER_PLACE: Words =
    ["that is at {new}, and not at {old}", "fica em {new}, e não em {old}", "es en {new}, y no en {old}"];
const LEAVES_LACKING: Words = [
    "the booking on {dates} now lacks what it needs first, and cannot go ahead as it is",
    "o horário de {dates} ficou sem o que precisa ser feito antes, e não pode ser mantido assim",
    "la cita del {dates} se queda sin lo que requiere antes, y no puede mantenerse así",
];
const HOPELESS: Words = [
    "we do not offer that then, so no time is likely to open",
    "não atendemos nesse período, então dificilmente abrirá um horário",
    "no atendemos entonces, así que es poco probable que haya un hueco",
];
const WILL_TELL: Words = [
    "nothing is held, and we will send you a message if a time opens",
    "nada fica reservado, e avisaremos por mensagem se abrir um horário",
    "no queda nada reservado, y te enviaremos un mensaje si hay un hueco",
];
const CANNOT_TELL: Words = [
    "nothing is held and no message will come, so please check with us again",
    "nada fica reservado e não enviaremos mensagem, então fale conosco de novo",
    "no queda nada reservado y no enviaremos ningún mensaje, así que vuelve a consultarnos",
];

/// How new bookings repeat, if they are a course.
pub struct Course {
    pub every_weeks: u32,
    /// The dates that were asked for and cannot be booked.
    pub left_out: Vec<NaiveDate>,
}

pub struct Speaker<'a> {
    business: &'a Business,
    language: Language,
    now: Instant,
    dates: DateFormatter,
    tells_of_packs: bool,
}

impl<'a> Speaker<'a> {
    pub fn new(business: &'a Business, language: Language, now: Instant) -> Self {
        Self { business, language, now, dates: DateFormatter::new(business, language), tells_of_packs: true }
    }

    /// For an unverified caller, who must learn nothing of a customer's packs.
    pub fn silent_on_packs(self) -> Self {
        Self { tells_of_packs: false, ..self }
    }

    /// For a booking, a party or a `course` that is only previewed, or that `is_booked`.
    pub fn new_bookings(&self, bookings: &[Booking], course: Option<&Course>, is_booked: bool) -> String {
        let Some((first, last)) = bookings.first().zip(bookings.last()) else { return String::new() };
        let count = bookings.len().to_string();
        let all: Vec<&Booking> = bookings.iter().collect();
        let total = &all[..];
        let what = match course {
            _ if bookings.len() == 1 => self.priced(PRICED, self.visit(&first.plan), total),
            Some(course) => {
                let how_often = how_often(Some(course.every_weeks), self.language);
                let until = self.date(last.plan.promised.date());
                let values =
                    [("what", self.visit(&first.plan)), ("how_often", how_often), ("until", until), ("count", count)];
                self.priced(PRICED_IN_ALL, self.said(REPEATED, &values), total)
            }
            None => {
                let service =
                    self.said(FOR_PEOPLE, &[("service", first.plan.first().service.clone()), ("count", count)]);
                let staff = self.list(bookings.iter().map(|it| it.plan.first().staff.clone()));
                let who = self.said(WITH, &[("service", service), ("staff", staff)]);
                self.priced(PRICED_IN_ALL, self.when(who, &first.plan), total)
            }
        };
        let waits = bookings.iter().any(|it| it.status == Status::PendingConfirmation);
        let main = if is_booked { self.about(if waits { HELD } else { BOOKED }, what) } else { what };
        let left_out = course.filter(|course| !course.left_out.is_empty()).map(|course| {
            self.said(LEAVES_OUT, &[("dates", self.list(course.left_out.iter().map(|date| self.date(*date))))])
        });
        let more = [left_out, self.clause(!first.needs_no_staff(), TO_ACCEPT), self.credits(total)];
        let deposit = if is_booked { self.money_news(total) } else { self.terms(total) };
        self.sentences(main, more.into_iter().chain([deposit]))
    }

    /// For a change to `booking` that is only previewed, and would leave it as `after`.
    pub fn change(&self, booking: &Booking, after: &Booking) -> String {
        let requested = after.request.as_ref().and_then(|request| request.asks.plan());
        let what = self.changed(requested.unwrap_or(&after.plan), booking, after);
        let waits = requested.is_none() && !after.needs_no_staff();
        let [old, new] = [&booking.plan, requested.unwrap_or(&after.plan)].map(|plan| self.business.place_of(plan));
        let elsewhere = old.zip(new).filter(|(old, new)| old != new);
        let elsewhere = elsewhere.map(|(old, new)| self.said(OTHER_PLACE, &[("old", old.name), ("new", new.name)]));
        let more = [elsewhere, self.clause(requested.is_some(), WOULD_BE_LATE), self.clause(waits, TO_ACCEPT)];
        let gives_back = after.bill.credits.len() < booking.bill.credits.len();
        let returned = gives_back.then(|| self.news(&MoneyNews::CreditReturned)).flatten();
        let surplus = (after.bill.refund_owed + after.bill.refunded())
            .saturating_sub(booking.bill.refund_owed + booking.bill.refunded());
        let refund = (surplus > 0).then(|| self.news(&MoneyNews::Refunded(after.money(surplus)))).flatten();
        let is_at_risk = booking.is_put_at_risk_by(after, self.business, self.now);
        let risk = || self.at_risk(after, Risk::MoveIntoLateWindow).filter(|_| is_at_risk);
        self.sentences(
            self.about(WOULD_BE, what),
            more.into_iter().chain([self.credits(&[after]), returned, refund, self.terms(&[after]).or_else(risk)]),
        )
    }

    /// How `booking` stands. If this call has moved or cancelled it, `just_changed` has the starts of any other bookings that this
    /// leaves without what they need first.
    pub fn booking(&self, booking: &Booking, needs_change: bool, just_changed: Option<&[Instant]>) -> String {
        let plan = booking.plan_without_name(self.business);
        let visit = self.visit(&plan);
        let waits = booking.status == Status::PendingConfirmation && booking.is_upcoming(self.now);
        let main = match booking.status {
            Status::Cancelled => self.about(CANCELLED, visit),
            Status::Rejected => self.about(DECLINED, visit),
            _ if !booking.status.is_active() || plan.during().end <= self.now => self.about(WAS, visit),
            _ if needs_change => self.about(NEEDS_CHANGE, visit),
            _ if waits => self.about(HELD, self.priced(PRICED, visit, &[booking])),
            _ if booking.request.is_some() => self.about(STANDS, visit),
            _ => self.about(BOOKED, self.priced(PRICED, visit, &[booking])),
        };
        let request = booking.request.as_ref().map(|request| match &request.asks {
            Asks::Cancel => self.said(ASKS_TO_CANCEL, &[]),
            Asks::Reschedule { to, .. } => self.about(ASKS_TO_MOVE, self.changed(to, booking, booking)),
        });
        let more = [
            self.clause(waits && !needs_change && (booking.is_unconfirmed() || !booking.needs_no_staff()), TO_ACCEPT),
            request,
            self.clause(booking.late, WAS_LATE),
            self.clause(just_changed.is_some() && booking.series.is_some(), ONE_DATE),
            self.clause(just_changed.is_some() && booking.party.is_some(), ONE_PERSON),
            just_changed.filter(|starts| !starts.is_empty()).map(|starts| {
                let dates = starts.iter().map(|start| self.date(self.business.zone.date(*start)));
                self.said(LEAVES_LACKING, &[("dates", self.list(dates))])
            }),
            self.credits(&[booking]),
            (booking.status.is_active() && booking.bill.received() > 0)
                .then(|| self.money().paid(booking.money(booking.bill.received()))),
            booking.request.as_ref().and_then(|request| {
                self.at_risk(
                    booking,
                    if matches!(request.asks, Asks::Cancel) { Risk::LateCancellation } else { Risk::LateMove },
                )
            }),
            self.money_news(&[booking]),
        ];
        self.sentences(main, more)
    }

    pub fn waitlist(&self, criteria: &WaitlistCriteria, will_be_told: bool, is_hopeless: bool) -> String {
        let services = criteria.service_ids().filter_map(|id| self.business.service_by_id(id));
        let place = criteria.place.as_ref().and_then(|id| self.business.place_by_id(id));
        let service = self.at(self.list(services.map(|it| it.name.clone())), place.map(|place| place.name.clone()));
        let outlook = if is_hopeless {
            HOPELESS
        } else if will_be_told {
            WILL_TELL
        } else {
            CANNOT_TELL
        };
        self.sentences(
            self.said(WAITING, &[("service", service), ("date", self.date(criteria.date))]),
            [self.clause(true, outlook)],
        )
    }

    fn money(&self) -> MoneyWords<'_> {
        MoneyWords { business: self.business, language: self.language }
    }

    fn news(&self, news: &MoneyNews) -> Option<String> {
        let is_of_a_pack = matches!(news, MoneyNews::CreditKept | MoneyNews::CreditReturned);
        let today = self.business.zone.date(self.now);
        (self.tells_of_packs || !is_of_a_pack).then(|| self.money().news(news, Some(today), PayLink::Mentioned))
    }

    fn at_risk(&self, booking: &Booking, risk: Risk) -> Option<String> {
        let has_stake = booking.bill.at_stake() > 0 || (self.tells_of_packs && booking.bill.has_stake());
        has_stake.then(|| self.money().at_risk(booking.bill.at_stake() == 0, risk))
    }

    fn money_news(&self, bookings: &[&Booking]) -> Option<String> {
        MoneyNews::of(bookings).iter().filter_map(|news| self.news(news)).reduce(|a, b| format!("{a}; {b}"))
    }

    /// The deposit that `bookings` would ask for, and when it is refunded.
    fn terms(&self, bookings: &[&Booking]) -> Option<String> {
        let first = bookings.iter().find(|it| it.bill.deposit_due() > 0)?;
        let due = first.money(bookings.iter().map(|it| it.bill.deposit_due()).sum());
        Some(self.money().terms(due, (first.plan.start() - self.now).num_minutes()))
    }

    fn credits(&self, bookings: &[&Booking]) -> Option<String> {
        let credits =
            bookings.iter().filter(|it| it.status.is_active() && self.tells_of_packs).flat_map(|it| &it.bill.credits);
        let count = credits.clone().count();
        (count > 0).then(|| self.money().credits(count, &self.list(credits.map(|credit| credit.name.clone()))))
    }

    /// The plan that `booking` would move `to`, with its price. It would then have the credits of `after`.
    fn changed(&self, to: &Plan, booking: &Booking, after: &Booking) -> String {
        let mut moved = after.clone();
        moved.plan = to.clone();
        let visit = self.visit(&moved.plan_without_name(self.business));
        if to.price() == booking.plan.price() || !moved.bill.credits.is_empty() {
            return self.priced(PRICED, visit, &[&moved]);
        }
        let old = quote(booking.plan.price(), false, self.business, self.language);
        self.said(REPRICED, &[("what", visit), ("price", self.price(&[&moved])), ("old", old)])
    }

    /// For example, "Haircut with Ana Lima and Manicure with Bia Rocha on Wednesday, January 13 at 2:15 PM".
    fn visit(&self, plan: &Plan) -> String {
        let segments: Vec<&Segment> = plan.segments().collect();
        let by_one_person = |run: &[&Segment]| {
            let service = self.list(run.iter().map(|it| it.service.clone()));
            self.said(WITH, &[("service", service), ("staff", run[0].staff.clone())])
        };
        self.when(self.list(segments.chunk_by(|a, b| a.staff_id == b.staff_id).map(by_one_person)), plan)
    }

    fn when(&self, who: String, plan: &Plan) -> String {
        let start = self.business.zone.wall(plan.start());
        let who = self.at(who, self.business.place_of(plan).map(|place| place.name));
        let values = [("who", who), ("date", self.date(start.date())), ("time", self.dates.time(start.time()))];
        // In Spanish, one o'clock is singular.
        self.said(WHEN, &values).replace(" a las 1:", " a la 1:")
    }

    fn at(&self, who: String, place: Option<String>) -> String {
        place.map_or(who.clone(), |place| self.said(AT, &[("who", who), ("place", place)]))
    }

    fn date(&self, date: NaiveDate) -> String {
        self.dates.date_in_full(date, (date - self.business.zone.date(self.now)).abs() > NEAR)
    }

    /// A price of nothing is left unsaid, since many businesses enter none. So is the price of what a credit pays for.
    fn priced(&self, words: Words, what: String, bookings: &[&Booking]) -> String {
        if bookings.iter().all(|booking| booking.charge() == 0) {
            return what;
        }
        self.said(words, &[("what", what), ("price", self.price(bookings))])
    }

    /// What `bookings` cost together: "for $80", or "from $80". There is at least one.
    fn price(&self, bookings: &[&Booking]) -> String {
        let total = bookings[0].money(bookings.iter().map(|booking| booking.charge()).sum());
        let is_from = bookings.iter().flat_map(|booking| booking.charged_segments()).any(|it| it.is_price_from);
        let lead = if is_from { "" } else { pick(self.language, FOR) };
        lead.to_owned() + &quote(total, is_from, self.business, self.language)
    }

    /// "A, B and C", without an item that repeats the one before it.
    fn list(&self, items: impl Iterator<Item = String>) -> String {
        let mut items: Vec<String> = items.collect();
        items.dedup();
        let last = items.pop().unwrap_or_default();
        if items.is_empty() { last } else { items.join(", ") + pick(self.language, AND) + &last }
    }

    fn about(&self, words: Words, what: String) -> String {
        self.said(words, &[("what", what)])
    }

    fn clause(&self, applies: bool, words: Words) -> Option<String> {
        applies.then(|| self.said(words, &[]))
    }

    fn said(&self, words: Words, values: &[(&str, String)]) -> String {
        let value = |name: &str| values.iter().find(|(own, _)| *own == name).map(|(_, value)| value.as_str());
        fill(pick(self.language, words), value).unwrap_or_default()
    }

    fn sentences(&self, main: String, clauses: impl IntoIterator<Item = Option<String>>) -> String {
        let more = clauses.into_iter().flatten().collect::<Vec<_>>().join("; ");
        let mut letters = more.chars();
        let more = letters.next().map(|first| format!(" {}{}.", first.to_uppercase(), letters.as_str()));
        one_line(&with_one_full_stop(&format!("{main}.{}", more.unwrap_or_default())))
    }
}
