//! What customers read and hear, in their own language: the texts, the page's phrases, what an agent says, and dates, times and prices.

mod dates;
mod money;
mod phrases;
mod prices;
mod say;
pub mod sms;
pub mod staff;
mod texts;
pub mod whatsapp;

pub use dates::{DateFormatter, how_often};
pub use money::{MoneyWords, PayLink};
pub use phrases::Phrase;
pub use prices::quote;
pub use say::{Course, Speaker};
pub use sms::segments;
pub use texts::{HowToStop, Text};

use slotkeeper_rules::business::texts::Language;

/// The language's code, as HTML's `lang` attribute takes it.
pub fn code(language: Language) -> &'static str {
    pick(language, ["en", "pt", "es"])
}

fn pick(language: Language, [en, pt, es]: [&'static str; 3]) -> &'static str {
    match language {
        Language::En => en,
        Language::Pt => pt,
        Language::Es => es,
    }
}
