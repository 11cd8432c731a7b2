//! The phrases of the customer's page.

use slotkeeper_rules::business::texts::Language;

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

phrases! {
    When: "When", "Quando", "Cuándo";
    With: "With", "Com", "Con";
    Where: "Where", "Onde", "Dónde";
    Price: "Price", "Preço", "Precio";
    Phone: "Phone", "Telefone", "Teléfono";
    Booked: "Your booking is confirmed.", "Seu horário está confirmado.", "Tu cita está confirmada.";
    Awaiting: "We have yet to confirm this booking.", "Ainda vamos confirmar este horário.", "Aún tenemos que confirmar esta cita.";
    Attending: "Thank you for telling us that you will be there.", "Agradecemos por confirmar sua presença.", "Gracias por confirmar tu asistencia.";
    Cancelled: "This booking is cancelled.", "Este horário foi cancelado.", "Esta cita está cancelada.";
    Declined: "Sorry, we could not take this booking.", "Infelizmente não pudemos aceitar este pedido.", "Lo sentimos, no pudimos aceptar esta cita.";
    Started: "This appointment has started or is over.", "Este horário já começou ou já passou.", "Esta cita ya empezó o ya pasó.";
    AsksToCancel: "You asked to cancel. The booking stands until we answer.", "Você pediu para cancelar. O horário continua valendo até respondermos.", "Pediste cancelar. La cita sigue en pie hasta que respondamos.";
    AsksToMove: "The booking stands until we answer. You asked to move it to:", "O horário continua valendo até respondermos. Você pediu para mudar para:", "La cita sigue en pie hasta que respondamos. Pediste cambiarla a:";
    InAParty: "This is one person's place. To change those of the others who come with you, please contact us.", "Este é o horário de uma só pessoa. Para alterar os de quem vem com você, fale conosco.", "Esta es la cita de una sola persona. Para cambiar las de quienes vienen contigo, contáctanos.";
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
}
