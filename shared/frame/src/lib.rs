//! The HTML document and the headers that customers' pages share. Such a page runs no script, and its address is a secret.

use http::{HeaderMap, HeaderValue};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use slotkeeper_language::{Phrase, code};
use slotkeeper_rules::business::texts::Language;

pub struct Frame {
    pub stylesheet: &'static str,
    /// Where its forms may lead, as the sources of a Content Security Policy.
    pub form_action: &'static str,
}

impl Frame {
    pub fn document(&self, language: Language, title: &str, body: Markup) -> String {
        let markup = html! {
            (DOCTYPE)
            html lang=(code(language)) {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) }
                    link rel="icon" href="data:,";
                    style { (PreEscaped(self.stylesheet)) }
                }
                body { (body) }
            }
        };
        markup.into_string()
    }

    /// A page for when the business, and so its language, is not known.
    pub fn in_every_language(&self, phrase: Phrase) -> String {
        let each = [Language::En, Language::Pt, Language::Es];
        let body = html! {
            main { section.card { @for language in each { p lang=(code(language)) { (phrase.said(language)) } } } }
        };
        self.document(Language::En, phrase.said(Language::En), body)
    }

    pub fn add_headers(&self, headers: &mut HeaderMap) {
        let policy = format!(
            "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action {}; frame-ancestors 'none'; base-uri 'none'",
            self.form_action
        );
        let all = [
            ("cache-control", "no-store"),
            ("referrer-policy", "no-referrer"),
            ("content-security-policy", &policy),
            ("x-content-type-options", "nosniff"),
            ("x-robots-tag", "noindex"),
        ];
        for (name, value) in all {
            headers.extend(HeaderValue::from_str(value).map(|value| (http::HeaderName::from_static(name), value)));
        }
    }
}
