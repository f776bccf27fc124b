//! Reaching the driver through other libraries' wrappers.
//!
//! An MPI library or a quota may export a function under the name of one of the driver's memory functions. It would
//! have seen the program's own allocations and frees, so it must see the real ones that are made in their place.

use crate::elf::Object;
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
    let wrapper = past_import_stub(unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) } as usize, name);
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

/// What a look-up of the driver's function `name` has really found, or NULL for the driver's own.
///
/// Once a program that is not position independent takes a function's address, its own stub stands for that function.
pub fn past_import_stub(function: usize, name: &CStr) -> *mut c_void {
    if !is_import_stub(function) {
        return function as _;
    }
    // SAFETY: the stub is the program's, which was therefore started with the driver or another definition.
    unsafe {
        let libraries =
            Object::around(function as _).into_iter().flat_map(|program| program.onwards().skip(1));
        let mut before_driver = libraries.take_while(|library| library.soname() != Some(c"libcuda.so.1"));
        before_driver.find_map(|library| library.function(name)).unwrap_or(std::ptr::null_mut())
    }
}

fn is_import_stub(function: usize) -> bool {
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
