//! Passes a page's calls on to the staff function.

use axum::Json;
use serde_json::Value;
use slotkeeper_actions::{Action, LATEST};
use slotkeeper_engine::Reply;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};

use crate::backend::Backend;

/// Only the actions that the desk offers are passed on.
pub async fn staff(backend: Backend, payload: Value) -> Json<Reply> {
    let action = payload["action"].as_str().and_then(Action::named);
    if payload["action"] != LATEST && !action.is_some_and(|action| matches!(action.handler().allowed, Allowed::Desk(_)))
    {
        return Json(Reply::refusal(&BadInput::NotFromThisPage.into()));
    }
    Json(backend.invoke(payload).await.map(slotkeeper_desk::with_qr).unwrap_or_else(|error| {
        let mut reply = Reply::refusal(&Refusal::Unavailable);
        reply.0["message"] = format!("The diary cannot be reached: {error:#}").into();
        reply
    }))
}
