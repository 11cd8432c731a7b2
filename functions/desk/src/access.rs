//! What the hosted desk may do to the tables.

use slotkeeper_actions::Action;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_store::{Access, Partition, Shelf, Verb};

/// What the desk needs to run the actions that it offers, and to sign people and assistants in.
pub fn access() -> Access {
    let handlers = Action::ALL.iter().map(|action| action.handler());
    let offered = handlers.filter(|handler| matches!(handler.allowed, Allowed::Desk(_)));
    let signing_in = Access::NONE
        .gets(&[Shelf::Business, Shelf::Accounts, Shelf::SignInUsage])
        .puts(&[Shelf::SignInUsage])
        .updates(&[Shelf::Meters]);
    let needed = offered.fold(signing_in, |access, handler| access.and(handler.access));

    // At the desk, `verify` leaves out the shelves that hold outside services' secrets until a diary is upgraded, and `apply`
    // makes no new business.
    let secrets = [Shelf::Endpoints, Shelf::Calendars];
    let withheld = Access::NONE.lists(&secrets).gets(&secrets).with(Verb::Put, Partition::Businesses);
    needed.without(withheld)
}
