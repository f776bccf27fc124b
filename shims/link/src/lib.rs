//! The private interface between `libgpumem.so` and what ships with it: the shims and the command.
//!
//! They hold no pools. Each loads the one `libgpumem.so` of the process when it first needs it, which keeps a
//! preloaded shim out of the way of programs that never allocate. None of this is public API.

pub mod elf;
pub mod gate;
mod load;
pub mod mapped;
pub mod report;
pub mod shortage;
pub mod unforked;
pub mod wrappers;

pub use load::{Cached, Library};

use std::ffi::{CStr, c_char, c_void};

/// Changes with every change of [`Table`]. The library refuses a shim of another version.
pub const TABLE_VERSION: u32 = 8;

/// For `Table::relieve`.
pub const CURRENT_DEVICE: i32 = -1;

/// The same, for a call that may lack host memory instead, so that idle pinned memory goes too.
pub const DEVICE_OR_HOST: i32 = -2;

/// `const Table *gpumem_internal_table(uint32_t version)`, which gives NULL for a version that it does not have.
pub const TABLE_SYMBOL: &CStr = c"gpumem_internal_table";

/// The preload's `dlsym` for the library. What it finds makes a real call, past the pools and through any other hooks.
pub const REAL_DLSYM_SYMBOL: &CStr = c"gpumem_internal_real_dlsym";

/// `bool gpumem_internal_follows_captures(void)`, which the preload exports, for the library to call once it has loaded
/// the driver. True if every capture so far has gone to [`Table::count_captures`]. From the moment that one could begin
/// unseen it is false, and the count has gone up for good.
pub const FOLLOWS_CAPTURES_SYMBOL: &CStr = c"gpumem_internal_follows_captures";

/// `bool gpumem_internal_is_wrapped(const char *name)`, which the preload exports, for the library to call once it has
/// loaded the driver. True if the real calls of that function pass through another library's wrapper.
pub const IS_WRAPPED_SYMBOL: &CStr = c"gpumem_internal_is_wrapped";

/// What to allocate.
#[derive(Clone, Copy, Debug)]
#[repr(C, u32)]
pub enum Request {
    /// As `cuMemAlloc`.
    Device,
    /// As `cuMemAllocManaged`, attached globally.
    Managed,
    /// As `cuMemHostAlloc` with these flags.
    Pinned(u32),
}

/// Which blocks a free takes, and what it is ordered after.
#[derive(Clone, Copy, Debug)]
#[repr(C, u32)]
pub enum Free {
    /// Device and managed blocks, after the device's work.
    Device,
    /// Device and managed blocks, in the order of this stream. NULL is the legacy stream.
    OnStream(*mut c_void),
    /// Pinned blocks.
    Pinned,
    /// CPU blocks.
    Cpu,
}

/// What a program can leave on a managed block.
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub enum Mark {
    /// From `cuMemAdvise`.
    Advice,
    /// From `cuStreamAttachMemAsync`.
    Attachment,
}

/// How a call went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, u32)]
pub enum Outcome {
    /// The library did it.
    Done,
    /// It is no business of the library's, and nothing was done.
    NotOurs,
    /// The pointer is a live block, of a kind that this free does not take.
    WrongFamily,
    /// The pointer is in the library's memory but starts no live block. Nobody else may free it either.
    BadPointer,
    /// It failed with this `CUresult`.
    Failed(i32),
}

/// What is at an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, u32)]
pub enum Place {
    /// Nothing that the library can speak for.
    Foreign,
    /// A live block.
    Live {
        /// Where it starts.
        start: usize,
        /// The size that it was asked for with.
        len: usize,
        /// How often the driver allocation behind it has been handed out with another size than the time before.
        resizes: u32,
    },
    /// A live block of mapped memory, of which the driver knows only the chunks.
    Mapped {
        /// Where it starts.
        start: usize,
        /// The size that it was asked for with.
        len: usize,
    },
    /// Memory that the library holds and the program does not.
    Unused,
}

