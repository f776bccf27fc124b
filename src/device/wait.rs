//! Waiting for all of a context's work, as `cudaFree` does.
//!
//! `cuCtxSynchronize` is quick and holds up no other thread, but breaks any thread's graph capture. So where a capture
//! may be open, the wait is a real free of a tiny *spare* block, which blocks other threads as `cudaFree` does.

use super::captures;
use crate::driver::{Allocation, Driver, Memory};
use crate::error::Result;
use crate::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

/// Stands for the first wait that begins after it was taken.
#[derive(Clone, Copy)]
pub struct Ticket(u64);

/// The waits for one context.
pub(super) struct Waits {
    /// The number of the last ticket.
    issued: AtomicU64,
    /// A wait that began after this ticket was taken is over.
    served: AtomicU64,
    /// Whoever holds the lock is waiting by a free.
    spare: Mutex<Option<Allocation>>,
}

impl Waits {
    pub fn new(spare: Option<Allocation>) -> Self {
        Self { issued: AtomicU64::new(0), served: AtomicU64::new(0), spare: Mutex::new(spare) }
    }

    pub fn ticket(&self) -> Ticket {
        Ticket(self.issued.fetch_add(1, SeqCst) + 1)
    }

    pub fn is_served(&self, ticket: Ticket) -> bool {
        self.served.load(SeqCst) >= ticket.0
    }

    /// The context must be current.
    #[inline]
    pub fn wait(&self, driver: &dyn Driver) -> Result<()> {
        match captures::if_none_can_be_open(|| self.serve(|| driver.synchronize_context())) {
            Some(result) => result,
            None => self.wait_by_freeing(driver),
        }
    }

    /// Frees that queue up here share one wait, if it begins after them all.
    pub fn wait_by_freeing(&self, driver: &dyn Driver) -> Result<()> {
        let ticket = self.ticket();
        let mut spare = self.spare.lock();
        if self.is_served(ticket) { Ok(()) } else { self.serve(|| driver.wait_by_freeing(&mut spare)) }
    }

    #[inline]
    fn serve(&self, wait: impl FnOnce() -> Result<()>) -> Result<()> {
        let last = self.issued.load(SeqCst);
        wait()?;
        self.note_served(Ticket(last));
        Ok(())
    }

    #[inline]
    pub fn note_served(&self, Ticket(last): Ticket) {
        let _ = self.served.fetch_update(SeqCst, SeqCst, |served| (served < last).then_some(last));
    }
}

/// Waits for the current context, in which the library has no spare and leaves none.
pub(super) fn wait_once(driver: &dyn Driver) -> Result<()> {
    captures::if_none_can_be_open(|| driver.synchronize_context()).unwrap_or_else(|| {
        let mut spare = None;
        driver.wait_by_freeing(&mut spare)?;
        spare.map_or(Ok(()), |spare| driver.free(Memory::Device, spare).map_err(|(_, error)| error))
    })
}
