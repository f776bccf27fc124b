//! Declaring a hook, and finding the driver function behind it.

use crate::dlsym;
use gpumem_link::Cached;
use std::ffi::{CStr, c_int, c_void};

/// A `CUresult`.
pub type Code = c_int;
/// A `CUdeviceptr`.
pub type DevicePointer = usize;
/// Any of the driver's opaque handles.
pub type Handle = *mut c_void;

pub const SUCCESS: Code = 0;
pub const INVALID_VALUE: Code = 1;
pub const OUT_OF_MEMORY: Code = 2;
pub const NOT_INITIALIZED: Code = 3;

/// The stream that a `_ptsz` function takes `stream` for.
pub fn per_thread(stream: Handle) -> Handle {
    if stream.is_null() { 2 as Handle } else { stream }
}

pub struct Hook {
    /// The driver's exported name, such as `cuMemAlloc_v2`.
    pub symbol: &'static CStr,
    /// The CUDA version that introduced this symbol's ABI.
    pub abi: c_int,
    pub replacement: *const c_void,
    /// The driver's function, once it is known.
    pub real: &'static Cached,
}

// SAFETY: the pointer is to code.
unsafe impl Sync for Hook {}

impl Hook {
    /// The name that `cuGetProcAddress` knows it by.
    pub fn base_name(&self) -> &[u8] {
        self.symbol.to_bytes().split(|&byte| byte == b'_').next().unwrap_or_default()
    }

    /// Whether a NULL stream means the per-thread stream to it.
    pub fn is_per_thread(&self) -> bool {
        self.symbol.to_bytes().ends_with(b"_ptsz")
    }
}

/// The driver's own `symbol`, or NULL if the program has not loaded the driver.
pub fn driver_symbol(symbol: &CStr) -> *mut c_void {
    static DRIVER: Cached = Cached::new();
    // SAFETY: the names are C strings, and the handle is never closed.
    unsafe {
        let driver =
            DRIVER.get(|| libc::dlopen(c"libcuda.so.1".as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD));
        driver.map_or(std::ptr::null_mut(), |driver| dlsym::real()(driver.as_ptr(), symbol.as_ptr()))
    }
}

macro_rules! c_name {
    ($name:ident) => {
        const {
            match std::ffi::CStr::from_bytes_with_nul(concat!(stringify!($name), "\0").as_bytes()) {
                Ok(name) => name,
                Err(_) => unreachable!(),
            }
        }
    };
}

/// The driver's function `$name`, or a return from the enclosing hook if there is none.
macro_rules! driver {
    ($name:ident($($type:ty),*)) => {{
        static FUNCTION: gpumem_link::Cached = gpumem_link::Cached::new();
        driver!(FUNCTION, $name($($type),*))
    }};
    ($cache:path, $name:ident($($type:ty),*)) => {{
        let Some(function) = $cache.get(|| $crate::hook::driver_symbol(c_name!($name))) else {
            return $crate::hook::NOT_INITIALIZED;
        };
        std::mem::transmute::<*mut std::ffi::c_void, unsafe extern "C" fn($($type),*) -> $crate::hook::Code>(function.as_ptr())
    }};
}

/// Exports hooks, and lists them in `HOOKS`. In each body, the name between the bars is the driver's function.
macro_rules! hooks {
    ($($abi:literal fn $name:ident($($argument:ident: $type:ty),*) |$real:ident| $body:expr;)+) => {
        #[allow(non_upper_case_globals)]
        mod found {
            $(pub static $name: gpumem_link::Cached = gpumem_link::Cached::new();)+
        }

        /// The exported names can be taken by an earlier library, so the table uses these.
        mod own {
            use super::*;
            $(pub unsafe extern "C" fn $name($($argument: $type),*) -> $crate::hook::Code {
                // SAFETY: the signature is the driver's, and the caller has met the driver's conditions.
                unsafe {
                    let $real = driver!(found::$name, $name($($type),*));
                    $body
                }
            })+
        }

        $(#[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> $crate::hook::Code {
            // SAFETY: as above.
            unsafe { own::$name($($argument),*) }
        })+

        pub static HOOKS: &[$crate::hook::Hook] =
            &[$($crate::hook::Hook {
                symbol: c_name!($name),
                abi: $abi,
                replacement: own::$name as *const _,
                real: &found::$name,
            }),+];
    };
}
