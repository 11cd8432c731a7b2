//! What a customer hears or reads about deposits, refunds and credits. Each is a clause, with no capital or full stop.

use chrono::NaiveDate;
use slotkeeper_rules::base::money::Money;
use slotkeeper_rules::booking::money_news::MoneyNews;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::texts::{Language, fill};

use crate::dates::DateFormatter;
use crate::{pick, quote};

/// In English, Portuguese and Spanish.
type Words = [&'static str; 3];

const DUE: Words = [
    "to keep it, pay a deposit of {amount} by {when}",
    "para garantir, pague o sinal de {amount} até {when}",
    "para asegurarla, paga el anticipo de {amount} antes de {when}",
];
const DIFFERENCE_DUE: Words = [
    "pay a further deposit of {amount} by {when}",
    "pague mais {amount} de sinal até {when}",
    "paga {amount} más de anticipo antes de {when}",
];
const TODAY_AT: Words = ["{time}", "{time}", "las {time}"];
const ON_DATE: Words = ["{time} on {date}", "{date}, {time}", "las {time} del {date}"];
const BY_LINK: Words = ["with the payment link", "pelo link de pagamento", "con el enlace de pago"];
const ASK_US: Words = ["ask us how", "fale conosco para saber como", "pregúntanos cómo"];
const LAPSED: Words =
    ["the deposit was not paid in time", "o sinal não foi pago a tempo", "el anticipo no se pagó a tiempo"];
const PASSED_ON: Words =
    ["the deposit goes to the next date", "o sinal passa para a próxima data", "el anticipo pasa a la próxima fecha"];
const REFUNDED: Words = ["you get {amount} back", "você recebe {amount} de volta", "te devolvemos {amount}"];
const KEPT: Words = [
    "the deposit of {amount} is not refunded",
    "o sinal de {amount} não é devolvido",
    "el anticipo de {amount} no se devuelve",
];
const PAYMENT_KEPT: Words = [
    "your payment of {amount} is not refunded",
    "seu pagamento de {amount} não é devolvido",
    "tu pago de {amount} no se devuelve",
];
const UNDECIDED: Words = [
    "we have yet to decide about what you paid",
    "ainda vamos decidir sobre o que você pagou",
    "aún debemos decidir sobre lo que pagaste",
];
const CREDIT_RETURNED: Words =
    ["the credit goes back to your pack", "o crédito volta para o seu pacote", "el crédito vuelve a tu bono"];
const CREDIT_KEPT: Words = ["the credit counts as used", "o crédito conta como usado", "el crédito cuenta como usado"];
const PAID: Words = ["{amount} is paid", "já recebemos {amount}", "ya recibimos {amount}"];

const MAY_BE_KEPT: Words =
    ["you may not get {what} back", "você pode não receber {what} de volta", "puede que no recuperes {what}"];
const KEPT_AFTER_A_MOVE: Words = [
    "if you cancel after a late move, you do not get {what} back",
    "se cancelar depois de remarcar em cima da hora, você não recebe {what} de volta",
    "si cancelas tras un cambio de última hora, no recuperas {what}",
];
const KEPT_ONCE_SOON: Words = [
    "the new time is so soon that you do not get {what} back if you cancel",
    "como falta pouco para o novo horário, você não recebe {what} de volta se cancelar",
    "como falta poco para la nueva hora, no recuperas {what} si cancelas",
];
const THE_DEPOSIT: Words = ["the deposit", "o sinal", "el anticipo"];
const THE_CREDIT: Words = ["the credit", "o crédito", "el crédito"];

const WOULD_BE_DUE: Words = [
    "a deposit of {amount} is due within {time}",
    "é preciso pagar um sinal de {amount} em até {time}",
    "hay que pagar un anticipo de {amount} en un plazo de {time}",
];
const REFUNDABLE: Words = [
    "it is refunded if you cancel at least {time} before, and not if you cancel later or do not come",
    "ele é devolvido se você cancelar com pelo menos {time} de antecedência, e não se cancelar depois ou faltar",
    "se devuelve si cancelas con al menos {time} de antelación, y no si cancelas después o no vienes",
];
const ALWAYS_REFUNDABLE: Words = [
    "it is refunded if you cancel, and not if you do not come",
    "ele é devolvido se você cancelar, e não se faltar",
    "se devuelve si cancelas, y no si no vienes",
];
const REFUNDABLE_IN_GRACE: Words = [
    "it is refunded only if you cancel within {time} of booking",
    "ele só é devolvido se você cancelar em até {time} depois de marcar",
    "solo se devuelve si cancelas en un plazo de {time} tras reservar",
];
const NOT_REFUNDABLE: Words = [
    "the appointment is so soon that it is not refunded if you cancel",
    "como falta pouco para o horário, ele não é devolvido se você cancelar",
    "como falta poco para la cita, no se devuelve si cancelas",
];
const USES_A_CREDIT: Words = ["it uses a credit from {pack}", "usa um crédito de {pack}", "usa un crédito de {pack}"];
const USES_CREDITS: Words =
    ["it uses {count} credits from {pack}", "usa {count} créditos de {pack}", "usa {count} créditos de {pack}"];
const MINUTES: Words = ["{count} minutes", "{count} minutos", "{count} minutos"];
const AN_HOUR: Words = ["an hour", "uma hora", "una hora"];
const HOURS: Words = ["{count} hours", "{count} horas", "{count} horas"];

pub struct MoneyWords<'a> {
    pub business: &'a Business,
    pub language: Language,
}

