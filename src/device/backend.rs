//! The driver that the process uses, with what is fixed when it starts, and its accounts and contexts.
//!
//! Nothing here runs at load. At exit the driver may be gone, so nothing is ever dropped.

use super::account::Account;
use super::context::{Context, Entered};
use super::primary::Primary;
use super::reserve::Reserve;
use super::wait::wait_once;
use crate::config::options::{self, Options};
use crate::config::{FreeMode, Gpu, PoolMode};
use crate::driver::{Cuda, DeviceId, Driver, Host, Kind};
use crate::error::{Cause, Error, Result, fail};
use crate::log::warn;
use crate::os::{fork, memory};
use crate::units::MAX_BYTES;
use once_cell::sync::OnceCell;
use parking_lot::RwLock;
use std::sync::Arc;

static BACKEND: OnceCell<Backend> = OnceCell::new();
static SELECTED_DEVICE: OnceCell<DeviceId> = OnceCell::new();

pub struct Backend {
    pub driver: &'static dyn Driver,
    /// The same driver, unless it is the host's.
    pub cuda: Option<&'static Cuda>,
    pub pool: PoolMode,
    pub free: FreeMode,
    pub zero: bool,
    /// The size of device 0, by which the caps of managed memory go.
    pub first_card: usize,
    pub managed: Arc<Account>,
    pub pinned: Arc<Account>,
    /// The host memory that stands in for device memory. Its limit is zero unless the user allows that.
    pub spilled: Arc<Account>,
    /// By ordinal. Each is made at its device's first use.
    devices: Vec<OnceCell<Arc<Account>>>,
    /// By ordinal.
    primaries: Vec<Primary>,
    /// Those that have pools, until they are seen to end.
    contexts: RwLock<Vec<Arc<Context>>>,
    /// The `fork::generation` that it started in.
    generation: u64,
}

