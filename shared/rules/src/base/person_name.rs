//! Telling whether two spellings are one person's name.

use crate::base::name::{fold, words};

/// Each row is one title or suffix, in its spellings.
type Spellings = &'static [&'static [&'static str]];

const TITLES: Spellings = &[
    &["mr", "mister"],
    &["mrs"],
    &["ms"],
    &["miss"],
    &["mx"],
    &["sr", "senhor", "senor"],
    &["sra", "senhora", "senora", "dona"],
    &["srta", "senhorita", "senorita"],
    &["dr", "doctor", "doutor"],
    &["dra", "doctora", "doutora"],
    &["prof", "professor"],
];
const TITLES_OF_MEN: [&str; 2] = ["mr", "sr"];
const TITLES_OF_WOMEN: [&str; 6] = ["mrs", "ms", "miss", "sra", "srta", "dra"];
const SUFFIXES: Spellings =
    &[&["jr", "jnr", "junior"], &["sr", "snr", "senior"], &["ii"], &["iii"], &["iv"], &["filho"]];

/// A person's name, without what does not tell people apart: case, accents, punctuation, spacing, and whether the surname was
/// written first.
#[derive(Clone, Debug)]
pub struct PersonName {
    title: Option<&'static str>,
    /// Given names first. There is at least one.
    words: Vec<String>,
    suffix: Option<&'static str>,
}

impl PersonName {
    /// Reads "Mr John Smith Jr", "Smith, Mr. John, Jr.", "Mr Smith, John Jr" and "MR JOHN SMITH JUNIOR" alike.
    pub fn parse(name: &str) -> Self {
        let mut parts: Vec<Vec<String>> = name.split(',').map(name_words).filter(|part| !part.is_empty()).collect();
        let mut suffix = None;
        if parts.len() > 1
            && let Some(last) = parts.last_mut()
            && let Some(found) = last.last().and_then(|word| spelt(SUFFIXES, word))
        {
            suffix = Some(found);
            last.pop();
        }
        parts.retain(|part| !part.is_empty());
        if let [surname, given] = parts.as_mut_slice() {
            let titles = surname[..surname.len() - 1].iter().take_while(|word| spelt(TITLES, word).is_some()).count();
            *given = surname.drain(..titles).chain(given.drain(..)).collect();
            parts.reverse();
        }
        let mut words = parts.concat();
        let mut title = None;
        while let [first, _, ..] = words.as_slice()
            && let Some(found) = spelt(TITLES, first)
        {
            title = title.or(Some(found));
            words.remove(0);
        }
        if let ([_, .., last], None) = (words.as_slice(), suffix)
            && let Some(found) = spelt(SUFFIXES, last)
        {
            suffix = Some(found);
            words.pop();
        }
        if words.is_empty() {
            words.push(fold(name));
        }
        Self { title, words, suffix }
    }

    /// The text that all spellings of the name share. It leaves out the title, so Mr and Mrs Smith have one key.
    pub fn key(&self) -> String {
        self.words.concat() + self.suffix.unwrap_or_default()
    }

    /// The title in its shortest spelling, such as "sra" for "Senhora".
    pub fn title(&self) -> Option<&'static str> {
        self.title
    }

    /// Whether the two can be one person's. "Smith" can be Mr Smith's name, and "Mrs Smith" cannot.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.key() == other.key() && self.title.zip(other.title).is_none_or(|(own, theirs)| own == theirs)
    }

    /// Whether the two are so alike that, on one number, they are probably one person's: the first names differ by a slip or an
    /// ending, or one name has only words of the other. A man and a woman, or a father and his "Jr", are never near.
    pub fn is_near(&self, other: &Self) -> bool {
        let is_of = |name: &Self, titles: &[&str]| name.title.is_some_and(|title| titles.contains(&title));
        let are_man_and_woman = |a, b| is_of(a, &TITLES_OF_MEN) && is_of(b, &TITLES_OF_WOMEN);
        if self.suffix != other.suffix || are_man_and_woman(self, other) || are_man_and_woman(other, self) {
            return false;
        }
        let is_within = |a: &Self, b: &Self| a.words.iter().all(|word| b.words.contains(word));
        let (own, theirs) = (&self.words[0], &other.words[0]);
        let slips = if own.chars().count().min(theirs.chars().count()) >= 7 { 2 } else { 1 };
        is_within(self, other)
            || is_within(other, self)
            || own.starts_with(theirs)
            || theirs.starts_with(own)
            || strsim::osa_distance(own, theirs) <= slips
    }

    /// As [`Self::is_near`], for names on two numbers. Many people share a first name, so the last names must be the same too.
    pub fn is_near_across_numbers(&self, other: &Self) -> bool {
        self.is_same_as(other) || (self.is_near(other) && self.words.last() == other.words.last())
    }
}

/// As [`words`], and also splits at the quotation marks and dots that are not ASCII.
fn name_words(text: &str) -> Vec<String> {
    words(&text.replace(['‘', 'ʼ', 'ʻ', '“', '”', '«', '»', '·', '−'], " "))
}

fn spelt(spellings: Spellings, word: &str) -> Option<&'static str> {
    spellings.iter().find(|row| row.contains(&word)).map(|row| row[0])
}

