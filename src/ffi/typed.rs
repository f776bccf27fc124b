//! Arrays. The header's typed forms are inline wrappers of this call, written by `tests/header.rs`.

use super::boundary::allocation;
use super::query::{gpumem_kind, kind_from};
use super::status::gpumem_status;
use crate::driver::Memory;
use crate::error::fail;
use crate::runtime::{Kind, cpu, plain};
use std::ffi::c_void;

/// Allocates `count` elements of `element_bytes` each, as the plain call for that kind of memory does.
///
/// `ptr` is the address of a pointer of any type, which needs no cast. A product that does not fit in size_t is
/// GPUMEM_ERROR_SIZE_OVERFLOW. The typed forms, such as gpumem_dmalloc(), are short for this call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpumem_malloc_array(
    ptr: *mut c_void,
    count: usize,
    element_bytes: usize,
    kind: gpumem_kind,
) -> gpumem_status {
    let allocate = || {
        let kind = kind_from(kind)?;
        let Some(bytes) = count.checked_mul(element_bytes) else {
            fail!(SizeOverflow, "the size of {count} elements of {element_bytes} bytes overflows");
        };
        match kind {
            Kind::Device => plain::allocate(Memory::Device, bytes, None),
            Kind::Managed => plain::allocate(Memory::Managed, bytes, None),
            Kind::Pinned => plain::allocate(Memory::PORTABLE_PINNED, bytes, None),
            Kind::Cpu => cpu::allocate(bytes),
        }
    };
    // SAFETY: the C caller vouches for `ptr`.
    unsafe { allocation("gpumem_malloc_array", ptr.cast(), allocate) }
}
