//! Seeded fuzzing of the parsers that are our own. It is in this crate because only the command links them all.
//!
//! Good texts are edited at random. No result may be a panic, and what is accepted must be read the same when it is
//! written out again. `PROPTEST_CASES=100000 cargo test fuzz` is a long run.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use slotkeeper_import::values::{dates, formula, prices, times};
use slotkeeper_rules::base::country::Country;
use slotkeeper_rules::base::money::{Amount, Currency, Money};
use slotkeeper_rules::base::parse::Time;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::business::hours::Stretch;

use crate::commands::business_file::Sample;

/// A position, how many characters are removed there, and what takes their place.
type Edit = (Index, usize, String);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let pieces = "|0|1|9|00|12|24|60|99999999999999999999|:|.|,|;|-|–|+|/|'|=|(|)| |\u{a0}|\u{200f}|\n|h|z|t|e|am|pm|min|İ|é|٣|５|½|㍘";
    let piece = prop_oneof![
        6 => select(pieces.split('|').collect::<Vec<_>>()).prop_map(String::from),
        3 => "[0-9]{1,3}",
        1 => any::<char>().prop_map(String::from),
    ];
    proptest::collection::vec((any::<Index>(), 0..3_usize, piece), 1..4)
}

/// Edits each sample, and checks that whatever `read` accepts is read the same again. `read` gives its result as text.
fn holds(samples: &[&str], edits: &[Edit], read: impl Fn(&str) -> Option<String>) {
    for sample in samples {
        assert!(read(sample).is_some(), "{sample:?} is no good sample");
        let mut text: Vec<char> = sample.chars().collect();
        for (at, length, piece) in edits {
            let at = at.index(text.len() + 1);
            text.splice(at..text.len().min(at + length), piece.chars());
        }
        let text = String::from_iter(text);
        if let Some(written) = read(&text) {
            assert_eq!(read(&written).as_ref(), Some(&written), "from {text:?}");
        }
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() })]

    #[test]
    fn times_of_day(edits in edits()) {
        let samples = ["9:00", "24:00", "14h30", "2:30 p.m.", "12am", "10:00:00.000Z", "10:00-03:00", "10:00 GMT+0530"];
        holds(&samples, &edits, |text| Some(Time::parse(text).ok()?.to_string()));
    }

    #[test]
    fn hours(edits in edits()) {
        let file = Sample::Salon.config().unwrap();
        holds(&["09:00-18:00", "9am – 5pm", "18:00-02:00", "00:00-24:00", "8h-12h30"], &edits, |text| {
            let stretch = Stretch::try_from(text.to_owned()).ok()?;
            let mut file = file.clone();
            file["hours"]["mon"] = json!([text]);
            // A file may refuse what reads two ways, so only a panic counts here.
            let _ = slotkeeper_rules::config::read_new(&file);
            Some(stretch.to_string())
        });
    }

    #[test]
    fn phones(edits in edits()) {
        let own = [("BR", "(11) 95555-0100"), ("GB", "07400 123456"), ("US", "1-207-555-0100"), ("AR", "011 15-2345-6789"), ("MX", "+52 1 55 1234 5678")];
        for (country, number) in own {
            let country = Country::try_from(country.to_owned()).unwrap();
            let samples = [number, "+39 02 1234 5678", "tel:+351-912-345-678", "sip:+5511955550100@example.com;user=phone"];
            holds(&samples, &edits, |text| Some(Phone::parse(text, country).ok()?.to_string()));
        }
    }

    #[test]
    fn cells_with_dates_and_times(edits in edits()) {
        let date = |text: &str| dates::read(text, Some(dates::DateOrder::DayFirst)).ok();
        holds(&["2027-03-04", "4/3/27", "Thu, 4th March 2027", "qui., 4 de março de 2027"], &edits, |text| Some(date(text)?.to_string()));
        let samples = ["13 Jan 2027, 1:30pm", "13/01/2027 às 13h30", "2027-01-13T13:30:00.000Z", "1:30pm - January 13, 2027", "13.01.2027 1:30 PM – 2:45 PM"];
        holds(&samples, &edits, |text| {
            let moment = times::DateTimeCell::read(text, |_| false)?;
            let minute = |clock: times::WrittenTime| format!("{:02}:{:02}", clock.time.minute() / 60, clock.time.minute() % 60);
            let end = moment.end.map(|end| format!(" to {}", minute(end))).unwrap_or_default();
            Some(format!("{} {}{end}", date(&moment.date?)?, minute(moment.start?)))
        });
    }

    #[test]
    fn cells_with_lengths_prices_and_formulas(edits in edits()) {
        holds(&["90", "1h 30min", "01:30:00", "1,5 horas", "PT01H30M00S"], &edits, |text| Some(times::length(text)?.to_string()));
        for code in ["BRL", "CLP", "KWD"] {
            let currency = Currency::try_from(code.to_owned()).unwrap();
            holds(&["80", "1,250.00", "1 250,0", "1.25E+03"], &edits, |text| {
                let plain = prices::read(text, Some(prices::DecimalMark::Point), currency).ok()?;
                Some(Money::parse(&Amount::Text(plain), currency).ok()?.decimal())
            });
        }
        holds(&["Ana;=1+1;", "'-Ana", "\"@a|+b"], &edits, |text| {
            assert_eq!(formula::unguard(&formula::guard(text)), text);
            Some(text.into())
        });
    }
}
