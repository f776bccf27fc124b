//! Choosing the process's device when the program asks, and describing devices.

use crate::alloc::start;
use crate::config::Gpu;
use crate::config::options::{self, Stage};
use crate::device::Backend;
use crate::driver::{ComputeMode, ContextHandle, Cuda, DeviceFacts, DeviceId, Driver};
use crate::error::{Cause, Result, fail};
use crate::log::warn;
use crate::os::fork;
use crate::share::neighbours;
use parking_lot::Mutex;
use std::sync::OnceLock;
use std::time::Duration;

/// Slurm's comes last, since a rank that `mpirun` starts inside a job inherits one that is not its own.
const RANK_VARIABLES: [&str; 5] = [
    "OMPI_COMM_WORLD_LOCAL_RANK",
    "MV2_COMM_WORLD_LOCAL_RANK",
    "MPI_LOCALRANKID",
    "PALS_LOCAL_RANKID",
    "SLURM_LOCALID",
];

/// Between rounds. Together they outlast another process's look at an exclusive GPU, which takes about a second.
const PAUSES_MS: [u64; 4] = [200, 400, 800, 1600];

static SELECTED: OnceLock<Selected> = OnceLock::new();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    Freest,
    ByRank,
}

struct Selected {
    device: DeviceId,
    free_bytes: usize,
}

/// Chooses a GPU and makes it current, or settles on the host backend and returns `None`.
pub fn select(use_gpu: Option<&str>, policy: Policy) -> Result<Option<DeviceId>> {
    static SELECTING: Mutex<()> = Mutex::new(());
    let mut wanted = options::lock().clone();
    use_gpu.map_or(Ok(()), |value| wanted.set("gpu", value, Stage::Unused))?;

    let _selecting = SELECTING.lock();
    if !Backend::has_started() {
        return select_and_start(&wanted, policy);
    }
    let Backend { driver, cuda, .. } = start::backend()?;
    match (cuda, wanted.gpu, SELECTED.get()) {
        (None, Gpu::Required, _) => fail!(OptionFixed, "the host backend is in use, and stays so"),
        (None, ..) => Ok(None),
        (Some(_), Gpu::Never, _) => fail!(OptionFixed, "the CUDA backend is in use, and stays so"),
        (Some(_), _, Some(&Selected { device, .. })) => {
            driver.bind_context(driver.primary_context(device)?).map(|()| Some(device))
        }
        (Some(_), _, None) => choose(*driver, policy)?.keep().map(Some),
    }
}

/// Starting fixes the backend, so it comes after the search: `optional` may yet end on the host.
fn select_and_start(wanted: &options::Options, policy: Policy) -> Result<Option<DeviceId>> {
    let start_with = |gpu: &str| {
        let mut options = options::lock();
        options.set("gpu", gpu, start::stage())?;
        drop(options);
        start::backend().map(drop)
    };
    if wanted.gpu == Gpu::Never {
        return start_with("no").map(|()| None);
    }
    let on_gpu = fork::outside(Cuda::load).and_then(|cuda| {
        let claim = choose(&cuda, policy)?;
        start_with(&wanted.get("gpu")?)?;
        claim.keep()
    });
    match on_gpu {
        Err(error) if error.cause() == Cause::NoGpu && wanted.gpu == Gpu::Optional => {
            start_with("no")?;
            warn(format_args!("{error}, so the host backend serves ordinary memory"));
            Ok(None)
        }
        result => result.map(Some),
    }
}

/// A reference to a device's primary context. Dropping it ends the context only if nothing else holds one.
struct Claim<'a> {
    driver: &'a dyn Driver,
    device: DeviceId,
    context: ContextHandle,
    free_bytes: usize,
    free_share: f64,
}

impl<'a> Claim<'a> {
    fn new(driver: &'a dyn Driver, device: DeviceId) -> Result<Self> {
        let context = neighbours::primary_context(driver, device)?;
        let mut claim = Self { driver, device, context, free_bytes: 0, free_share: 0.0 };
        claim.free_bytes = free_bytes_in(driver, context)?;
        claim.free_share = claim.free_bytes as f64 / driver.total_bytes(device)? as f64;
        Ok(claim)
    }

