//! Process-wide state: which backend runs, which pools a call belongs to, and who owns a pointer.
//!
//! Nothing here runs at load. At exit the driver may be gone, so only `exit` runs, and nothing is ever dropped.

#![forbid(unsafe_code)]

mod blocks;
pub mod checked;
mod contexts;
pub mod control;
pub mod cpu;
mod exit;
pub mod frameworks;
pub mod handles;
pub mod hooks;
pub mod inspect;
mod options;
pub mod overview;
pub mod peers;
pub mod plain;
mod pressure;
mod recent;
mod report;
pub mod scratch;
pub mod selection;
pub mod shims;
pub mod stream;
pub mod table;
pub mod timers;
pub mod tokens;

pub use crate::driver::Kind;
use crate::driver::cuda::Cuda;
use crate::driver::fork::away;
use crate::driver::host::{self, Host};
use crate::driver::{DeviceId, Driver};
use crate::error::{Cause, Error, Result, fail};
use crate::log::warn;
use crate::pool::{Account, Caps};
use contexts::Contexts;
use options::{Free, Gpu, Options, Pool};
use std::sync::{Arc, OnceLock};

static RUNTIME: OnceLock<Runtime> = OnceLock::new();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Cuda,
    Host,
}

pub struct Runtime {
    pub driver: &'static dyn Driver,
    /// The same driver, unless it is the host's.
    cuda: Option<&'static Cuda>,
    pool: Pool,
    free: Free,
    zero: bool,
    /// By ordinal. Each is made at its device's first use.
    devices: Vec<OnceLock<Arc<Account>>>,
    managed: Arc<Account>,
    pinned: Arc<Account>,
    contexts: Contexts,
}

impl Runtime {
    /// The runtime, started if this is the first use. A failed start fixes nothing, so it can be tried again.
    pub fn get() -> Result<&'static Self> {
        if let Some(runtime) = RUNTIME.get() {
            return Ok(runtime);
        }
        // No lock is held while loading: another thread may be in a library's constructor, holding the loader's lock
        // and wanting ours. So racing threads each load, and the first to finish wins.
        let wanted = options::lock().gpu;
        let cuda = (wanted != Gpu::Never).then(|| away(Cuda::load));
        let options = options::lock();
        if RUNTIME.get().is_some() || options.gpu != wanted {
            drop(options);
            return Self::get();
        }
        let runtime = Self::start(&options, cuda).map(|runtime| RUNTIME.get_or_init(|| runtime))?;
        drop(options);
        report::begin();
        // The host backend can be used after a fork, so all of its calls must pass the fork's gate.
        if let Some(cuda) = runtime.cuda.filter(|_| checked::settings().is_none()) {
            stream::UNCHECKED.get_or_init(|| cuda);
        }
        Ok(runtime)
    }

    #[inline]
    fn started() -> Option<&'static Self> {
        RUNTIME.get()
    }

    fn start(options: &Options, cuda: Option<Result<Cuda>>) -> Result<Self> {
        let cuda: Option<&'static Cuda> = match cuda {
            None => None,
            Some(Ok(cuda)) => Some(Box::leak(Box::new(cuda))),
            Some(Err(error)) if options.gpu == Gpu::Optional => {
                warn(format_args!("{error}, so the host backend serves ordinary memory"));
                None
            }
            Some(Err(error)) => {
                fail!(NoGpu, "{error}; set GPUMEM_GPU=optional or no to run on the host backend")
            }
        };
        let driver = cuda.map_or(&Host as &dyn Driver, |cuda| cuda);
        Ok(Self {
            driver,
            cuda,
            pool: options.effective_pool(),
            free: options.free,
            zero: options.zero,
            devices: (0..driver.device_count()).map(|_| OnceLock::new()).collect(),
            managed: Arc::new(Account::new(crate::units::MAX_BYTES, Caps::NONE)),
            pinned: Arc::new(Account::new(host::physical_bytes(), options.pinned_caps())),
            contexts: Contexts::default(),
        })
    }

    pub fn backend(&self) -> Backend {
        if self.cuda.is_some() { Backend::Cuda } else { Backend::Host }
    }

    /// The account of a device. This makes no context on it.
    fn account(&self, device: DeviceId) -> Result<&Arc<Account>> {
        let Some(slot) = usize::try_from(device.0).ok().and_then(|index| self.devices.get(index)) else {
            fail!(
                InvalidDevice,
                "there is no device {}: the ordinals go from 0 to {}",
                device.0,
                self.devices.len() - 1
            )
        };
        if let Some(account) = slot.get() {
            return Ok(account);
        }
        let capacity = self.driver.total_bytes(device)?;
        let options = options::lock();
        Ok(slot.get_or_init(|| Arc::new(Account::new(capacity, options.device_caps()))))
    }

    fn device_accounts(&self) -> impl Iterator<Item = &Arc<Account>> {
        self.devices.iter().filter_map(OnceLock::get)
    }
}

/// A free has nothing left to do once the driver has shut down: the memory goes with the process.
fn harmless_at_exit(error: Error) -> Result<()> {
    if error.cause() == Cause::Exiting { Ok(()) } else { Err(error) }
}
