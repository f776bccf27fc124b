//! The shim's calls to `libgpumem.so`. Without that library each of them fails, and nothing is its own.

use crate::Code;
use crate::symbol::symbols;
use gpumem_link::{Free, Library, Outcome};
use std::ffi::{CStr, c_void};

type Status = i32;
const SUCCESS: Status = 0;
const INVALID_VALUE: Status = 1;

symbols! {
    in_library;
    MALLOC = c"gpumem_malloc": fn(&mut *mut c_void, usize) -> Status;
    MALLOC_PINNED = c"gpumem_malloc_pinned": fn(&mut *mut c_void, usize) -> Status;
    MEM_INFO = c"gpumem_mem_info": fn(&mut usize, &mut usize) -> Status;
    MEMSET = c"gpumem_memset": fn(*mut c_void, i32, usize) -> Status;
    MEMSET_ASYNC = c"gpumem_memset_async": fn(*mut c_void, i32, usize, *mut c_void) -> Status;
}

fn in_library(name: &CStr) -> *mut c_void {
    // SAFETY: the result is only an address.
    Library::get().and_then(|library| unsafe { library.function(name) }).unwrap_or_default()
}

pub fn allocate_device(bytes: usize) -> Option<*mut c_void> {
    allocate(MALLOC.get()?, bytes)
}

pub fn allocate_pinned(bytes: usize) -> Option<*mut c_void> {
    allocate(MALLOC_PINNED.get()?, bytes)
}

fn allocate(
    malloc: unsafe extern "C" fn(&mut *mut c_void, usize) -> Status,
    bytes: usize,
) -> Option<*mut c_void> {
    let mut block = std::ptr::null_mut();
    // SAFETY: `block` is writable.
    (unsafe { malloc(&mut block, bytes) } == SUCCESS).then_some(block)
}

/// Frees `ptr` if it is the library's block of this family, which must not be `OnStream`.
pub fn free(family: Free, ptr: *mut c_void) -> Outcome {
    debug_assert!(!matches!(family, Free::OnStream(_)));
    if ptr.is_null() {
        return Outcome::Done;
    }
    // SAFETY: no stream is passed.
    Library::table().map_or(Outcome::NotOurs, |table| unsafe { (table.free)(family, ptr as usize) })
}

/// The current device's free and total bytes. A thread with no context gets what `cudaMalloc` would give it.
pub fn memory_info() -> Option<(usize, usize)> {
    let (mut free, mut total) = (0, 0);
    // SAFETY: both are writable.
    (unsafe { MEM_INFO.get()?(&mut free, &mut total) } == SUCCESS).then_some((free, total))
}

/// Fills a range in the order of `stream`. Without one, does it on the legacy stream and waits.
///
/// # Safety
/// The range is writable until the work is done, and the stream is valid.
pub unsafe fn fill(ptr: *mut c_void, value: i32, bytes: usize, stream: Option<*mut c_void>) -> Code {
    // SAFETY: the caller vouches for the range and the stream.
    let status = unsafe {
        match stream {
            Some(stream) => MEMSET_ASYNC.get().map(|memset| memset(ptr, value, bytes, stream)),
            None => MEMSET.get().map(|memset| memset(ptr, value, bytes)),
        }
    };
    match status {
        Some(SUCCESS) => Code::Success,
        Some(INVALID_VALUE) => Code::InvalidPointer,
        _ => Code::Unknown,
    }
}