impl Backend {
    /// The backend, if it has started and can be used. A forked child cannot use CUDA, and may have inherited the
    /// pools' locks held.
    #[inline]
    pub fn started() -> Option<&'static Self> {
        BACKEND.get().filter(|backend| backend.generation == fork::generation() || backend.cuda.is_none())
    }

    pub fn has_started() -> bool {
        BACKEND.get().is_some()
    }

    /// Whether this process or its parent has started on CUDA.
    #[inline]
    pub fn is_cuda() -> bool {
        BACKEND.get().is_some_and(|backend| backend.cuda.is_some())
    }

    /// Starts the backend unless it has started. A failed start fixes nothing, so it can be tried again.
    pub fn start() -> Result<&'static Self> {
        while !Self::has_started() {
            // No lock is held while loading: another thread may be in a library's constructor, holding the loader's
            // lock and wanting ours. So racing threads each load, and the first to finish wins.
            let wanted = options::lock().gpu;
            let cuda = (wanted != Gpu::Never).then(|| fork::outside(Cuda::load));
            let options = options::lock();
            if options.gpu == wanted {
                BACKEND.get_or_try_init(|| Self::new(&options, cuda))?;
            }
        }
        Self::started().ok_or_else(|| Error::new(Cause::Driver, "CUDA does not work in a forked child"))
    }

    fn new(options: &Options, cuda: Option<Result<Cuda>>) -> Result<Self> {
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
        let first_card = driver.total_bytes(DeviceId(0))?;
        Ok(Self {
            driver,
            cuda,
            first_card,
            pool: options.effective_pool(),
            free: options.free,
            zero: options.zero,
            managed: Arc::new(Account::new(MAX_BYTES, options.managed_caps(first_card))),
            pinned: Arc::new(Account::new(memory::usable_bytes(), options.pinned_caps())),
            spilled: Arc::new(Account::new(memory::usable_bytes(), options.spill_caps())),
            devices: (0..driver.device_count()).map(|_| OnceCell::new()).collect(),
            primaries: (0..driver.device_count()).map(|_| Primary::default()).collect(),
            contexts: RwLock::default(),
            generation: fork::generation(),
        })
    }

    fn index_of(&self, device: DeviceId) -> Result<usize> {
        let count = self.devices.len();
        let Some(index) = usize::try_from(device.0).ok().filter(|&index| index < count) else {
            fail!(InvalidDevice, "there is no device {}: the ordinals go from 0 to {}", device.0, count - 1)
        };
        Ok(index)
    }

    pub fn primary(&self, device: DeviceId) -> Result<&Primary> {
        Ok(&self.primaries[self.index_of(device)?])
    }

    /// The account of a device. This makes no context on it.
    pub fn account(&self, device: DeviceId) -> Result<&Arc<Account>> {
        let slot = &self.devices[self.index_of(device)?];
        if let Some(account) = slot.get() {
            return Ok(account);
        }
        let capacity = self.driver.total_bytes(device)?;
        let reserve = (self.spilled.limit() > 0).then(|| Reserve::new(self.driver, capacity));
        // Under the options' lock, so that a change of the caps cannot miss the account.
        let options = options::lock();
        Ok(slot.get_or_init(|| Arc::new(Account::new(capacity, options.device_caps()).with_reserve(reserve))))
    }

    /// The accounts of the devices that have been used.
    pub fn device_accounts(&self) -> impl Iterator<Item = (DeviceId, &Arc<Account>)> {
        self.devices.iter().zip(0..).filter_map(|(slot, ordinal)| Some((DeviceId(ordinal), slot.get()?)))
    }

    /// Every account that has been used, with its kind. Spilled memory is a kind of pinned memory.
    pub fn accounts(&self) -> impl Iterator<Item = (Kind, &Arc<Account>)> {
        let devices = self.device_accounts().map(|(_, account)| (Kind::Device, account));
        devices.chain([
            (Kind::Managed, &self.managed),
            (Kind::Pinned, &self.pinned),
            (Kind::Pinned, &self.spilled),
        ])
    }

    /// The device of a thread that has no context: the first one that was selected, or device 0.
    pub fn default_device() -> DeviceId {
        SELECTED_DEVICE.get().copied().unwrap_or(DeviceId(0))
    }

    pub fn set_default_device(device: DeviceId) {
        SELECTED_DEVICE.get_or_init(|| device);
    }

    /// Looking is no reason to make a context.
    pub fn device_or_current(&self, device: Option<DeviceId>) -> DeviceId {
        device.unwrap_or_else(|| self.driver.current_device().unwrap_or_else(|_| Self::default_device()))
    }

    pub fn add_context(&self, context: &Arc<Context>) {
        self.contexts.write().push(Arc::clone(context));
    }

    pub fn remove_context(&self, context: &Arc<Context>) {
        self.contexts.write().retain(|listed| !Arc::ptr_eq(listed, context));
    }

    /// Waits for every context that could be using portable memory. None is made for this.
    ///
    /// Only the current context's failure is the caller's, as with `cudaFreeHost`. No work runs in another that is
    /// broken, or has just ended.
    pub fn wait_everywhere(&self) -> Result<()> {
        self.wait_in_all_but(None)
    }

    /// As `wait_everywhere`, but like `cudaFreeHost` it leaves out the other contexts on `owner`'s device.
    pub fn wait_as_host_free(&self, owner: &Context) -> Result<()> {
        if self.driver.device_count() == 1 { owner.wait() } else { self.wait_in_all_but(Some(owner)) }
    }

    fn wait_in_all_but(&self, siblings_of: Option<&Context>) -> Result<()> {
        let is_left_out = |device, handle| {
            siblings_of.is_some_and(|owner| owner.device == device && owner.handle != handle)
        };
        let current = self.driver.current_context()?;
        let forgive = |handle, result: Result<()>| match result {
            Err(error) if self.driver.is_inactive_context(&error) => Ok(()),
            Err(error) if error.cause() == Cause::ContextBroken && Some(handle) != current => Ok(()),
            result => result,
        };

        let mut known = self.contexts.read().clone();
        known.retain(|context| !context.has_ended().unwrap_or(false));
        for context in &known {
            if !is_left_out(context.device, context.handle)
                && let Some(_visit) = context.visit()
            {
                forgive(context.handle, context.wait())?;
            }
        }

        let wait_without_pools = |handle| {
            if known.iter().any(|context| context.handle == handle) {
                return Ok(());
            }
            let wait = || {
                let _current = Entered::new(self.driver, handle)?;
                if is_left_out(self.driver.current_device()?, handle) {
                    Ok(())
                } else {
                    wait_once(self.driver)
                }
            };
            forgive(handle, wait())
        };
        current.map_or(Ok(()), wait_without_pools)?;
        for (Primary { visits, .. }, device) in self.primaries.iter().zip((0..).map(DeviceId)) {
            if siblings_of.is_none_or(|owner| owner.device != device)
                && !known.iter().any(|context| context.is_primary && context.device == device)
                && let Some(_visit) = visits.begin()
                && let Some(primary) = self.driver.active_primary_context(device)?
                && Some(primary) != current
            {
                wait_without_pools(primary)?;
            }
        }
        Ok(())
    }
}

/// A free has nothing left to do once the driver has shut down: the memory goes with the process.
pub fn harmless_at_exit(error: Error) -> Result<()> {
    if error.cause() == Cause::Exiting { Ok(()) } else { Err(error) }
}