/// A way to allocate that the preload leaves to the driver.
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub enum Unpooled {
    /// `cuMemAllocAsync` and `cuMemAllocFromPoolAsync`.
    Async,
    /// `cuMemCreate`.
    Create,
}

impl Unpooled {
    /// Every way.
    pub const ALL: [Self; 2] = [Self::Async, Self::Create];

    /// The function, as programmers know it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Async => "cudaMallocAsync",
            Self::Create => "cuMemCreate",
        }
    }
}

/// The context that a call may end.
#[derive(Clone, Copy, Debug)]
#[repr(C, u32)]
pub enum Ending {
    /// The one with this handle.
    Context(usize),
    /// The primary context of this device.
    Primary(i32),
}

/// The library's services. None panics, and after a failure `gpumem_last_error` has the cause.
#[repr(C)]
pub struct Table {
    /// Allocates in the current context. `NotOurs` if no context is active: unlike the public calls, it makes none.
    pub allocate: extern "C" fn(Request, bytes: usize, address: &mut usize) -> Outcome,
    /// Frees a block. A block that was freed behind the library's back is written off, and is `NotOurs`.
    ///
    /// # Safety
    /// A stream must be valid for the call.
    pub free: unsafe extern "C" fn(Free, address: usize) -> Outcome,
    /// Says that the program's free of this address has failed, whoever refused it, for tracking to report.
    pub refused: extern "C" fn(address: usize),
    /// Looks an address up.
    pub place: extern "C" fn(address: usize) -> Place,
    /// The flags that the pinned block around this address was asked for with. False if there is no such block.
    pub pinned_flags: extern "C" fn(address: usize, flags: &mut u32) -> bool,
    /// Readies a block for an IPC export. False, with a message on stderr, if it cannot be exported.
    pub export: extern "C" fn(address: usize) -> bool,
    /// Turns the driver's figures for the current device into those of `gpumem_mem_info`.
    pub adjust_memory_info: extern "C" fn(free: &mut usize, total: &mut usize),
    /// Gives up all idle memory but the pinned, or if there is none, asks the neighbours on `device` for theirs. It may
    /// be `CURRENT_DEVICE` or `DEVICE_OR_HOST`. Unless it `may_wait` for kernels, only cached device blocks go. False
    /// if nothing came of it.
    pub relieve: extern "C" fn(device: i32, may_wait: bool) -> bool,
    /// A graph capture is about to begin (+1), or has ended or failed to begin (-1).
    pub count_captures: extern "C" fn(change: i32),
    /// The program's streams have become many, or few again.
    pub note_many_streams: extern "C" fn(are_many: bool),
    /// The program is about to put such a mark on a managed block.
    pub note_mark: extern "C" fn(Mark),
    /// The current context has been given access to this one's memory.
    ///
    /// # Safety
    /// The context must be valid for the call.
    pub peer_enabled: unsafe extern "C" fn(context: *mut c_void),
    /// Runs `call`, which may end a context, once, and keeps the library's calls on other threads out of that context
    /// meanwhile. Afterwards the handle may be another context's, so this is one call and not a pair. Unless
    /// the end `is_sure`, the wait for those calls has a limit.
    ///
    /// # Safety
    /// `call` can be called with `data`.
    pub end_context: unsafe extern "C" fn(
        Ending,
        is_sure: bool,
        call: unsafe extern "C" fn(*mut c_void),
        data: *mut c_void,
    ),
    /// A context may have ended.
    pub context_ended: extern "C" fn(),
    /// The driver has served a request of the program's.
    pub count_unpooled: extern "C" fn(Unpooled, bytes: usize),
    /// The driver has had no memory for a call of the program's. `bytes` is 0 if the call names no size.
    /// `is_elsewhere` if it is known to have asked for the host's memory, or another device's than the current one.
    ///
    /// # Safety
    /// `function` is a C string.
    pub note_failure: unsafe extern "C" fn(function: *const c_char, bytes: usize, is_elsewhere: bool),
    /// The name of the option at this index as a static string, or NULL past the last.
    pub option_name: extern "C" fn(index: usize) -> *const c_char,
    /// For blocks of mapped memory.
    pub mapped: mapped::MappedTable,
}