/// What to call someone, as `name` spells it: "Lúcia" for "Reis, Sra. Lúcia". A lone word after a title may be a surname, so
/// "Mr Smith" stays whole.
pub fn first_name(name: &str) -> String {
    let parsed = PersonName::parse(name);
    let is_first = |piece: &&str| name_words(piece).first() == parsed.words.first();
    let first = name.split(|c: char| c.is_whitespace() || c == ',' || c == '.').find(is_first);
    let has_only_a_surname = parsed.title.is_some() && parsed.words.len() == 1;
    first.filter(|_| !has_only_a_surname).unwrap_or(name.trim()).into()
}

/// Takes the words of `name` out of a `title` from another diary: "Bridal trial for Zuleika" becomes "Bridal trial for". Words
/// of one or two letters stay, since "de" in "Corte de cabelo" names no one. A title that was only her name becomes "Appointment".
pub fn without_name(title: &str, name: &str) -> String {
    let hers: Vec<String> = words(name).into_iter().filter(|word| word.chars().count() > 2).collect();
    let is_hers = |word: &String| hers.iter().any(|own| own == word || word.strip_suffix('s') == Some(own));
    let kept: Vec<&str> = title.split_whitespace().filter(|piece| !words(piece).iter().any(is_hers)).collect();
    if kept.len() == title.split_whitespace().count() {
        return title.into();
    }
    let kept = kept.join(" ");
    let kept = kept.trim_matches([' ', '-', '–', ':', ',']);
    if words(kept).is_empty() { "Appointment".into() } else { kept.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compare(test: fn(&PersonName, &PersonName) -> bool, wanted: bool, pairs: &[(&str, &str)]) {
        for (a, b) in pairs {
            let (first, second) = (PersonName::parse(a), PersonName::parse(b));
            assert_eq!([test(&first, &second), test(&second, &first)], [wanted; 2], "{a} and {b}");
        }
    }

    #[test]
    fn spellings_of_one_name_are_the_same() {
        let pairs = [
            ("Ann-Marie Cole", "ann marie COLE"),
            ("Annmarie Cole", "Cole, Ann Marie"),
            ("Niamh O'Brien", "Niamh O Brien"),
            ("Niamh O‘Brien", "Niamh OBrien"),
            ("José da Silva", "Sr. Jose DaSilva"),
            ("Senhora Lúcia Reis", "Reis, Sra. Lucia"),
            ("John Smith Jr", "Smith, John, Jr."),
            ("John Smith, Junior", "Smith Jr, Mr John"),
            ("John Smith Sr", "Smith, John Sr."),
            ("Mrs OBrien, Ann Marie", "Ann-Marie O'Brien"),
            ("Mr Smith, John Jr", "John Smith Jr"),
            ("李 明", "李明"),
            ("🙂", "🙂"),
        ];
        compare(PersonName::is_same_as, true, &pairs);
    }

    #[test]
    fn titles_and_suffixes_tell_people_apart() {
        let pairs = [
            ("Mr Smith", "Mrs Smith"),
            ("Sr. Silva", "Sra. Silva"),
            ("John Smith", "John Smith Jr"),
            ("John Smith Sr", "John Smith Jr"),
            ("Sr. João Silva", "João Silva Sr"),
            ("Mr", "Mrs"),
            ("Mrs Adams, Sam", "Mr Sam Adams"),
            ("Carla", "Carla Dias"),
            ("???", "!!!"),
        ];
        compare(PersonName::is_same_as, false, &pairs);
    }

    #[test]
    fn a_slip_a_short_form_or_another_surname_is_near() {
        let pairs = [
            ("Rachel Adams", "Rachael Adams"),
            ("Carla", "Carla Dias"),
            ("Carla Dias", "Carla Reis"),
            ("Bea Fonseca", "Beatriz Fonseca"),
            ("Mrs Adams", "Rachel Adams"),
            ("Dias Carla", "Carla Dias"),
            ("Mrs Ann Cole", "Ms Ann Cole"),
        ];
        compare(PersonName::is_near, true, &pairs);
    }

    #[test]
    fn members_of_a_family_are_not_near() {
        let pairs = [
            ("Carla Dias", "Nina Dias"),
            ("Ana Dias", "Eva Dias"),
            ("Mr Smith", "Mrs Smith"),
            ("John Smith", "John Smith Jr"),
        ];
        compare(PersonName::is_near, false, &pairs);
    }

    #[test]
    fn a_first_name_is_found_behind_a_title_or_a_surname() {
        for (name, wanted) in [
            ("Carla Dias", "Carla"),
            ("Dra.Lúcia Reis", "Lúcia"),
            ("Reis, Sra. Lúcia", "Lúcia"),
            ("Smith, John, Jr.", "John"),
            ("John Smith, Jr.", "John"),
            ("Ann-Marie Cole", "Ann-Marie"),
            ("Mr Smith", "Mr Smith"),
            ("李明", "李明"),
            ("???", "???"),
        ] {
            assert_eq!(first_name(name), wanted);
        }
    }

    #[test]
    fn a_title_loses_only_the_customers_name() {
        for (title, wanted) in [
            ("Bridal trial for Zuleika", "Bridal trial for"),
            ("ZULEIKA'S trial", "trial"),
            ("Corte de cabelo - Zuleika de Sá Dias", "Corte de cabelo - de Sá"),
            ("Zuleika Dias", "Appointment"),
            ("Cut  & dry", "Cut  & dry"),
        ] {
            assert_eq!(without_name(title, "Zuleika de Sá Dias"), wanted);
        }
    }
}
