//! The desk's page and its icons. They are in `web/`, and `build.rs` joins the page into one document.

use axum::http::StatusCode;
use axum::http::header::CACHE_CONTROL;
use axum::response::Response;

use crate::response;

pub static DESK: Page = Page {
    html: include_str!(concat!(env!("OUT_DIR"), "/page.html")),
    inline_policy: include_str!(concat!(env!("OUT_DIR"), "/page.policy")),
};

/// The desk's basic styles, which the OAuth pages share.
pub(crate) const STYLE: &str = include_str!("../web/lib/style.css");

/// A document that `slotkeeper_joiner` has made.
pub struct Page {
    pub html: &'static str,
    /// The directives of the content security policy that allow its inline script and styles.
    pub inline_policy: &'static str,
}

impl Page {
    pub fn response(&self) -> Response {
        let own_origin = "connect-src 'self'; img-src 'self'; manifest-src 'self'; form-action 'none'";
        response::html(StatusCode::OK, self.html.into(), &format!("{}; {own_origin}", self.inline_policy))
    }
}

/// An icon, or the manifest that lists the icons for a phone's home screen.
pub fn picture(name: &str) -> Option<Response> {
    let (content_type, bytes): (_, &[u8]) = match name {
        "icon.svg" => ("image/svg+xml", include_bytes!("../web/icon.svg")),
        "icon.png" => ("image/png", include_bytes!("../web/icon.png")),
        "manifest.json" => ("application/json", include_bytes!("../web/manifest.json")),
        _ => return None,
    };
    Some(response::with_header(response::of(StatusCode::OK, content_type, bytes), CACHE_CONTROL, "max-age=86400"))
}
