//! How many SMS segments a text takes.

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

/// Removes the accents that the SMS alphabet lacks. Returns `None` if the text would still have a character outside
/// that alphabet.
pub(crate) fn unaccented(text: &str) -> Option<String> {
    let plain =
        |c: char| [c, if c == '’' { '\'' } else { c.nfd().next()? }].into_iter().find(|it| septets(*it).is_some());
    text.chars().map(plain).collect()
}
