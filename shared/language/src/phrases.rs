//! The phrases of the customer's page.

use slotkeeper_rules::business::texts::{Language, fill};

macro_rules! phrases {
    ($($name:ident: $en:literal, $pt:literal, $es:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Phrase {
            $($name,)*
        }

        impl Phrase {
            pub fn said(self, language: Language) -> &'static str {
                match self {
                    $(Self::$name => crate::pick(language, [$en, $pt, $es]),)*
                }
            }
        }
    };
}

impl Phrase {
    /// The phrase with `values` in place of the names that it has in braces.
    pub fn filled(self, language: Language, values: &[(&str, &str)]) -> String {
        let said = self.said(language);
        let value = |name: &str| values.iter().find(|(own, _)| *own == name).map(|(_, value)| *value);
        fill(said, value).unwrap_or_else(|_| said.into())
    }
}

phrases! {
    For: "For {name}", "Para {name}", "Para {name}";
    ForPeople: "For {count} people", "Para {count} pessoas", "Para {count} personas";
    Person: "Person {number}", "Pessoa {number}", "Persona {number}";
    Total: "Total", "Total", "Total";
    Map: "Open the map", "Abrir o mapa", "Abrir el mapa";
    With: "With", "Com", "Con";
    Where: "Where", "Onde", "Dónde";
    Price: "Price", "Preço", "Precio";
    Booked: "Your booking is confirmed.", "Seu horário está confirmado.", "Tu cita está confirmada.";
    Awaiting: "We have yet to confirm this booking.", "Ainda vamos confirmar este horário.", "Aún tenemos que confirmar esta cita.";
    Attending: "Thank you for telling us that you will be there.", "Agradecemos por confirmar sua presença.", "Gracias por confirmar tu asistencia.";
    Cancelled: "This booking is cancelled.", "Este horário foi cancelado.", "Esta cita está cancelada.";
    Declined: "Sorry, we could not take this booking.", "Infelizmente não pudemos aceitar este pedido.", "Lo sentimos, no pudimos aceptar esta cita.";
    Started: "This appointment has started or is over.", "Este horário já começou ou já passou.", "Esta cita ya empezó o ya pasó.";
    AsksToCancel: "You asked to cancel. The booking stands until we answer.", "Você pediu para cancelar. O horário continua valendo até respondermos.", "Pediste cancelar. La cita sigue en pie hasta que respondamos.";
    AsksToMove: "The booking stands until we answer. You asked to move it to:", "O horário continua valendo até respondermos. Você pediu para mudar para:", "La cita sigue en pie hasta que respondamos. Pediste cambiarla a:";
    Attend: "I'll be there", "Estarei lá", "Allí estaré";
    Keep: "Keep my booking as it is", "Manter meu horário", "Mantener mi cita";
    AddToCalendar: "Add to my calendar", "Adicionar à minha agenda", "Añadir a mi calendario";
    Move: "Move to another time", "Mudar de horário", "Cambiar de horario";
    Cancel: "Cancel the booking", "Cancelar o horário", "Cancelar la cita";
    Disown: "This wasn't me", "Não fui eu", "No fui yo";
    Sure: "Cancel this booking?", "Cancelar este horário?", "¿Cancelar esta cita?";
    Yes: "Yes, cancel it", "Sim, cancelar", "Sí, cancelarla";
    IsLate: "It is close to the appointment, so we must agree to this first.", "Falta pouco para o horário, então precisamos aprovar a alteração.", "Falta poco para la cita, así que debemos aprobar el cambio.";
    Choose: "Choose a new time", "Escolha um novo horário", "Elige un nuevo horario";
    MoveIt: "Move to this time", "Mudar para este horário", "Cambiar a este horario";
    NewPrice: "At that time, the price is:", "Nesse horário, o preço é:", "En ese horario, el precio es:";
    NoTimes: "No time can be offered here on these dates. Please contact us.", "Não há horários para oferecer aqui nestas datas. Fale conosco.", "No hay horarios que ofrecer aquí en estas fechas. Contáctanos.";
    Later: "Later dates", "Datas seguintes", "Fechas posteriores";
    Back: "Back", "Voltar", "Volver";
    Taken: "That time is no longer free. Please choose another.", "Esse horário não está mais livre. Escolha outro.", "Ese horario ya no está libre. Elige otro.";
    Stale: "The booking had changed meanwhile. This is how it is now.", "O agendamento mudou nesse meio-tempo. Veja como está agora.", "La cita cambió mientras tanto. Así está ahora.";
    ContactUs: "That cannot be done here. Please contact us.", "Não é possível fazer isso por aqui. Fale conosco.", "Eso no se puede hacer aquí. Contáctanos.";
    TryAgain: "That did not work just now. Please try again in a minute.", "Não deu certo agora. Tente de novo em um minuto.", "No funcionó ahora. Inténtalo de nuevo en un minuto.";
    Gone: "This link has ended, or is not whole.", "Este link expirou ou está incompleto.", "Este enlace caducó o está incompleto.";

    // The status of one member of a party.
    IsBooked: "Booked", "Marcado", "Reservada";
    IsComing: "Coming", "Presença confirmada", "Asistirá";
    IsAwaiting: "Yet to be confirmed", "A confirmar", "Por confirmar";
    IsCancelled: "Cancelled", "Cancelado", "Cancelada";
    IsDeclined: "Not accepted", "Não aceito", "No aceptada";
    IsOver: "Started or over", "Já começou", "Ya empezó";

    // The buttons for one member of a party, and for all of them.
    AttendOne: "Will be there", "Vai comparecer", "Va a asistir";
    MoveOne: "Move", "Mudar", "Cambiar";
    CancelOne: "Cancel", "Cancelar", "Cancelar";
    DisownOne: "Not booked by me", "Não fui eu que marquei", "No la reservé yo";
    AttendAll: "We'll all be there", "Estaremos todos lá", "Allí estaremos todos";
    CancelAll: "Cancel for everyone", "Cancelar para todos", "Cancelar para todos";
    SureOfAll: "Cancel all these bookings?", "Cancelar todos estes horários?", "¿Cancelar todas estas citas?";
    YesToAll: "Yes, cancel them all", "Sim, cancelar todos", "Sí, cancelarlas todas";
    OnlyThisPerson: "This changes only the booking for {name}. The others stay as they are.", "Isto altera apenas o horário de {name}. Os outros continuam como estão.", "Esto cambia solo la cita de {name}. Las demás siguen igual.";

    Standing: "Your standing appointment", "Seu horário fixo", "Tu cita fija";
    Repeats: "It repeats {how_often}, until {date}.", "Repete-se {how_often}, até {date}.", "Se repite {how_often}, hasta el {date}.";
    OtherDates: "Your next dates", "Suas próximas datas", "Tus próximas fechas";
    OnlyThisDate: "Cancelling or moving this date leaves the others as they are.", "Cancelar ou mudar esta data não altera as outras.", "Cancelar o cambiar esta fecha no afecta a las demás.";

    CountsAsLate: "It is close to the appointment, so this counts as a late cancellation.", "Falta pouco para o horário, então isto conta como cancelamento em cima da hora.", "Falta poco para la cita, así que cuenta como cancelación tardía.";
    NeedsConfirming: "We will need to confirm the booking again at its new time.", "Precisaremos confirmar de novo o agendamento no novo horário.", "Tendremos que volver a confirmar la cita en su nuevo horario.";
    Earlier: "Earlier dates", "Datas anteriores", "Fechas anteriores";

    NotYours: "Did someone else use your number?", "Outra pessoa usou o seu número?", "¿Otra persona usó tu número?";
    ClearsAll: "This clears everything under your number that you have not confirmed:", "Isto remove tudo o que está no seu número e que você não confirmou:", "Esto borra todo lo que está a tu número y que no has confirmado:";
    MoreBookings: "Further bookings: {count}", "Outros horários: {count}", "Otras citas: {count}";
    WaitlistEntries: "Places on our waitlist: {count}", "Lugares na lista de espera: {count}", "Lugares en la lista de espera: {count}";
    Messages: "Messages left for us: {count}", "Recados deixados para nós: {count}", "Mensajes que nos dejaron: {count}";
    KeepYours: "If one of these bookings is yours, first open its link and confirm that you will be there.", "Se algum destes horários for seu, abra antes o link dele e confirme sua presença.", "Si alguna de estas citas es tuya, abre antes su enlace y confirma tu asistencia.";
    YesClear: "Yes, clear it all", "Sim, remover tudo", "Sí, borrarlo todo";

    Paid: "Paid", "Pago", "Pagado";
    Balance: "Left to pay", "Falta pagar", "Queda por pagar";
    Pack: "Pack", "Pacote", "Bono";
    Held: "We are holding this booking until its deposit is paid.", "Este horário fica pré-reservado até o pagamento do sinal.", "Esta cita queda prerreservada hasta que se pague el anticipo.";
    PayDeposit: "Pay the deposit", "Pagar o sinal", "Pagar el anticipo";
    TooSoonToRefund: "That time is so soon that you will not get your deposit or credit back if you cancel.", "Como falta pouco para esse horário, você não recebe o sinal ou o crédito de volta se cancelar.", "Como falta poco para esa hora, no recuperas el anticipo o el crédito si cancelas.";
    Forfeits: "You may not get your deposit or credit back.", "Você pode não receber o sinal ou o crédito de volta.", "Puede que no recuperes el anticipo o el crédito.";
    // The page at which a deposit is paid.
    Deposit: "Deposit", "Sinal", "Anticipo";
    PayBy: "Please pay by {time}", "Pague até {time}", "Plazo para pagar: {time}";
    PayByCard: "Pay by card", "Pagar com cartão", "Pagar con tarjeta";
    Received: "Thank you. Your deposit is paid.", "Obrigado. Seu sinal está pago.", "Gracias. Tu anticipo está pagado.";
    ReceivedTooLate: "Your payment was no longer due, so it is being refunded. Please contact us about your booking.", "Seu pagamento não era mais devido e será devolvido. Fale conosco sobre seu horário.", "Tu pago ya no correspondía y se te devolverá. Contáctanos sobre tu cita.";
    Checking: "We have yet to see your payment. If you have paid, it will show here shortly.", "Ainda não vimos seu pagamento. Se você pagou, ele aparecerá aqui em instantes.", "Aún no vemos tu pago. Si ya pagaste, aparecerá aquí en breve.";
    NothingToPay: "There is nothing to pay at this link.", "Não há nada a pagar neste link.", "No hay nada que pagar en este enlace.";
    TooLateToPay: "The time to pay has run out. Please contact us.", "O prazo para pagar acabou. Fale conosco.", "El plazo para pagar terminó. Contáctanos.";
    CannotPay: "We cannot take a card just now. Please try again in a minute, or contact us.", "Não conseguimos receber cartão agora. Tente de novo em um minuto ou fale conosco.", "No podemos aceptar tarjetas ahora. Inténtalo en un minuto o contáctanos.";
    StopTexts: "Stop texts", "Parar de receber mensagens", "Dejar de recibir mensajes";
    TextsStopped: "We send no texts to your number, even if a booking changes.", "Não enviamos mensagens para o seu número, nem se um horário mudar.", "No enviamos mensajes a tu número, ni siquiera si cambia una cita.";
    ReplyStart: "If you replied STOP to one of our texts, reply START too.", "Se você respondeu STOP a uma mensagem nossa, responda também START.", "Si respondiste STOP a uno de nuestros mensajes, responde también START.";
    StartTexts: "Start texts again", "Voltar a receber mensagens", "Volver a recibir mensajes";
}
