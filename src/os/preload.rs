//! What the library asks of the preload, if the process has it.

use gpumem_link::gate::{GATES_SYMBOL, Gates};
use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static HAS_CALLER: AtomicBool = AtomicBool::new(false);

/// Notes that a shim has asked this copy of the library for its table.
pub fn note_caller() {
    HAS_CALLER.store(true, SeqCst);
}

/// Whether the preload puts the program's questions about pointers to this copy of the library. The driver must be
/// loaded.
pub fn corrects_queries() -> bool {
    // Asking makes the preload fetch its table, from whichever copy it uses.
    gates().is_some() && (reports_every_capture() || HAS_CALLER.load(SeqCst))
}

/// Whether the preload sees every graph capture begin, and reports it to this copy of the library. A copy that is
/// linked statically hears nothing. The driver must be loaded.
pub fn reports_every_capture() -> bool {
    // SAFETY: the preload exports a function of this type under that name.
    let follows_captures: Option<extern "C" fn() -> bool> =
        unsafe { std::mem::transmute(exported(gpumem_link::FOLLOWS_CAPTURES_SYMBOL)) };
    follows_captures.is_some_and(|ask| ask()) && HAS_CALLER.load(SeqCst)
}

/// Whether the preload sends the real calls of a driver's function through another library's wrapper. `None` without
/// the preload. The driver must be loaded.
pub fn is_wrapped(name: &CStr) -> Option<bool> {
    // SAFETY: the preload exports a function of this type under that name, which takes a C string.
    unsafe {
        let ask: Option<unsafe extern "C" fn(*const c_char) -> bool> =
            std::mem::transmute(exported(gpumem_link::IS_WRAPPED_SYMBOL));
        ask.map(|ask| ask(name.as_ptr()))
    }
}

/// The gates that the program's calls pass, if it has the preload.
pub fn gates() -> Option<&'static Gates> {
    // SAFETY: the preload exports a function of this type under that name, and is never unloaded.
    let find: Option<extern "C" fn() -> &'static Gates> =
        unsafe { std::mem::transmute(exported(GATES_SYMBOL)) };
    find.map(|find| find())
}

/// NULL without the preload.
fn exported(name: &CStr) -> *mut c_void {
    // SAFETY: the name is a C string.
    unsafe {
        let symbol = libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr());
        // A failed look-up would otherwise turn up in the program's next `dlerror`.
        libc::dlerror();
        symbol
    }
}
