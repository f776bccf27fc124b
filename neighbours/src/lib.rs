//! How one user's libgpumem processes find each other and ask for memory. None of this is public API.
//!
//! They meet in a [`Folder`] that only the user may open. A process keeps an [`Entry`] there for each kind of
//! [`Memory`] that it holds: a small file with its latest figures, locked for as long as it lives. Once it has
//! something to give, it also has a [`Listener`]: a Unix socket, on which an [`Asker`] sends one request and gets one
//! reply for each connection.
//!
//! Nothing here waits for another process without a time limit, or trusts what it says.

mod ask;
mod descriptors;
mod entry;
mod folder;
mod listen;
mod message;
mod names;
mod socket;
mod uninherited;

pub use ask::{Answers, Asker, NoReply};
pub use descriptors::{Connection, Message, Port};
pub use entry::Entry;
pub use folder::{FOLDER_VARIABLE, Folder, Listing, Neighbour};
pub use listen::{Call, Listener};
pub use message::{Figures, Question, Reply, Request};
pub use names::{Memory, Process};
pub use socket::wait_readable;
pub use uninherited::let_go_in_child;
