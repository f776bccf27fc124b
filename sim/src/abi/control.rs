//! The controls that `include/cuda_sim.h` declares and documents.

use std::ffi::{CStr, c_char};
use std::sync::atomic::AtomicU64;

use super::call::{Call, Countdown, Failure, INTERLUDE, Interlude, PROGRESS};
use super::{Out, all_exports, put, put_text, required};
use crate::error::Status;
use crate::memory::Kind;
use crate::model::work::Work;
use crate::violation;

/// Queues a kernel that writes a pattern.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_fill(stream: u64, to: u64, bytes: u64, pattern: u32) -> Status {
    Call::begin("cusim_fill").finish(|call| {
        let stream = call.use_stream(stream)?;
        call.submit(stream, Work::Fill { to, bytes, pattern })
    })
}

/// Queues a kernel that counts the words that differ from a pattern.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_check(
    stream: u64,
    from: u64,
    bytes: u64,
    pattern: u32,
    mismatches: Option<&'static AtomicU64>,
) -> Status {
    Call::begin("cusim_check").finish(|call| {
        let stream = call.use_stream(stream)?;
        call.submit(stream, Work::Check { from, bytes, pattern, mismatches: required(mismatches)? })
    })
}

/// Queues a kernel that faults.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_fault(stream: u64) -> Status {
    Call::begin("cusim_fault").finish(|call| {
        let stream = call.use_stream(stream)?;
        let context = call.stream(stream).context;
        call.submit(stream, Work::Fault { context })
    })
}

/// Holds back a stream's later work.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_stall(stream: u64, gate: Out<u64>) -> Status {
    Call::begin("cusim_stall").finish(|call| {
        put(gate, || {
            let (stream, gate) = (call.use_stream(stream)?, call.close_gate());
            call.submit(stream, Work::Gate(gate)).map(|()| gate)
        })
    })
}

/// Runs the work behind a stall.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_release(gate: u64) {
    Call::begin("cusim_release").open_gate(gate);
    PROGRESS.notify_all();
}

/// Threads now blocked in a driver call.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_blocked_threads() -> u64 {
    Call::begin("cusim_blocked_threads").controls().blocked_threads
}

/// Calls of one function, or of all.
///
/// # Safety
/// `name` is NULL or a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cusim_calls(name: *const c_char) -> u64 {
    let mut call = Call::begin("cusim_calls");
    let calls = &call.controls().calls;
    // SAFETY: the caller's promise.
    match unsafe { function_name(name) } {
        Some(name) => calls.get(name).copied().unwrap_or(0),
        None => calls.values().sum(),
    }
}

/// Makes a later call fail.
///
/// # Safety
/// `name` is NULL or a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cusim_fail_call(name: *const c_char, nth: u64, status: Status) {
    let mut call = Call::begin("cusim_fail_call");
    // SAFETY: the caller's promise.
    let name = unsafe { function_name(name) };
    call.controls().failure =
        (nth > 0).then_some(Failure { at: Countdown { name, calls_left: nth }, status });
}

/// Whether an injected failure has yet to fire.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_failure_pending() -> i32 {
    Call::begin("cusim_failure_pending").controls().failure.is_some().into()
}

/// Has this thread run a function after one of its calls.
///
/// # Safety
/// `name` is NULL or a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cusim_after_call(name: *const c_char, nth: u64, run: Option<extern "C" fn()>) {
    let _call = Call::begin("cusim_after_call");
    // SAFETY: the caller's promise.
    let name = unsafe { function_name(name) };
    INTERLUDE.set(
        run.filter(|_| nth > 0).map(|run| Interlude { after: Countdown { name, calls_left: nth }, run }),
    );
}

/// Makes the driver behave as it does late in a process's exit.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_deinitialize() {
    Call::begin("cusim_deinitialize").controls().deinitialized = true;
}

/// Device memory that this process holds.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_used_bytes(device: i32) -> u64 {
    let mut call = Call::begin("cusim_used_bytes");
    call.memory.collect_lent();
    known_device(&call, device).map_or(0, |device| call.memory.budgets[device].used)
}

/// Host memory from `cuMemCreate`.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_host_bytes() -> u64 {
    Call::begin("cusim_host_bytes").memory.host_bytes()
}

/// How many kinds of advice a managed block has, plus 1 unless it is attached globally.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_managed_marks(address: u64) -> u64 {
    let call = Call::begin("cusim_managed_marks");
    call.memory.find(address).map_or(0, |block| block.advice.len() as u64 + u64::from(block.is_attached))
}

/// Sets the device memory that other processes hold.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_set_used_by_others(device: i32, bytes: u64) {
    let mut call = Call::begin("cusim_set_used_by_others");
    if let Some(device) = known_device(&call, device) {
        call.memory.budgets[device].used_by_others = bytes;
    }
}

/// Whether a context or physical memory was ever created on a device.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_device_touched(device: i32) -> i32 {
    let call = Call::begin("cusim_device_touched");
    known_device(&call, device).is_some_and(|device| call.devices[device].touched).into()
}

/// How many objects of a `cusim_object` kind exist.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_live(kind: i32) -> u64 {
    let call = Call::begin("cusim_live");
    let regions = |kind| call.memory.regions.values().filter(|region| region.kind == kind).count();
    let count = match kind {
        0 => regions(Kind::Device),
        1 => regions(Kind::Managed),
        2 => regions(Kind::Pinned) + regions(Kind::Registered),
        3 => call.memory.handles.len(),
        4 => regions(Kind::Mapped),
        5 => call.memory.reservations.len(),
        6 => call.events.len(),
        7 => call.streams.values().filter(|stream| !stream.is_default()).count(),
        8 => call.contexts.len(),
        9 => call.user_objects.len(),
        _ => {
            violation::report(format_args!("{kind} is not a cusim_object"));
            0
        }
    };
    count as u64
}

/// Chooses between counting violations and aborting at the first.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_count_violations(count_only: i32) {
    violation::log().count_only = count_only != 0;
}

/// Violations so far.
#[unsafe(no_mangle)]
pub extern "C" fn cusim_violations() -> u64 {
    violation::log().count
}

/// Copies the latest violation's message.
///
/// # Safety
/// `buffer` has room for `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cusim_last_violation(buffer: *mut c_char, size: usize) {
    // SAFETY: the caller's promise.
    unsafe { put_text(buffer, size, &violation::log().latest) };
}

fn known_device(call: &Call, device: i32) -> Option<usize> {
    call.device_index(device).inspect_err(|_| violation::report(format_args!("no device {device}"))).ok()
}

/// A misspelt name is a violation, since a check of its count could never fail.
///
/// # Safety
/// `name` is NULL or a C string.
unsafe fn function_name(name: *const c_char) -> Option<&'static str> {
    // SAFETY: it is a C string if it is not NULL.
    let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) })?.to_string_lossy();
    all_exports().map(|export| export.name).find(|&known| known == name).or_else(|| {
        violation::report(format_args!("no driver function is named {name}"));
        Some("")
    })
}
