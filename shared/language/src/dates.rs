//! Dates and times as the business's country writes them, by Unicode's CLDR.

use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};
use icu_calendar::{Date, Gregorian};
use icu_datetime::fieldsets::{MDE, T};
use icu_datetime::input::Time;
use icu_datetime::{FixedCalendarDateTimeFormatter, NoCalendarFormatter};
use icu_locale::{Locale, LocaleExpander};
use slotkeeper_rules::business::Business;

pub struct DateFormatter {
    date: Option<FixedCalendarDateTimeFormatter<Gregorian, MDE>>,
    time: Option<NoCalendarFormatter<T>>,
}

fn locale(text: &str) -> Locale {
    text.parse().unwrap_or(Locale::UNKNOWN)
}

fn clock(locale: &Locale) -> Option<NoCalendarFormatter<T>> {
    NoCalendarFormatter::try_new(locale.into(), T::hm()).ok()
}

/// Replaces CLDR's narrow spaces with plain ones. They are outside the SMS alphabet, and would halve what a text can
/// hold.
fn plain(text: impl ToString) -> String {
    text.to_string().replace(char::is_whitespace, " ")
}

impl DateFormatter {
    pub fn of(business: &Business) -> Self {
        let language = crate::code(business.language);
        let country = business.country;
        let mut local = locale(&format!("und-{country}-u-nu-latn"));
        LocaleExpander::new_common().maximize(&mut local.id);
        // CLDR would write English for Brazil as for the United States, so a foreign language takes the country's clock,
        // and English the world's order of day and month.
        let own = if local.id.language.as_str() == language {
            local
        } else {
            let at_one =
                clock(&local).zip(Time::try_new(13, 0, 0, 0).ok()).map(|(clock, time)| clock.format(&time).to_string());
            let cycle = if at_one.is_none_or(|it| it.contains("13")) { "h23" } else { "h12" };
            locale(&format!(
                "{language}-{}-u-hc-{cycle}",
                if language == "en" { "001".into() } else { country.to_string() }
            ))
        };
        Self { date: FixedCalendarDateTimeFormatter::try_new((&own).into(), MDE::medium()).ok(), time: clock(&own) }
    }

    /// Writes a date with its weekday, and without its year.
    pub fn date(&self, date: NaiveDate) -> String {
        let day = Date::try_new_gregorian(date.year(), date.month() as u8, date.day() as u8).ok();
        self.date.as_ref().zip(day).map_or_else(|| date.to_string(), |(format, day)| plain(format.format(&day)))
    }

    pub fn time(&self, time: NaiveTime) -> String {
        let at = Time::try_new(time.hour() as u8, time.minute() as u8, 0, 0).ok();
        self.time
            .as_ref()
            .zip(at)
            .map_or_else(|| time.format("%H:%M").to_string(), |(format, at)| plain(format.format(&at)))
    }
}
