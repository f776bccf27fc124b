//! What the library asks of the preload, if the process has it.

use gpumem_link::gate::{GATES_SYMBOL, Gates};
use std::ffi::{CStr, c_void};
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
    // SAFETY: the symbol is such a question.
    unsafe { ask(gpumem_link::FOLLOWS_CAPTURES_SYMBOL) == Some(true) && HAS_CALLER.load(SeqCst) }
}

/// Whether the preload sends real frees through another library's wrapper. The driver must be loaded.
pub fn is_free_wrapped() -> Option<bool> {
    // SAFETY: the symbol is such a question.
    unsafe { ask(gpumem_link::IS_FREE_WRAPPED_SYMBOL) }
}

/// `None` without the preload.
///
/// # Safety
/// The preload exports `question` as a `bool (void)`.
unsafe fn ask(question: &CStr) -> Option<bool> {
    // SAFETY: the caller vouches for the type.
    let function = unsafe {
        let symbol = libc::dlsym(libc::RTLD_DEFAULT, question.as_ptr());
        // A failed look-up would otherwise turn up in the program's next `dlerror`.
        libc::dlerror();
        std::mem::transmute::<*mut c_void, Option<extern "C" fn() -> bool>>(symbol)
    };
    function.map(|function| function())
}

/// The gates that the program's calls pass, if it has the preload.
pub fn gates() -> Option<&'static Gates> {
    // SAFETY: the preload exports a function of this type under that name, and is never unloaded.
    let find = unsafe {
        let symbol = libc::dlsym(libc::RTLD_DEFAULT, GATES_SYMBOL.as_ptr());
        std::mem::transmute::<*mut c_void, Option<extern "C" fn() -> &'static Gates>>(symbol)
    };
    find.map(|find| find())
}
