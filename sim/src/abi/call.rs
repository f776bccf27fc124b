//! What every call goes through: the lock, counting, injected failures, and blocking.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard};

use super::Export;
use crate::clock::Clock;
use crate::config::Config;
use crate::error::{Result, Status, require};
use crate::model::{Caller, Driver, Thread};
use crate::violation;

/// The calls that work before `cuInit`.
const NEEDS_NO_INIT: [&str; 5] =
    ["cuInit", "cuDriverGetVersion", "cuGetErrorName", "cuGetProcAddress", "cuGetProcAddress_v2"];

/// Picks out one of the coming calls.
#[derive(Clone, Copy)]
pub struct Countdown {
    /// `None` matches every function.
    pub name: Option<&'static str>,
    pub calls_left: u64,
}

impl Countdown {
    /// Counts a call, and says whether it is the one.
    fn reaches(&mut self, name: &str) -> bool {
        self.calls_left -= u64::from(self.name.is_none_or(|wanted| wanted == name));
        self.calls_left == 0
    }
}

pub struct Failure {
    pub at: Countdown,
    pub status: Status,
}

/// What a thread runs once one of its driver calls has returned.
#[derive(Clone, Copy)]
pub struct Interlude {
    pub after: Countdown,
    pub run: extern "C" fn(),
}

#[derive(Default)]
pub struct Controls {
    pub initialized: bool,
    pub deinitialized: bool,
    pub calls: BTreeMap<&'static str, u64>,
    pub failure: Option<Failure>,
    pub blocked_threads: u64,
}

struct State {
    driver: Driver,
    controls: Controls,
}

static STATE: LazyLock<Mutex<State>> = LazyLock::new(|| {
    Mutex::new(State { driver: Driver::new(Config::from_env()), controls: Controls::default() })
});
/// Signalled when a gate opens, since nothing else lets held work run.
pub static PROGRESS: Condvar = Condvar::new();

// None has a destructor, so calls still work while a thread or the process exits.
thread_local! {
    static THREAD: Cell<Option<usize>> = const { Cell::new(None) };
    static IN_DESTRUCTOR: Cell<bool> = const { Cell::new(false) };
    pub static INTERLUDE: Cell<Option<Interlude>> = const { Cell::new(None) };
}

/// A call in progress. It holds the lock, except while it waits.
pub struct Call(Option<MutexGuard<'static, State>>);

impl Call {
    /// Begins a control call, which is neither counted nor failed.
    pub fn begin(name: &'static str) -> Self {
        violation::CALL.set(name);
        let mut call = Self(Some(STATE.lock().expect("a panic at the ABI aborts")));
        let thread = THREAD.get().unwrap_or_else(|| {
            call.threads.push(Thread::default());
            call.threads.len() - 1
        });
        THREAD.set(Some(thread));
        call.caller = Caller { thread, per_thread_default: false };
        call
    }

    /// Makes a driver call.
    pub fn driver(
        export: &Export,
        per_thread_default: bool,
        body: impl FnOnce(&mut Self) -> Result,
    ) -> Status {
        let status = Self::begin(export.name).finish(|call| {
            call.caller.per_thread_default = per_thread_default;
            call.admit(export)?;
            body(call)
        });
        if let Some(mut interlude) = INTERLUDE.take() {
            if interlude.after.reaches(export.name) {
                (interlude.run)()
            } else {
                INTERLUDE.set(Some(interlude))
            }
        }
        status
    }

    pub fn finish(mut self, body: impl FnOnce(&mut Self) -> Result) -> Status {
        body(&mut self).err().unwrap_or(Status::SUCCESS)
    }

    pub fn controls(&mut self) -> &mut Controls {
        &mut self.0.as_mut().expect("the lock is held").controls
    }

    /// Blocks until the work is done. Other calls run meanwhile, so look handles up again afterwards.
    pub fn wait(&mut self, work: &Clock) -> Result {
        if self.schedule.observe(work) {
            return Ok(());
        }
        let (caller, patience) = (self.caller, self.config.deadlock_after);
        self.controls().blocked_threads += 1;
        self.0 = self.0.take().map(|guard| {
            let pending = |state: &mut State| !state.driver.schedule.is_done(work);
            PROGRESS.wait_timeout_while(guard, patience, pending).expect("a panic at the ABI aborts").0
        });
        self.controls().blocked_threads -= 1;
        self.caller = caller;
        if self.schedule.observe(work) {
            return Ok(());
        }
        Err(violation::refuse(
            Status::UNKNOWN,
            format_args!("deadlock: a stall has held it for {patience:?}"),
        ))
    }

    /// Waits for work, and gives any fault of its context.
    pub fn synchronize(&mut self, (context, work): (u64, Clock)) -> Result {
        self.wait(&work)?;
        self.healthy(context).map(drop)
    }

    pub fn query(&mut self, (context, work): (u64, Clock)) -> Result {
        self.healthy(context)?;
        require(self.schedule.observe(&work), Status::NOT_READY)
    }

    fn admit(&mut self, &Export { name, since, .. }: &Export) -> Result {
        *self.controls().calls.entry(name).or_default() += 1;
        if IN_DESTRUCTOR.get() {
            return Err(violation::refuse(Status::NOT_PERMITTED, "called from a user object's destructor"));
        }
        let version = self.config.version;
        if since > version {
            return Err(violation::refuse(
                Status::NOT_SUPPORTED,
                format_args!("driver {version} lacks this call"),
            ));
        }
        let controls = self.controls();
        require(!controls.deinitialized || name == "cuGetErrorName", Status::DEINITIALIZED)?;
        let fired = controls.failure.take_if(|failure| failure.at.reaches(name));
        fired.map_or(Ok(()), |failure| Err(failure.status))?;
        require(controls.initialized || NEEDS_NO_INIT.contains(&name), Status::NOT_INITIALIZED)
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        let due = std::mem::take(&mut self.due_destructors);
        self.0 = None;
        for (destructor, data) in due {
            let was_inside = IN_DESTRUCTOR.replace(true);
            destructor(data as *mut _);
            IN_DESTRUCTOR.set(was_inside);
        }
    }
}

impl Deref for Call {
    type Target = Driver;

    fn deref(&self) -> &Driver {
        &self.0.as_ref().expect("the lock is held").driver
    }
}

impl DerefMut for Call {
    fn deref_mut(&mut self) -> &mut Driver {
        &mut self.0.as_mut().expect("the lock is held").driver
    }
}