    /// Makes the choice final. The CUDA runtime takes a thread's device from its current context.
    fn keep(self) -> Result<DeviceId> {
        self.driver.bind_context(self.context)?;
        let selected = SELECTED.get_or_init(|| Selected { device: self.device, free_bytes: self.free_bytes });
        Backend::set_default_device(selected.device);
        std::mem::forget(self);
        Ok(selected.device)
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.driver.release_primary_context(self.device);
    }
}

fn free_bytes_in(driver: &dyn Driver, context: ContextHandle) -> Result<usize> {
    driver.push_context(context)?;
    let free = driver.free_bytes();
    driver.pop_context();
    free
}

fn choose(driver: &dyn Driver, policy: Policy) -> Result<Claim<'_>> {
    let rank = if policy == Policy::ByRank { local_rank()? } else { None };
    let mut candidates = Vec::new();
    for device in (0..driver.device_count()).map(DeviceId) {
        let mode = driver.facts(device)?.mode;
        if mode != ComputeMode::Prohibited {
            candidates.push((device, mode));
        }
    }
    if candidates.is_empty() {
        fail!(NoGpu, "no GPU can be used: the compute mode of each is prohibited");
    }
    let first = rank.unwrap_or(0) % candidates.len();
    candidates.rotate_left(first);

    let may_come_free = candidates.iter().any(|&(_, mode)| mode == ComputeMode::Exclusive);
    let mut pauses = PAUSES_MS.into_iter().filter(|_| may_come_free);
    loop {
        let (mut best, mut refusals) = (None::<Claim>, Vec::new());
        for &(device, mode) in &candidates {
            match Claim::new(driver, device) {
                Ok(claim) if rank.is_some() => return Ok(claim),
                // The best so far stays claimed, or another process could take it before the round ends.
                Ok(claim) if best.as_ref().is_none_or(|best| claim.free_share > best.free_share) => {
                    best = Some(claim);
                }
                Ok(_) => {}
                Err(error) => {
                    let note = if mode == ComputeMode::Exclusive { ", in exclusive mode" } else { "" };
                    refusals.push(format!("device {}{note}: {error}", device.0));
                }
            }
        }
        match (best, pauses.next()) {
            (Some(claim), _) => return Ok(claim),
            (None, Some(pause)) => fork::outside(|| std::thread::sleep(Duration::from_millis(pause))),
            (None, None) => fail!(NoGpu, "no GPU can be used ({})", refusals.join("; ")),
        }
    }
}

/// This process's number among those that its launcher started on the node.
fn local_rank() -> Result<Option<usize>> {
    for name in RANK_VARIABLES {
        let value = std::env::var_os(name).unwrap_or_default();
        match value.to_string_lossy().trim() {
            "" => {}
            text => match text.parse() {
                Ok(rank) => return Ok(Some(rank)),
                Err(_) => fail!(InvalidValue, "{name} is {text:?}, but a rank is a whole number from 0"),
            },
        }
    }
    warn(format_args!("none of {} is set, so the freest GPU is chosen", RANK_VARIABLES.join(", ")));
    Ok(None)
}

pub struct Description {
    pub device: DeviceId,
    pub facts: DeviceFacts,
    pub total_bytes: usize,
    /// `None` where the process has no context to ask.
    pub free_bytes: Option<usize>,
    pub used_since_selection: i64,
}

/// Describes `device`, or the calling thread's. No context is made for this.
pub fn describe(device: Option<DeviceId>) -> Result<Description> {
    let backend = start::backend()?;
    let (driver, current) = (backend.driver, backend.driver.current_device().ok());
    let device = device.or(current).unwrap_or_else(Backend::default_device);
    let total_bytes = backend.account(device)?.capacity();
    let (context, _visit) = if current == Some(device) {
        (driver.current_context()?, None)
    } else {
        let visit = backend.primary(device)?.visits.begin();
        (driver.active_primary_context(device)?, visit)
    };
    let free_bytes = match context.map(|context| free_bytes_in(driver, context)) {
        Some(Err(error)) if driver.is_inactive_context(&error) => None,
        measured => measured.transpose()?,
    };
    let selected = SELECTED.get().filter(|selected| selected.device == device);
    let used_since_selection =
        selected.zip(free_bytes).map_or(0, |(then, now)| then.free_bytes as i64 - now as i64);
    Ok(Description { device, facts: driver.facts(device)?, total_bytes, free_bytes, used_since_selection })
}
