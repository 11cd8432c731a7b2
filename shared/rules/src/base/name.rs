//! Comparing names the way that people do.

use unicode_normalization::UnicodeNormalization;

use crate::base::refusal::Refusal;

/// Zero-width and direction marks, which come along when text is pasted.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Drops case, accents and extra spaces. The marks of other scripts stay, since they tell names apart.
pub fn fold(name: &str) -> String {
    let plain = |c: char| match c {
        'ø' => 'o',
        'ł' => 'l',
        'đ' => 'd',
        'ı' => 'i',
        'ς' => 'σ',
        '’' => '\'',
        _ => c,
    };
    let is_accent = |c: char| ('\u{300}'..='\u{36f}').contains(&c);
    let letters = name.nfkd().flat_map(char::to_lowercase).filter(|c| !is_accent(*c) && !is_invisible(*c));
    letters.map(plain).collect::<String>().replace('ß', "ss").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Refuses a customer's name with nothing in it to see.
pub fn check_customer_name(name: &str) -> Result<(), Refusal> {
    if fold(name).chars().all(|c| c.is_control() || c.is_whitespace()) { Err(Refusal::MissingName) } else { Ok(()) }
}
