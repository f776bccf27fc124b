//! Where a call goes from a hook: wherever the program's own call would have gone without the preload.
//!
//! Other libraries hook the driver too. A *wrapper*, such as MPICH's, exports a function under the driver's name, and
//! sees only callers that are linked to that name. A quota also answers `dlsym`, and so sees everyone. The library's
//! real allocations and frees follow the call that caused them:
//!
//! | The thread is in | A real call goes to |
//! |---|---|
//! | a hook that the program looked up | what that look-up would have given |
//! | a hook that the program is linked to | the next wrapper, or else the above |
//! | no hook: the program called the library | the first wrapper, or else the above |
//!
//! So no call goes back up to a wrapper that the thread is already inside, and whose lock it may hold.

use crate::abi::{Code, NOT_INITIALIZED};
use crate::glibc::{self, Dlsym};
use crate::late_libraries::keep_loaded;
use gpumem_link::elf::Object;
use gpumem_link::wrappers::{has_missed_the_driver, past_import_stub};
use gpumem_link::{Cached, REAL_DLSYM_SYMBOL};
use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

pub type Function = NonNull<c_void>;

/// How a hook was reached.
#[derive(Clone, Copy)]
pub enum Entry {
    /// By its exported name.
    Linked,
    /// Through `dlsym` or `cuGetProcAddress`.
    LookedUp,
}

/// What a thread is doing, as far as the preload knows.
#[derive(Clone, Copy)]
enum Activity {
    Nothing,
    Hook(&'static Chain, Entry),
    /// One of the library's own calls to the driver.
    RealCall,
}

thread_local! {
    static ACTIVITY: Cell<Activity> = const { Cell::new(Activity::Nothing) };
}

#[inline(always)]
fn during<T>(activity: Activity, work: impl FnOnce() -> T) -> T {
    let outer = ACTIVITY.replace(activity);
    let result = work();
    ACTIVITY.set(outer);
    result
}

/// The functions that can stand behind one of the driver's names.
pub struct Chain {
    /// The driver's exported name, such as `cuMemAlloc_v2`.
    pub symbol: &'static CStr,
    /// What the program's look-up gave, which need not be the exported symbol.
    looked_up: Cached,
    by_name: Cached,
    in_driver: Cached,
    next: Cached,
    first: Cached,
    has_linked_caller: AtomicBool,
}

impl Chain {
    pub const fn new(symbol: &'static CStr) -> Self {
        let (looked_up, by_name, in_driver) = (Cached::new(), Cached::new(), Cached::new());
        let (next, first) = (Cached::new(), Cached::new());
        Self { symbol, looked_up, by_name, in_driver, next, first, has_linked_caller: AtomicBool::new(false) }
    }

    /// The driver's own function. `None` if it has none, or the program has not loaded it.
    pub fn in_driver(&self) -> Option<Function> {
        self.in_driver.get(|| ask_driver(glibc::dlsym(), self.symbol))
    }

    /// What `dlsym` on the driver would give the program without the preload.
    pub fn by_name(&self) -> Option<Function> {
        self.by_name.get(|| driver_symbol(self.symbol))
    }

    /// Notes the function that a hook has replaced in the answer to a look-up.
    pub fn note_looked_up(&self, function: *mut c_void) {
        self.looked_up.get(|| function);
    }

    /// Where a hook that was reached this way goes on to.
    #[inline]
    pub fn after_hook(&self, entry: Entry) -> Option<Function> {
        if matches!(entry, Entry::Linked) && !self.has_linked_caller.load(Acquire) {
            self.note_linked_caller();
        }
        self.after(entry)
    }

    /// The first linked caller may have brought a wrapper along, long after the library had its real calls looked up.
    #[cold]
    fn note_linked_caller(&self) {
        // A wrapper's call may be under a pool's lock.
        if !self.is_called_by_wrapper() {
            if let Some(next) = NonNull::new(next_wrapper(self.symbol)).inspect(keep_loaded) {
                self.next.set(next);
            }
            self.has_linked_caller.store(true, Release);
        }
    }

    #[inline]
    fn after(&self, entry: Entry) -> Option<Function> {
        let wrapper = match entry {
            Entry::Linked => self.wrapper(&self.next, next_wrapper),
            Entry::LookedUp => None,
        };
        wrapper.or_else(|| self.looked_up.get(null_mut)).or_else(|| self.by_name())
    }

    /// Whether a call of this function comes from a wrapper that the preload has called. It is then the wrapper's way
    /// to the driver, or its question about a real block, and is passed on.
    #[inline]
    pub fn is_called_by_wrapper(&self) -> bool {
        match ACTIVITY.get() {
            Activity::Nothing => false,
            // A hook of another function may be running the program's own callback.
            Activity::Hook(outer, _) => std::ptr::eq(outer, self),
            Activity::RealCall => true,
        }
    }

