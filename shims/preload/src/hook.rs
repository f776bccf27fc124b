//! Declaring a hook, and finding the driver function behind it.

use crate::chain::Chain;
use std::ffi::{c_int, c_void};

pub struct Hook {
    pub chain: &'static Chain,
    /// The CUDA version that introduced this symbol's ABI.
    pub abi: c_int,
    /// What the program's look-up gets.
    pub for_program: *const c_void,
    /// What the library's look-up gets: a function that makes the real call.
    pub for_library: *const c_void,
}

// SAFETY: the pointers are to code.
unsafe impl Sync for Hook {}

impl Hook {
    /// Whether a NULL stream means the per-thread stream to it.
    pub fn is_per_thread(&self) -> bool {
        [b"_ptsz", b"_ptds"].into_iter().any(|suffix| self.chain.symbol.to_bytes().ends_with(suffix))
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

/// The function at an address, as one of the driver's with these parameters.
macro_rules! typed {
    ($function:expr, $($type:ty),*) => {
        std::mem::transmute::<*mut std::ffi::c_void, unsafe extern "C" fn($($type),*) -> $crate::abi::Code>($function.as_ptr())
    };
}

/// Calls the driver's function `$name`, past the hooks. Each argument is followed by its C type.
macro_rules! driver {
    ($name:ident($($argument:expr => $type:ty),*)) => {{
        static FUNCTION: gpumem_link::Cached = gpumem_link::Cached::new();
        match FUNCTION.get(|| $crate::chain::driver_symbol(c_name!($name))) {
            Some(function) => typed!(function, $($type),*)($($argument),*),
            None => $crate::abi::NOT_INITIALIZED,
        }
    }};
}

/// Exports hooks, and lists them in `HOOKS`. In each body, the name between the bars is the function to go on to.
///
/// A wrapper's call skips the body, unless the list starts with `also_for_wrappers;`.
macro_rules! hooks {
    (also_for_wrappers; $($hooks:tt)+) => { hooks! { @list true; $($hooks)+ } };
    (@list $also_for_wrappers:literal;
     $($abi:literal fn $name:ident($($argument:ident: $type:ty),*) |$real:ident| $body:expr;)+) => {
        #[allow(non_upper_case_globals)]
        mod chains {
            $(pub static $name: $crate::chain::Chain = $crate::chain::Chain::new(c_name!($name));)+
        }

        #[allow(clippy::too_many_arguments)]
        mod bodies {
            use super::*;
            $(#[inline]
            pub unsafe fn $name(entry: $crate::chain::Entry, $($argument: $type),*) -> $crate::abi::Code {
                let Some(function) = chains::$name.after_hook(entry) else { return $crate::abi::NOT_INITIALIZED };
                // SAFETY: the signature is the driver's, and the caller has met the driver's conditions.
                unsafe {
                    let $real = typed!(function, $($type),*);
                    let body = || $body;
                    if !chains::$name.is_called_by_wrapper() {
                        chains::$name.run_hook(entry, body)
                    } else if $also_for_wrappers {
                        body()
                    } else {
                        $real($($argument),*)
                    }
                }
            })+
        }

        $(#[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> $crate::abi::Code {
            // SAFETY: as above.
            unsafe { bodies::$name($crate::chain::Entry::Linked, $($argument),*) }
        })+

        pub static HOOKS: &[$crate::hook::Hook] = &[$({
            unsafe extern "C" fn for_program($($argument: $type),*) -> $crate::abi::Code {
                // SAFETY: as above.
                unsafe { bodies::$name($crate::chain::Entry::LookedUp, $($argument),*) }
            }
            unsafe extern "C" fn for_library($($argument: $type),*) -> $crate::abi::Code {
                // SAFETY: as above.
                chains::$name.real_call(|function| unsafe { typed!(function, $($type),*)($($argument),*) })
            }
            $crate::hook::Hook {
                chain: &chains::$name,
                abi: $abi,
                for_program: for_program as *const _,
                for_library: for_library as *const _,
            }
        }),+];
    };
    ($($hooks:tt)+) => { hooks! { @list false; $($hooks)+ } };
}
