//! Dates and times as the business's country writes them, by Unicode's CLDR.

use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};
use icu_calendar::{Date, Gregorian};
use icu_datetime::fieldsets::{E, M, MDE, T, YMD, YMDE};
use icu_datetime::input::Time;
use icu_datetime::{FixedCalendarDateTimeFormatter, NoCalendarFormatter};
use icu_locale::{Locale, LocaleExpander};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::texts::Language;

use crate::pick;

pub struct DateFormatter {
    locale: Locale,
    date: Option<FixedCalendarDateTimeFormatter<Gregorian, MDE>>,
    time: Option<NoCalendarFormatter<T>>,
}

pub(crate) fn locale(text: &str) -> Locale {
    text.parse().unwrap_or(Locale::UNKNOWN)
}

/// The business's country with the language that most people there write, and the digits 0 to 9.
pub(crate) fn locale_of_country(business: &Business) -> Locale {
    let mut local = locale(&format!("und-{}-u-nu-latn", business.country));
    LocaleExpander::new_common().maximize(&mut local.id);
    local
}

fn gregorian(date: NaiveDate) -> Option<Date<Gregorian>> {
    Date::try_new_gregorian(date.year(), date.month() as u8, date.day() as u8).ok()
}

fn clock(locale: &Locale) -> Option<NoCalendarFormatter<T>> {
    NoCalendarFormatter::try_new(locale.into(), T::hm()).ok()
}

/// Replaces CLDR's narrow spaces with plain ones. They are outside the SMS alphabet, and would halve what a text can
/// hold.
pub(crate) fn plain(text: impl ToString) -> String {
    text.to_string().replace(char::is_whitespace, " ")
}

impl DateFormatter {
    pub fn new(business: &Business, language: Language) -> Self {
        let language = crate::code(language);
        let country = business.country;
        let local = locale_of_country(business);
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
        let date = FixedCalendarDateTimeFormatter::try_new((&own).into(), MDE::medium()).ok();
        Self { date, time: clock(&own), locale: own }
    }

    /// Writes a date with its weekday, and without its year.
    pub fn date(&self, date: NaiveDate) -> String {
        let written = self.date.as_ref().zip(gregorian(date)).map(|(format, day)| plain(format.format(&day)));
        written.unwrap_or_else(|| date.to_string())
    }

    /// Writes a date with its year, and without its weekday.
    pub fn date_with_year(&self, date: NaiveDate) -> String {
        let format = FixedCalendarDateTimeFormatter::<Gregorian, _>::try_new((&self.locale).into(), YMD::medium());
        let written = format.ok().zip(gregorian(date)).map(|(format, day)| plain(format.format(&day)));
        written.unwrap_or_else(|| date.to_string())
    }

    /// Writes a date as it is spoken, with nothing cut short: "Wednesday, January 13".
    pub fn date_in_full(&self, date: NaiveDate, with_year: bool) -> String {
        let locale = (&self.locale).into();
        let written = gregorian(date).and_then(|day| {
            Some(if with_year {
                plain(FixedCalendarDateTimeFormatter::<Gregorian, _>::try_new(locale, YMDE::long()).ok()?.format(&day))
            } else {
                plain(FixedCalendarDateTimeFormatter::<Gregorian, _>::try_new(locale, MDE::long()).ok()?.format(&day))
            })
        });
        written.unwrap_or_else(|| date.to_string())
    }

    /// The short name of the date's weekday, such as "Wed".
    pub fn weekday(&self, date: NaiveDate) -> String {
        let format = FixedCalendarDateTimeFormatter::<Gregorian, _>::try_new((&self.locale).into(), E::medium());
        let written = format.ok().zip(gregorian(date)).map(|(format, day)| plain(format.format(&day)));
        written.unwrap_or_else(|| date.weekday().to_string())
    }

    /// The short name of the date's month, such as "Jan".
    pub fn month(&self, date: NaiveDate) -> String {
        let format = FixedCalendarDateTimeFormatter::<Gregorian, _>::try_new((&self.locale).into(), M::medium());
        let written = format.ok().zip(gregorian(date)).map(|(format, day)| plain(format.format(&day)));
        written.unwrap_or_else(|| date.month().to_string())
    }

    pub fn time(&self, time: NaiveTime) -> String {
        let at = Time::try_new(time.hour() as u8, time.minute() as u8, 0, 0).ok();
        self.time
            .as_ref()
            .zip(at)
            .map_or_else(|| time.format("%H:%M").to_string(), |(format, at)| plain(format.format(&at)))
    }
}

/// How often a standing appointment comes round, for the middle of a sentence: "every 2 weeks".
pub fn how_often(weeks: Option<u32>, language: Language) -> String {
    match weeks {
        None => pick(language, ["regularly", "regularmente", "regularmente"]).into(),
        Some(1) => pick(language, ["every week", "toda semana", "cada semana"]).into(),
        Some(weeks) => {
            pick(language, ["every # weeks", "a cada # semanas", "cada # semanas"]).replace('#', &weeks.to_string())
        }
    }
}
