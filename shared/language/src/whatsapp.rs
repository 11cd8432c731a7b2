//! WhatsApp sends only templates that Meta has approved. This is their wording, and what fills their variables:
//! 1 the business, 2 the service, 3 the staff, 4 the date, 5 the time, 6 the link, and 7 any added sentences.

use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::texts::{Language, TextKind};
use slotkeeper_rules::events::twilio::Twilio;

use crate::pick;
use crate::texts::{Text, one_line};

const GREETING: [&str; 3] = ["Hello from {{1}}.", "Olá, aqui é {{1}}.", "Hola, te escribimos de {{1}}."];
const APPOINTMENT: [&str; 3] = [
    "{{2}} with {{3}} on {{4}} at {{5}}",
    "{{2}} com {{3}} para {{4}} às {{5}}",
    "{{2}} con {{3}} para el {{4}} a las {{5}}",
];
const TO_CHANGE: [&str; 3] = [
    "To see or change it, open {{6}} at any time.",
    "Para ver ou alterar, abra {{6}} quando quiser.",
    "Para verla o cambiarla, abre {{6}} cuando quieras.",
];
const TO_SEE: [&str; 3] = [
    "For the details, open {{6}} at any time.",
    "Para ver os detalhes, abra {{6}} quando quiser.",
    "Para ver los detalles, abre {{6}} cuando quieras.",
];
const TO_BOOK: [&str; 3] = [
    "To book it, {{6}} soon, because it is not held for you.",
    "Para marcar, {{6}} logo, pois o horário não fica reservado.",
    "Para reservarlo, {{6}} pronto, porque no queda apartado.",
];

/// The body to submit for approval. `None` for a kind that is only a sentence of another text.
pub fn template(kind: TextKind, language: Language) -> Option<String> {
    // In each, `{}` stands for the appointment.
    let (news, closing) = match kind {
        TextKind::Booked => (
            ["Your appointment for {} is booked.", "Seu horário de {} está marcado.", "Tu cita de {} está reservada."],
            TO_CHANGE,
        ),
        TextKind::Awaiting => (
            [
                "Your appointment for {} is held, and we will confirm it soon.",
                "Seu horário de {} está pré-reservado, e vamos confirmar em breve.",
                "Tu cita de {} está prerreservada, y la confirmaremos pronto.",
            ],
            TO_CHANGE,
        ),
        TextKind::Accepted => (
            [
                "Your appointment for {} is now confirmed.",
                "Seu horário de {} está confirmado.",
                "Tu cita de {} está confirmada.",
            ],
            TO_CHANGE,
        ),
        TextKind::Declined => (
            [
                "We are sorry, but your request for {} could not be confirmed.",
                "Infelizmente, seu pedido de {} não pôde ser atendido.",
                "Lo sentimos, pero tu solicitud de {} no se pudo aceptar.",
            ],
            TO_SEE,
        ),
        TextKind::Moved => (
            [
                "Your appointment has changed, and {} is now booked instead.",
                "Seu horário mudou, e agora {} é o que está marcado.",
                "Tu cita ha cambiado, y ahora {} es lo que está reservado.",
            ],
            TO_CHANGE,
        ),
        TextKind::Cancelled => (
            [
                "Your appointment for {} is cancelled.",
                "Seu horário de {} foi cancelado.",
                "Tu cita de {} está cancelada.",
            ],
            TO_SEE,
        ),
        TextKind::RequestDeclined => (
            [
                "We are sorry that we cannot make that change. Your appointment for {} stays as it is.",
                "Não foi possível fazer a alteração. Seu horário de {} continua marcado.",
                "No pudimos hacer el cambio. Tu cita de {} sigue igual.",
            ],
            TO_SEE,
        ),
        TextKind::Reminder => (
            [
                "This is a reminder that your appointment for {} is coming up.",
                "Lembramos que seu horário de {} está chegando.",
                "Te recordamos que tu cita de {} se acerca.",
            ],
            TO_CHANGE,
        ),
        TextKind::Opening => (
            [
                "You asked to hear of a free time, and {} has opened.",
                "Você entrou na lista de espera, e um horário de {} ficou livre.",
                "Te apuntaste a la lista de espera, y un hueco de {} ha quedado libre.",
            ],
            TO_BOOK,
        ),
        _ => return None,
    };
    let news = pick(language, news).replace("{}", pick(language, APPOINTMENT));
    Some([pick(language, GREETING), &news, "{{7}}", pick(language, closing)].join(" "))
}