    #[inline(always)]
    pub fn run_hook(&'static self, entry: Entry, body: impl FnOnce() -> Code) -> Code {
        during(Activity::Hook(self, entry), body)
    }

    /// Makes one of the library's real calls. `call` calls the function that it is given.
    #[inline]
    pub fn real_call(&self, call: impl Fn(Function) -> Code) -> Code {
        let function = match ACTIVITY.get() {
            Activity::Nothing => self.outermost(),
            Activity::Hook(_, entry) => self.after(entry),
            Activity::RealCall => self.after(Entry::LookedUp),
        };
        let Some(function) = function else { return NOT_INITIALIZED };
        during(Activity::RealCall, || {
            let code = call(function);
            match self.after(Entry::LookedUp) {
                Some(direct) if direct != function && has_missed_the_driver(self.symbol, code) => {
                    call(direct)
                }
                _ => code,
            }
        })
    }

    /// Looks up all that a real call needs. That takes the loader's lock, which must not be wanted under a pool's.
    pub fn prepare_real_calls(&self) {
        self.first_wrapper();
        self.after(Entry::Linked);
    }

    /// Whether another library gets the real calls before the driver does.
    pub fn is_wrapped(&self) -> bool {
        self.first_wrapper().or_else(|| self.wrapper(&self.next, next_wrapper)).is_some()
            || self.by_name() != self.in_driver()
    }

    /// Where a call goes that no hook has caused.
    fn outermost(&self) -> Option<Function> {
        self.first_wrapper().or_else(|| self.after(Entry::Linked))
    }

    /// The wrapper that comes before the preload.
    fn first_wrapper(&self) -> Option<Function> {
        self.wrapper(&self.first, |name| {
            let first = past_import_stub(glibc::first_definition(name) as usize, name);
            if is_ours(first) { null_mut() } else { first }
        })
    }

    /// What `find` gives, unless that is just the driver.
    #[inline]
    fn wrapper(&self, cache: &Cached, find: impl FnOnce(&CStr) -> *mut c_void) -> Option<Function> {
        let found = cache.get(|| {
            let found = NonNull::new(find(self.symbol)).inspect(keep_loaded);
            found.or_else(|| self.in_driver()).map_or(null_mut(), NonNull::as_ptr)
        });
        found.filter(|&found| Some(found) != self.in_driver())
    }
}

/// Whether an address is in the preload.
pub fn is_ours(address: *const c_void) -> bool {
    // SAFETY: the objects are only compared.
    unsafe { Object::around(address) == Object::this() }
}

static DRIVER: Cached = Cached::new();

/// Whether any call or look-up of the driver's functions has come to the preload.
pub fn has_met_driver() -> bool {
    DRIVER.get(null_mut).is_some()
}

/// The driver's handle, if the program has loaded it. It is never closed.
pub fn driver() -> Option<NonNull<c_void>> {
    // SAFETY: the name is a C string.
    DRIVER.get(|| unsafe { libc::dlopen(c"libcuda.so.1".as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) })
}

fn ask_driver(dlsym: Dlsym, symbol: &CStr) -> *mut c_void {
    // SAFETY: the handle is open.
    driver().map_or(null_mut(), |driver| unsafe { glibc::quietly(dlsym, driver.as_ptr(), symbol) })
}

/// What `dlsym` on the driver would give the program without the preload, or NULL if the driver is not loaded.
pub fn driver_symbol(symbol: &CStr) -> *mut c_void {
    ask_driver(next_dlsym(), symbol)
}

/// The next definition of a name. A second copy of the preload is passed over: it would lead back into the library.
fn next_wrapper(name: &CStr) -> *mut c_void {
    let next = glibc::next_definition(name);
    // SAFETY: the object has just been found in the search order, and is only read here.
    let object = unsafe { Object::around(next) };
    if object.is_some_and(|object| object.function(REAL_DLSYM_SYMBOL).is_some()) { null_mut() } else { next }
}

/// The `dlsym` that the program would have called: another hook's, or else glibc's.
pub fn next_dlsym() -> Dlsym {
    static NEXT: Cached = Cached::new();
    let find = || NonNull::new(next_wrapper(c"dlsym")).map_or(glibc::dlsym() as *mut c_void, NonNull::as_ptr);
    // SAFETY: every `dlsym` has this type.
    NEXT.get(find)
        .map_or_else(glibc::dlsym, |next| unsafe { std::mem::transmute::<*mut c_void, Dlsym>(next.as_ptr()) })
}
