//! The wording of the mail and texts that staff are sent.

use slotkeeper_rules::business::texts::{Language, fill};

/// One phrase in English, Portuguese and Spanish. Each may have the same names in braces.
#[derive(Clone, Copy)]
pub struct Wording([&'static str; 3]);

impl Wording {
    /// The phrase, with each name in braces replaced by its value. Braces in a value stay as they are.
    pub fn said(self, language: Language, values: &[(&str, &str)]) -> String {
        let phrase = crate::pick(language, self.0);
        let value = |name: &str| values.iter().find(|(it, _)| *it == name).map(|(_, value)| *value);
        fill(phrase, value).unwrap_or_else(|_| phrase.into())
    }
}

macro_rules! wordings {
    ($($name:ident: $en:literal, $pt:literal, $es:literal;)*) => {
        $(pub const $name: Wording = Wording([$en, $pt, $es]);)*
        #[cfg(test)]
        const ALL: &[Wording] = &[$($name),*];
    };
}

wordings! {
    // The parts of any letter.
    HEADING: "{subject}, at {business}", "{subject}, em {business}", "{subject}, en {business}";
    WHEN: "{date} at {time}", "{date}, {time}", "{date}, {time}";
    SUMMARY: "{service} with {staff}, {when}", "{service} com {staff}, {when}", "{service} con {staff}, {when}";
    BOOKING: "Booking: {booking}", "Horário: {booking}", "Cita: {booking}";
    CUSTOMER: "Customer: {name}", "Cliente: {name}", "Cliente: {name}";
    NOT_VERIFIED: " (number not verified)", " (número não verificado)", " (número no verificado)";
    ON_THE_DESK: "On the desk: {link}", "Na recepção: {link}", "En la recepción: {link}";
    WHY: "Why: {why}", "Motivo, em inglês: {why}", "Motivo, en inglés: {why}";
    TO_AGREE: "To agree", "Para aceitar", "Para aceptar";
    TO_REFUSE: "To refuse", "Para recusar", "Para rechazar";
    TO_SEE_WHICH: "To see which", "Para ver quais", "Para ver cuáles";

    // What waits for a decision.
    ASKS_TO_CANCEL: "A customer asks to cancel", "Um cliente pede para cancelar", "Un cliente pide cancelar";
    ASKS_TO_MOVE: "A customer asks to move to {when}", "Um cliente pede para remarcar para {when}", "Un cliente pide cambiar su cita al {when}";
    IN_ITS_PLACE: "In its place: {service}, for {price}", "No lugar: {service}, por {price}", "En su lugar: {service}, por {price}";
    AWAITS: "A booking awaits confirmation", "Um horário aguarda confirmação", "Una cita espera confirmación";
    LEFT_A_MESSAGE: "A customer left a message", "Um cliente deixou um recado", "Un cliente dejó un mensaje";
    FROM: "From: {from}", "De: {from}", "De: {from}";
    RING_BACK: "Ring back on: {phone}", "Retornar para: {phone}", "Devolver la llamada al: {phone}";
    IN_THEIR_WORDS: "In their words: {text}", "Nas palavras do cliente: {text}", "En sus palabras: {text}";
    ONCE_DEALT_WITH: "Once it is dealt with", "Depois de resolver", "Una vez atendido";

    // What customers have done by themselves.
    BOOKED: "New booking", "Novo agendamento", "Nueva cita";
    MOVED: "A customer moved a booking from {when}", "Um cliente remarcou o horário de {when}", "Un cliente cambió su cita del {when}";
    CHANGED: "A customer changed a booking", "Um cliente alterou um horário", "Un cliente modificó una cita";
    CANCELLED: "A customer cancelled", "Um cliente cancelou", "Un cliente canceló";
    WITH_PARTY: "{booking}, and the rest of the party", "{booking}, e o resto do grupo", "{booking}, y el resto del grupo";
    WITH_SERIES: "{booking}, and its later dates", "{booking}, e as datas seguintes", "{booking}, y las fechas siguientes";

    // A customer whom a text did not reach.
    UNTOLD_CANCELLED: "Ring a customer who does not know of a cancellation", "Ligue para um cliente que não sabe de um cancelamento", "Llama a un cliente que no sabe de una cancelación";
    UNTOLD: "Ring a customer who does not know how their booking stands", "Ligue para um cliente que não sabe como ficou o horário", "Llama a un cliente que no sabe cómo quedó su cita";
    PHONE: "Phone: {phone}", "Telefone: {phone}", "Teléfono: {phone}";
    ONCE_TOLD: "Once you have told them", "Depois de avisar", "Después de avisarle";

    // Trouble.
    TEXTS_FAILING: "Texts to customers are failing", "As mensagens aos clientes estão falhando", "Los mensajes a los clientes están fallando";
    TEXTS_FAILING_DETAILS:
        "Until that is put right, customers may not hear of bookings, changes or reminders.",
        "Até isso ser resolvido, os clientes podem ficar sem confirmações, avisos de mudança e lembretes.",
        "Hasta que se resuelva, los clientes pueden quedarse sin confirmaciones, avisos de cambios ni recordatorios.";
    TO_SEE_WHOM_TO_RING: "To see whom to ring", "Para ver a quem ligar", "Para ver a quién llamar";
    TEXTS_CAPPED: "Texts have reached today's cap", "As mensagens atingiram o limite de hoje", "Los mensajes alcanzaron el límite de hoy";
    TEXTS_CAPPED_DETAILS:
        "The cap is {cap} in all, of which a fifth may be about unverified bookings. Some customers are not being texted. To send those, raise texts_per_day in the business file, and then use resend-webhook.",
        "O limite é de {cap} no total, e um quinto disso pode ser de horários não verificados. Alguns clientes estão sem mensagem. Para enviá-las, aumente texts_per_day no arquivo do negócio e depois use resend-webhook.",
        "El límite es de {cap} en total, y una quinta parte puede ser de citas no verificadas. Algunos clientes no reciben sus mensajes. Para enviarlos, sube texts_per_day en el archivo del negocio y luego usa resend-webhook.";
    ALLOWANCE: "Unverified callers have reached today's limit", "Clientes não verificados atingiram o limite de hoje", "Los clientes no verificados alcanzaron el límite de hoy";
    ALLOWANCE_DETAILS:
        "Callers whose number is not verified have booked as much as they may today (through {key}). Until tomorrow they are asked to contact you directly. Verified callers can still book.\n\nIf this is no busy day, someone may be filling the diary with invented numbers.",
        "Clientes sem número verificado já marcaram tudo o que podiam hoje (por {key}). Até amanhã, pedimos que falem diretamente com vocês. Clientes verificados ainda podem marcar.\n\nSe hoje não é um dia movimentado, alguém pode estar enchendo a agenda com números inventados.",
        "Los clientes sin número verificado ya reservaron todo lo que podían hoy (por {key}). Hasta mañana se les pide que contacten directamente con el negocio. Los clientes verificados aún pueden reservar.\n\nSi hoy no es un día de mucho trabajo, alguien puede estar llenando la agenda con números inventados.";
    TO_SEE_WHAT_THEY_BOOKED: "To see what they booked", "Para ver o que marcaram", "Para ver lo que reservaron";
    TO_CANCEL_ALL: "To cancel all of it", "Para cancelar tudo", "Para cancelarlo todo";
    CALENDAR: "A calendar cannot be read", "Não é possível ler um calendário", "No se puede leer un calendario";
    CALENDAR_DETAILS:
        "Since {when}, {staff}'s own calendar has not been readable. The times that it had then are still kept free, but agents can book over anything added since.",
        "Desde {when}, não é possível ler o calendário pessoal de {staff}. Os compromissos que ele tinha continuam protegidos, mas os agentes podem marcar por cima dos mais novos.",
        "Desde el {when}, no se puede leer el calendario personal de {staff}. Los compromisos que tenía siguen protegidos, pero los agentes pueden reservar sobre los más nuevos.";
    IF_ITS_ADDRESS_CHANGED: "If its address has changed, add the new one, and then", "Se o endereço mudou, adicione o novo e depois", "Si su dirección cambió, añade la nueva y luego";
    MONEY_WAITS: "A refund waits for you", "Um reembolso espera por você", "Un reembolso te espera";
    TO_GIVE_BACK: "To give it back", "Para devolver", "Para devolverlo";
    TO_KEEP: "To keep it", "Para não devolver", "Para no devolverlo";
    TEST: "A test", "Um teste", "Una prueba";
    TEST_DETAILS: "What waits for staff will be told here.", "O que depender da equipe será avisado aqui.", "Aquí se avisará de lo que dependa del equipo.";
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_phrase_has_the_same_names_in_every_language() {
        let names = |phrase: &'static str| -> BTreeSet<&str> {
            phrase.split('{').filter_map(|part| Some(part.split_once('}')?.0)).collect()
        };
        for Wording([en, pt, es]) in ALL.iter().copied() {
            assert_eq!([names(pt), names(es)], [names(en), names(en)], "{en}");
        }
    }

    #[test]
    fn braces_in_a_value_stay_text() {
        let values = [("service", "{price}"), ("price", "$28")];
        assert_eq!(IN_ITS_PLACE.said(Language::En, &values), "In its place: {price}, for $28");
    }
}
