//! How many SMS segments a text takes, and how to write it in fewer.

use slotkeeper_rules::business::texts::Language;
use unicode_normalization::UnicodeNormalization;

/// The GSM 03.38 alphabet, apart from ASCII's letters and digits. A single character outside it makes every character
/// of the text take 16 bits.
const BASIC: &str = "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./:;<=>?¡ÄÖÑÜ§¿äöñüà";
/// The characters of GSM's extension table, each of which counts as two.
const EXTENDED: &str = "^{}\\[~]|€";

fn septets(c: char) -> Option<usize> {
    if c.is_ascii_alphanumeric() || BASIC.contains(c) { Some(1) } else { EXTENDED.contains(c).then_some(2) }
}

pub fn segments(text: &str) -> usize {
    let (length, one, each) = match text.chars().map(septets).sum() {
        Some(length) => (length, 160, 153),
        None => (text.encode_utf16().count(), 70, 67),
    };
    if length <= one { 1 } else { length.div_ceil(each) }
}

/// Replaces typographic punctuation and spaces with those of the SMS alphabet, and removes invisible marks.
fn plainly_punctuated(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.nfc() {
        match c {
            '\u{2010}'..='\u{2015}' | '−' | '•' | '·' => plain.push('-'),
            '‘' | '’' | '‚' | '‛' | '′' | '´' | '`' | '‹' | '›' | 'ʼ' => plain.push('\''),
            '“' | '”' | '„' | '‟' | '″' | '«' | '»' => plain.push('"'),
            '…' => plain.push_str("..."),
            // A soft hyphen, spaces with no width, and the marks of direction that come with a pasted phone number.
            '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => {}
            '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {}
            _ if c.is_whitespace() && septets(c).is_none() => plain.push(' '),
            _ => plain.push(c),
        }
    }
    plain
}

/// Removes the accents that the SMS alphabet lacks. Returns `None` if the text would still have a character outside
/// that alphabet.
fn unaccented(text: &str) -> Option<String> {
    let plain = |c: char| [c, c.nfd().next()?].into_iter().find(|it| septets(*it).is_some());
    text.chars().map(plain).collect()
}

/// The text as it should be sent. Its punctuation is made plain if that saves a segment. In English, names also lose
/// their accents if the text would still take more than two.
pub fn cheapest(words: String, language: Language) -> String {
    let plain = plainly_punctuated(&words);
    if language == Language::En
        && segments(&plain) > 2
        && let Some(unaccented) = unaccented(&plain).filter(|it| segments(it) < segments(&words))
    {
        return unaccented;
    }
    if segments(&plain) < segments(&words) { plain } else { words }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn long(start: &str) -> String {
        format!("{start} {}", "x".repeat(140))
    }

    #[test]
    fn punctuation_never_raises_the_price_in_any_language() {
        for language in [Language::En, Language::Pt, Language::Es] {
            for (written, sent) in [
                ("A – B — C", "A - B - C"),
                ("“Ana’s”", "\"Ana's\""),
                ("«é»…", "\"é\"..."),
                ("2\u{202f}pm\u{a0}ok\u{200b}", "2 pm ok"),
                ("Jose\u{301}", "José"),
            ] {
                assert_eq!(cheapest(long(written), language), long(sent));
            }
        }
    }

    #[test]
    fn punctuation_that_costs_nothing_stays_as_written() {
        assert_eq!(cheapest("A – B…".into(), Language::En), "A – B…");
        assert_eq!(cheapest(long("Não – sim…"), Language::Pt), long("Não – sim…"));
    }

    #[test]
    fn only_english_drops_accents_and_only_to_save_a_third_segment() {
        assert_eq!(cheapest(long("Coloração – é"), Language::En), long("Coloracao - é"));
        assert_eq!(cheapest(long("Coloração"), Language::Es), long("Coloração"));
        let two_segments = format!("Coloração {}", "x".repeat(100));
        assert_eq!(cheapest(two_segments.clone(), Language::En), two_segments);
    }
}
