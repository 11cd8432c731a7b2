//! The endpoints that notices are sent to: webhooks, Twilio and staff mail.

use slotkeeper_rules::base::id::EndpointId;
use slotkeeper_rules::events::endpoint::Endpoint;

use crate::Shelf;
use crate::db::record::{Record, Standalone};

impl Record for Endpoint {
    const SHELF: Shelf = Shelf::Endpoints;
    type Id = EndpointId;

    fn id(&self) -> EndpointId {
        self.id.clone()
    }
}

impl Standalone for Endpoint {}