/// How a clause that asks for a deposit says where to pay by card.
#[derive(Clone, Copy)]
pub enum PayLink<'a> {
    Written(&'a str),
    /// An agent gives the link apart from what it says.
    Mentioned,
    /// A page has a button.
    Unsaid,
}

/// What she is doing that may cost her a deposit or a credit.
#[derive(Clone, Copy)]
pub(crate) enum Risk {
    LateCancellation,
    LateMove,
    MoveIntoLateWindow,
}

impl MoneyWords<'_> {
    fn said(&self, words: Words, values: &[(&str, &str)]) -> String {
        fill(pick(self.language, words), |name| values.iter().find(|(own, _)| *own == name).map(|(_, value)| *value))
            .unwrap_or_default()
    }

    fn about(&self, words: Words, amount: Money, more: &[(&str, &str)]) -> String {
        let amount = quote(amount, false, self.business, self.language);
        self.said(words, &[&[("amount", amount.as_str())], more].concat())
    }

    fn length(&self, minutes: u32) -> String {
        match (minutes / 60, minutes % 60) {
            (1, 0) => self.said(AN_HOUR, &[]),
            (hours, 0) => self.said(HOURS, &[("count", &hours.to_string())]),
            _ => self.said(MINUTES, &[("count", &minutes.to_string())]),
        }
    }

    /// A deadline is said without its date only if that is known to be `today`.
    pub fn news(&self, news: &MoneyNews, today: Option<NaiveDate>, link: PayLink) -> String {
        match news {
            MoneyNews::Due { amount, by, is_a_difference, .. } => {
                let dates = DateFormatter::new(self.business, self.language);
                let by = self.business.zone.wall(*by);
                let words = if Some(by.date()) == today { TODAY_AT } else { ON_DATE };
                let when = self.said(words, &[("time", &dates.time(by.time())), ("date", &dates.date(by.date()))]);
                let due = self.about(
                    if *is_a_difference { DIFFERENCE_DUE } else { DUE },
                    *amount,
                    &[("when", &when.replace("las 1:", "la 1:"))],
                );
                match (self.business.takes_cards, link, &self.business.how_to_pay) {
                    (true, PayLink::Written(url), _) => format!("{due}: {url}"),
                    (true, PayLink::Mentioned, _) => format!("{due}, {}", self.said(BY_LINK, &[])),
                    (true, PayLink::Unsaid, _) => due,
                    (false, _, Some(how)) => format!("{due}: {}", how.trim_end_matches('.')),
                    (false, _, None) => format!("{due} ({})", self.said(ASK_US, &[])),
                }
            }
            MoneyNews::Lapsed => self.said(LAPSED, &[]),
            MoneyNews::PassedOn => self.said(PASSED_ON, &[]),
            MoneyNews::Refunded(amount) => self.about(REFUNDED, *amount, &[]),
            MoneyNews::Kept(amount) => self.about(KEPT, *amount, &[]),
            MoneyNews::PaymentKept(amount) => self.about(PAYMENT_KEPT, *amount, &[]),
            MoneyNews::Undecided => self.said(UNDECIDED, &[]),
            MoneyNews::CreditReturned => self.said(CREDIT_RETURNED, &[]),
            MoneyNews::CreditKept => self.said(CREDIT_KEPT, &[]),
        }
    }

    /// As [`Self::news`], as a whole sentence. A full stop would spoil a link or an account's number, so one that ends so has none.
    pub fn sentence(&self, news: &MoneyNews, today: Option<NaiveDate>, link: PayLink) -> String {
        let clause = self.news(news, today, link);
        let ends_in_a_key = matches!(news, MoneyNews::Due { .. }) && clause.contains(": ");
        let mut letters = clause.chars();
        let first = letters.next().map(char::to_uppercase).into_iter().flatten();
        first.chain(letters).chain((!ends_in_a_key && !clause.ends_with('.')).then_some('.')).collect()
    }

    /// What she agrees to with a deposit, for a booking that starts in `minutes_ahead`.
    pub(crate) fn terms(&self, deposit: Money, minutes_ahead: i64) -> String {
        let rules = &self.business.rules;
        let (words, minutes) = match rules.free_change_hours * 60 {
            0 => (ALWAYS_REFUNDABLE, 0),
            window if minutes_ahead >= window.into() => (REFUNDABLE, window),
            _ if rules.grace_minutes > 0 => (REFUNDABLE_IN_GRACE, rules.grace_minutes),
            _ => (NOT_REFUNDABLE, 0),
        };
        let due = self.about(WOULD_BE_DUE, deposit, &[("time", &self.length(rules.hold_minutes))]);
        format!("{due}; {}", self.said(words, &[("time", &self.length(minutes))]))
    }

    pub(crate) fn at_risk(&self, is_a_credit: bool, risk: Risk) -> String {
        let what = self.said(if is_a_credit { THE_CREDIT } else { THE_DEPOSIT }, &[]);
        let words = match risk {
            Risk::LateCancellation => MAY_BE_KEPT,
            Risk::LateMove => KEPT_AFTER_A_MOVE,
            Risk::MoveIntoLateWindow => KEPT_ONCE_SOON,
        };
        self.said(words, &[("what", &what)])
    }

    pub(crate) fn paid(&self, amount: Money) -> String {
        self.about(PAID, amount, &[])
    }

    pub(crate) fn credits(&self, count: usize, pack: &str) -> String {
        self.said(
            if count == 1 { USES_A_CREDIT } else { USES_CREDITS },
            &[("count", &count.to_string()), ("pack", pack)],
        )
    }
}