/// An example of each variable's value, which Meta asks for with a template.
pub fn samples(language: Language) -> [&'static str; 7] {
    [
        "Studio Aurora",
        pick(language, ["Haircut", "Corte", "Corte de pelo"]),
        "Ana Lima",
        pick(language, ["Wed, 13 Jan", "qua., 13 de jan.", "mié, 13 ene"]),
        "10:00",
        "https://book.example.com/b/aurora-0123456789",
        nothing_to_add(language),
    ]
}

fn nothing_to_add(language: Language) -> &'static str {
    pick(language, ["We are here if you need us.", "Estamos à disposição.", "Quedamos a tu disposición."])
}

/// What stands in for the link in a text that has no page, as a waitlist opening has none.
fn how_to_reach(text: &Text, business: &Business) -> String {
    let language = text.language;
    match text.phone(business).map(one_line).filter(|phone| !phone.is_empty()) {
        Some(phone) => format!("{} {phone}", pick(language, ["call", "ligue para", "llama al"])),
        None => pick(language, ["contact us", "fale conosco", "contáctanos"]).into(),
    }
}

/// WhatsApp refuses a value that is empty or has a line break.
fn variables(text: &Text, business: &Business, link: Option<&str>) -> [String; 7] {
    let language = text.language;
    let or =
        |value: &str, otherwise: &str| Some(one_line(value)).filter(|it| !it.is_empty()).unwrap_or(otherwise.into());
    let [date, time] = text.when(business);
    [
        one_line(&business.name),
        one_line(&text.service),
        or(&text.staff, pick(language, ["our team", "nossa equipe", "nuestro equipo"])),
        date,
        time,
        link.map_or_else(|| how_to_reach(text, business), String::from),
        or(&text.more(business, ""), nothing_to_add(language)),
    ]
}

/// The template's id and the values of its variables, or `None` if the sender is not on WhatsApp. If no template was
/// given for the text's language, the whole message is in the business's.
pub fn message(twilio: &Twilio, text: &Text, business: &Business, link: Option<&str>) -> Option<(String, [String; 7])> {
    let kind = if text.kind == TextKind::Held { TextKind::Awaiting } else { text.kind };
    if let Some(id) = twilio.template(kind, Some(text.language)) {
        return Some((id.into(), variables(text, business, link)));
    }
    let id = twilio.template(kind, None)?;
    Some((id.into(), variables(&Text { language: business.language, ..text.clone() }, business, link)))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn all() -> Vec<String> {
        let in_language = |language| TextKind::WHOLE.map(|kind| template(kind, language).unwrap());
        [Language::En, Language::Pt, Language::Es].map(in_language).concat()
    }

    /// The stretches of fixed wording before, between and after a template's variables.
    fn fixed_parts(body: &str) -> Vec<&str> {
        body.split("{{").map(|part| part.split_once("}}").map_or(part, |(_, rest)| rest)).collect()
    }

    #[test]
    fn a_template_has_each_of_the_seven_variables_once() {
        for body in all() {
            let counts: Vec<usize> = (1..=7).map(|n| body.matches(&format!("{{{{{n}}}}}")).count()).collect();
            assert_eq!((counts, body.matches("{{").count()), (vec![1; 7], 7), "{body}");
        }
    }

    #[test]
    fn a_variable_has_words_on_both_sides() {
        for body in all() {
            assert!(fixed_parts(&body).iter().all(|part| part.contains(char::is_alphabetic)), "{body}");
        }
    }

    #[test]
    fn a_template_has_over_two_words_for_each_variable() {
        for body in all() {
            assert!(body.split(' ').filter(|word| !word.contains("{{")).count() > 2 * 7, "{body}");
        }
    }

    #[test]
    fn no_two_templates_are_the_same() {
        assert_eq!(BTreeSet::from_iter(all()).len(), 27);
    }
}
