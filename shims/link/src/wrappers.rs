//! Reaching the driver through other libraries' wrappers.
//!
//! An MPI library or a quota may export a function under the name of one of the driver's memory functions. It would
//! have seen the program's own allocations and frees, so it must see the real ones that are made in their place.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::OnceLock;

type Free = unsafe extern "C" fn(address: u64) -> c_int;

const FREE: &CStr = c"cuMemFree_v2";

struct WrappedFree {
    wrapper: Free,
    direct: Free,
}

static WRAPPED_FREE: OnceLock<WrappedFree> = OnceLock::new();

/// As `dlsym` on the driver, but gives the wrapper of a memory function that has one.
///
/// # Safety
/// `driver` is the driver's open handle, and `name` is a C string.
pub unsafe extern "C" fn driver_function(driver: *mut c_void, name: *const c_char) -> *mut c_void {
    // SAFETY: the caller vouches for both.
    let (direct, name) = unsafe { (libc::dlsym(driver, name), CStr::from_ptr(name)) };
    if direct.is_null() || !name.to_bytes().starts_with(b"cuMem") {
        return direct;
    }
    // SAFETY: the name is a C string.
    let mut wrapper = unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) };
    if is_import_stub(wrapper as usize) {
        // SAFETY: the name is a C string.
        wrapper = unsafe { libc::dlsym(libc::RTLD_NEXT, name.as_ptr()) };
    }
    if wrapper.is_null() {
        // SAFETY: `dlerror` has no preconditions. The failure would otherwise turn up in the program's next one.
        unsafe { libc::dlerror() };
        return direct;
    }
    if name != FREE || wrapper == direct {
        return wrapper;
    }
    // SAFETY: both have the type of the driver's function.
    let typed = |function| unsafe { std::mem::transmute::<*mut c_void, Free>(function) };
    WRAPPED_FREE.get_or_init(|| WrappedFree { wrapper: typed(wrapper), direct: typed(direct) });
    free_through_wrapper as *mut c_void
}

/// Whether a look-up has found only the stub by which a program that is not position independent calls a function. It
/// stands for the function once the program has taken that function's address.
pub fn is_import_stub(function: usize) -> bool {
    const RTLD_DL_SYMENT: c_int = 1;
    const SHN_UNDEF: u16 = 0;
    let mut symbol: *const libc::Elf64_Sym = std::ptr::null();
    // SAFETY: the call fills plain data, and gives NULL or an entry of a loaded object's symbol table.
    unsafe {
        libc::dladdr1(function as _, &mut std::mem::zeroed(), (&raw mut symbol).cast(), RTLD_DL_SYMENT);
        symbol.as_ref().is_some_and(|symbol| symbol.st_shndx == SHN_UNDEF)
    }
}

unsafe extern "C" fn free_through_wrapper(address: u64) -> c_int {
    let WrappedFree { wrapper, direct } = WRAPPED_FREE.wait();
    // SAFETY: the caller has met the driver's conditions.
    unsafe {
        let code = wrapper(address);
        if has_missed_the_driver(FREE, code) { direct(address) } else { code }
    }
}

/// Whether a call that a wrapper has failed with this `CUresult` should be made again, straight to the driver.
///
/// MPICH's wrapper of `cuMemFree_v2` goes on to the 32-bit `cuMemFree`, which refuses the call.
pub fn has_missed_the_driver(name: &CStr, code: c_int) -> bool {
    const INVALID_CONTEXT: c_int = 201;
    code == INVALID_CONTEXT && name == FREE
}
