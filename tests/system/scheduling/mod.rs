//! Who is free when: hours, rotas, blocks, classes and the search.

mod block_limits;
mod blocks;
mod calendars;
mod conflicts;
mod hours;
mod offers;
mod places;
mod resources_and_classes;
mod rota;
mod search;
mod sessions;
mod suggestions;
mod waitlist;
