//! A fresh driver for each test, and short forms of common calls.

use std::ffi::CStr;
use std::process::{Command, Output};
use std::sync::atomic::{AtomicU64, Ordering};

pub use cuda_sim::*;

pub const MIB: u64 = 1 << 20;
pub const PAGE: u64 = 2 * MIB;
pub const LEGACY: u64 = 1;
pub const PER_THREAD: u64 = 2;

/// Expects success, or the named error.
macro_rules! expect {
    ($call:expr) => {
        expect!($call, SUCCESS)
    };
    ($call:expr, $status:ident) => {
        assert_eq!($call, Status::$status)
    };
}

/// Defines tests that each run in a process of their own, with the given settings and a current context.
macro_rules! scenarios {
    ($(fn $name:ident($($key:ident = $value:literal),*) $body:block)*) => {$(
        #[test]
        fn $name() {
            isolated(&[$((concat!("CUSIM_", stringify!($key)), $value)),*], || $body);
        }
    )*};
}

const DEPTH: &str = "SIM_TEST_DEPTH";

/// How many times the present test has started itself again.
pub fn depth() -> u32 {
    std::env::var(DEPTH).map_or(0, |depth| depth.parse().unwrap())
}

pub fn rerun(settings: &[(&str, &str)]) -> Output {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "--nocapture", std::thread::current().name().unwrap()]);
    command.env(DEPTH, (depth() + 1).to_string()).envs(settings.iter().copied()).output().unwrap()
}

pub fn assert_passed(output: &Output) {
    let passed = output.status.success() && String::from_utf8_lossy(&output.stdout).contains(" 1 passed");
    assert!(passed, "{}", String::from_utf8_lossy(&output.stderr));
}

pub fn isolated(settings: &[(&str, &str)], body: fn()) {
    if depth() == 0 {
        return assert_passed(&rerun(settings));
    }
    expect!(cuMemAlloc_v2(Some(&mut 0), 1), NOT_INITIALIZED);
    expect!(cuInit(0));
    use_device(0);
    body();
}

/// The value that a successful call puts in its result parameter.
#[track_caller]
pub fn get<T: Default>(call: impl FnOnce(Option<&mut T>) -> Status) -> T {
    let mut value = T::default();
    expect!(call(Some(&mut value)));
    value
}

/// Expects exactly one violation, whose message has `words` in it. Any other aborts the test.
#[track_caller]
pub fn violates(words: &str, call: impl FnOnce() -> Status) {
    let before = cusim_violations();
    cusim_count_violations(1);
    let _ = call();
    cusim_count_violations(0);
    assert_eq!(cusim_violations(), before + 1);
    let mut buffer = [0_u8; 256];
    // SAFETY: the size is the buffer's.
    unsafe { cusim_last_violation(buffer.as_mut_ptr().cast(), buffer.len()) };
    let message = CStr::from_bytes_until_nul(&buffer).unwrap().to_string_lossy();
    assert!(message.contains(words), "{message}");
}

/// Expects a call to block until the gate is released.
pub fn blocks_until(gate: u64, call: impl FnOnce() -> Status) {
    let releaser = std::thread::spawn(move || {
        while cusim_blocked_threads() == 0 {
            std::thread::yield_now();
        }
        BLOCKED.store(gate, Ordering::SeqCst);
        cusim_release(gate);
    });
    static BLOCKED: AtomicU64 = AtomicU64::new(0);
    expect!(call());
    assert_eq!(BLOCKED.load(Ordering::SeqCst), gate, "the call did not block");
    releaser.join().unwrap();
}

/// Runs on a new thread that has this thread's context.
pub fn elsewhere<T: Send>(body: impl FnOnce() -> T + Send) -> T {
    let context = get(|out| cuCtxGetCurrent(out));
    let run = || {
        expect!(cuCtxSetCurrent(context));
        body()
    };
    std::thread::scope(|scope| scope.spawn(run).join().unwrap())
}

pub fn use_device(device: i32) -> u64 {
    let context = get(|out| cuDevicePrimaryCtxRetain(out, device));
    expect!(cuCtxSetCurrent(context));
    context
}

pub fn alloc(bytes: u64) -> u64 {
    get(|out| cuMemAlloc_v2(out, bytes))
}

/// A non-blocking stream.
pub fn stream() -> u64 {
    get(|out| cuStreamCreate(out, 1))
}

pub fn stall(stream: u64) -> u64 {
    get(|out| cusim_stall(stream, out))
}

pub fn event() -> u64 {
    get(|out| cuEventCreate(out, 0))
}

pub fn record(stream: u64) -> u64 {
    let event = event();
    expect!(cuEventRecord(event, stream));
    event
}

/// Writes 64 bytes.
pub fn write(stream: u64, address: u64) -> Status {
    cusim_fill(stream, address, 64, 1)
}

pub fn counter() -> &'static AtomicU64 {
    Box::leak(Box::default())
}

/// Reads 64 bytes.
pub fn read(stream: u64, address: u64) -> Status {
    cusim_check(stream, address, 64, 1, Some(counter()))
}

/// The word at an address that the test has allocated.
pub fn peek(address: u64) -> u32 {
    // SAFETY: simulated memory is host memory.
    unsafe { (address as *const u32).read_volatile() }
}

pub fn copy(to: u64, from: u64, bytes: u64, stream: u64) -> Status {
    // SAFETY: the only pageable operands in these tests are live buffers of the right size.
    unsafe { cuMemcpyAsync(to, from, bytes, stream) }
}

pub fn attribute(attribute: i32, address: u64) -> Result<u64, Status> {
    let mut value = 0_u64;
    // SAFETY: no attribute is wider than 8 bytes.
    let status = unsafe { cuPointerGetAttribute((&raw mut value).cast(), attribute, address) };
    if status == Status::SUCCESS { Ok(value) } else { Err(status) }
}

pub fn reserve(bytes: u64) -> u64 {
    get(|out| cuMemAddressReserve(out, bytes, 0, 0, 0))
}

pub fn create_page() -> u64 {
    get(|out| cuMemCreate(out, PAGE, Some(&AllocationProperties::on(0)), 0))
}

pub fn grant(start: u64, bytes: u64, device: i32, flags: i32) {
    // SAFETY: there is one grant.
    expect!(unsafe { cuMemSetAccess(start, bytes, &Grant::to(device, flags), 1) });
}

/// Usable pages whose handles are already released.
pub fn mapped(pages: u64) -> u64 {
    let start = reserve(pages * PAGE);
    for page in 0..pages {
        let handle = create_page();
        expect!(cuMemMap(start + page * PAGE, PAGE, 0, handle, 0));
        expect!(cuMemRelease(handle));
    }
    grant(start, pages * PAGE, 0, 3);
    start
}
