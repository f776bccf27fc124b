//! A device as the pools see it: its contexts, waiting for them, and its budget and counters.

#![forbid(unsafe_code)]

mod account;
mod backend;
pub mod captures;
mod context;
mod counters;
mod departures;
mod graph;
mod ledger;
mod marker;
pub mod marks;
mod primary;
mod reserve;
pub mod streams;
mod turns;
mod visits;
mod wait;

pub use account::{Account, Charge, take_change_of_held};
pub use backend::{Backend, harmless_at_exit};
pub use context::{Context, Entered};
pub use counters::{Counters, CountersWriter};
pub use graph::{Graph, Inbox};
pub use ledger::Statistics;
pub use marker::Marker;
pub use primary::Primary;
pub use visits::Visits;
pub use wait::Ticket;
