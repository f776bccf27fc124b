//! Keeping a context from ending under a thread that the program never sent there.
//!
//! A pinned free waits for other devices, and a shortage takes other contexts' idle blocks. Their threads may destroy
//! them at any time, and the driver does not survive a call that races with that. The preload announces such ends.

use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::cell::Cell;
use std::time::Duration;

thread_local! {
    /// The thread's visits and closings. While it has any it waits for no other, so no threads wait in a circle.
    static HELD: Cell<u32> = const { Cell::new(0) };
}

#[derive(Default)]
pub struct Visits(RwLock<()>);

struct Held<Guard>(Guard);

/// An announced end of the context waits until this is dropped.
#[must_use]
pub struct Visit<'a> {
    _held: Option<Held<RwLockReadGuard<'a, ()>>>,
}

/// Keeps visitors out.
#[must_use]
pub struct Closed<'a> {
    _held: Held<RwLockWriteGuard<'a, ()>>,
}

impl Visits {
    /// `None` while the context is closed, or is about to be.
    pub fn try_begin(&self) -> Option<Visit<'_>> {
        let guard = if HELD.get() > 0 { self.0.try_read_recursive() } else { self.0.try_read() };
        guard.map(|guard| Visit { _held: Some(Held::new(guard)) })
    }

    /// Waits while the context is closed.
    pub fn begin(&self) -> Option<Visit<'_>> {
        if HELD.get() > 0 { self.try_begin() } else { Some(Visit { _held: Some(Held::new(self.0.read())) }) }
    }

    /// Turns new visitors away, and waits for the others to leave. `None` if they outlast the `patience`.
    pub fn close(&self, patience: Option<Duration>) -> Option<Closed<'_>> {
        let guard = match patience {
            _ if HELD.get() > 0 => self.0.try_write(),
            Some(patience) => self.0.try_write_for(patience),
            None => Some(self.0.write()),
        };
        guard.map(|guard| Closed { _held: Held::new(guard) })
    }
}

impl Visit<'_> {
    /// For a thread that the program itself has put in the context.
    pub(super) const INVITED: Self = Self { _held: None };
}

impl<Guard> Held<Guard> {
    fn new(guard: Guard) -> Self {
        HELD.set(HELD.get() + 1);
        Self(guard)
    }
}

impl<Guard> Drop for Held<Guard> {
    fn drop(&mut self) {
        HELD.set(HELD.get() - 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_visitor_may_enter_again_while_an_end_waits_for_it() {
        let visits = Visits::default();
        let is_open_to_others =
            || std::thread::scope(|scope| scope.spawn(|| visits.try_begin().is_some()).join().unwrap());
        std::thread::scope(|scope| {
            let _outer = visits.begin();
            scope.spawn(|| assert!(visits.close(None).is_some()));
            while is_open_to_others() {}
            assert!(visits.begin().is_some());
        });
    }

    #[test]
    fn an_end_with_little_patience_gives_up_on_a_visitor() {
        let visits = Visits::default();
        let _visit = visits.begin();
        let close = || visits.close(Some(Duration::from_millis(1))).is_some();
        assert!(!std::thread::scope(|scope| scope.spawn(close).join().unwrap()));
    }

    #[test]
    fn a_thread_does_not_wait_for_itself() {
        let visits = Visits::default();
        let closed = visits.close(None);
        assert!(visits.begin().is_none() && visits.close(None).is_none());
        drop(closed);
        let visit = visits.begin();
        assert!(visit.is_some() && visits.close(None).is_none());
    }
}
