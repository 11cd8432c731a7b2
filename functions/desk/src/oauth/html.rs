//! The pages that a person sees while an assistant signs in. They need no script.

use axum::http::StatusCode;
use axum::response::Response;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use slotkeeper_joiner::policy_hash;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::access::site::is_loopback;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::Admitted;
use slotkeeper_tools::Tool;
use url::Url;

use super::client::OAuthClient;
use crate::{page, response};

fn document(status: StatusCode, title: &str, content: Markup) -> Response {
    let html = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="/desk/icon.svg";
                style { (PreEscaped(page::STYLE)) }
            }
            body { main.gate { img src="/desk/icon.svg" alt="" width="44" height="44"; h1 { (title) } (content) } }
        }
    };
    // The policy has no `form-action`, because browsers would apply it to every redirect that the client goes on to make.
    response::html(status, html.into_string(), &format!("style-src {}; img-src 'self'", policy_hash(page::STYLE)))
}

/// `back` is the client's own address, with the error in its query. The page offers it as a link.
pub fn problem(why: &str, back: Option<&Url>) -> Response {
    let content = html! {
        p.notice.bad role="alert" { (why) }
        p { "Nothing was connected. Start again from the app." }
        @if let Some(back) = back {
            p { a href=(back) { "Go back to " (back.host_str().unwrap_or_default()) } }
        }
    };
    document(StatusCode::BAD_REQUEST, "This app cannot be connected", content)
}

pub fn sign_in(business: &str, query: &str, nonce: &str, refusal: Option<&Refusal>) -> Response {
    let content = html! {
        p { "This browser is not signed in to " (business) ". To sign it in:" }
        ol {
            li { "Open the desk on a device that is signed in, and choose " b { "Account" } ", then " b { "Add a device" } ". If you have none, ask the owner to invite you." }
            li { "Copy the link that it gives, and paste it here." }
        }
        @if let Some(refusal) = refusal { p.notice.bad role="alert" { (refusal) } }
        form method="post" {
            input type="hidden" name="press" value=(nonce);
            label.field { span { "The link" } input name="link" type="password" autocomplete="off" required; }
            button.primary { "Sign this browser in" }
        }
        p { a href={ "authorize?" (query) } { "I have signed it in, in another tab" } }
    };
    document(refusal.map_or(StatusCode::OK, response::status_of), "Sign in first", content)
}

pub fn consent(
    business: &str,
    Admitted { account, config, .. }: &Admitted,
    client: &OAuthClient,
    redirect: &Url,
) -> Response {
    let content = html! {
        @if is_loopback(redirect) {
            p.notice { "The access goes to " b { "a program on this device" } " (" (redirect.authority()) "). Any program here could use that name." }
        } @else {
            p.notice { "The access goes to " b { (redirect.authority()) } ". If that is not the app that you meant, do not allow it." }
        }
        p.quiet {
            @match &client.published_at {
                Some(host) => { "The name is as " (host) " gives it." }
                None => "The app chose that name itself.",
            }
        }
        p {
            "It will act for " b { (account.name) } ", and see customers' names and numbers"
            @if account.role == Role::Professional { " in your own diary" }
            ". It may:"
        }
        ul { @for tool in Tool::open_to(account.role, &config.file) { li { (tool.title) } } }
        p { "It cannot approve or reject a request, or invite anyone. You can end its access on the desk, under Account." }
        p { "Allow it only if you have just asked the app to connect, yourself." }
        form.row method="post" {
            button.primary name="allow" value=(account.id) { "Allow" }
            button name="deny" value="" { "Don't allow" }
        }
    };
    document(StatusCode::OK, &format!("Let “{}” use {business}?", client.name), content)
}
