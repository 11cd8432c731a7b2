//! Comparing names the way that people do.

use unicode_normalization::UnicodeNormalization;

use crate::base::id::ServiceId;
use crate::base::limits::MAX_ID;
use crate::base::refusal::Refusal;

/// Whether `c` is a zero-width or direction mark. Such marks often come along when text is pasted.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Reduces a name to the form in which names are compared: `" José  SILVA"` becomes `"jose silva"`.
///
/// Case, Latin accents and extra spaces are dropped. The marks of other scripts stay, since they tell names apart.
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

/// Refuses a customer's name that has no visible character.
pub fn check_customer_name(name: &str) -> Result<(), Refusal> {
    if fold(name).chars().all(|c| c.is_control() || c.is_whitespace()) { Err(Refusal::MissingName) } else { Ok(()) }
}

/// The words that people say for "&" and "+".
const ANDS: [&str; 5] = ["and", "e", "y", "et", "und"];

/// Splits a name into [folded](fold) words, in their order: `"Ana-María O'Neil"` gives `ana`, `maria` and `oneil`.
pub fn words(name: &str) -> Vec<String> {
    let folded = fold(name).replace('\'', "");
    folded
        .split(|c: char| c.is_ascii_punctuation() || " –—‐".contains(c))
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// Finds the entries of `named` whose name has every word of `typed`. Exact matches win over partial ones.
///
/// Among "Deep massage" and "Hot stone massage", `"massage"` finds both, and `"massage deep"` only the first.
pub fn with_words<'a, T>(typed: &str, named: &'a [T], name: impl Fn(&T) -> &str) -> Vec<&'a T> {
    let typed = words(typed);
    let is_and = |word: &String| ANDS.contains(&word.as_str());
    let fitting = named.iter().filter_map(|it| {
        let own = words(name(it));
        let has_sign = name(it).contains(['&', '+']);
        let fits =
            typed.iter().all(|word| own.contains(word) || (has_sign && is_and(word))) && !typed.iter().all(is_and);
        fits.then(|| (it, own.iter().all(|word| typed.contains(word) || is_and(word))))
    });
    let (whole, partly): (Vec<_>, Vec<_>) = fitting.partition(|(_, is_whole)| *is_whole);
    (if whole.is_empty() { partly } else { whole }).into_iter().map(|(it, _)| it).collect()
}

impl ServiceId {
    /// The id for a service that an import names, and that the business does not have. `None` if the title has no letter or digit.
    pub fn of_title(title: &str) -> Option<Self> {
        let joined = words(title).join("-");
        Self::try_from(joined.chars().filter(|c| c.is_alphanumeric() || *c == '-').take(MAX_ID).collect::<String>())
            .ok()
    }
}
