//! A thread of the library's own.

use super::pages::Reserved;
use crate::units::MIB;
use std::ffi::{CStr, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::time::{Duration, SystemTime};

/// A thread takes over 70 MiB of addresses, for its stack and its share of `malloc`. Under `ulimit -v`, the program
/// needs them more unless this many are left.
const ADDRESSES_TO_SPARE: usize = 2048 * MIB;

type Body = Box<dyn FnOnce() + Send>;

/// A thread that takes no signal.
pub struct Thread(libc::pthread_t);

impl Thread {
    /// `body` must not panic.
    pub fn spawn(name: &CStr, body: impl FnOnce() + Send + 'static) -> io::Result<Self> {
        extern "C" fn run(body: *mut c_void) -> *mut c_void {
            // SAFETY: `spawn` made the pointer with `Box::into_raw`, for this thread alone.
            let body = unsafe { Box::from_raw(body.cast::<Body>()) };
            body();
            null_mut()
        }
        drop(Reserved::new(ADDRESSES_TO_SPARE).map_err(|_| io::Error::other("few addresses are left"))?);
        let body = Box::into_raw(Box::new(Box::new(body) as Body));
        let (mut all, mut before, mut thread) = (MaybeUninit::uninit(), MaybeUninit::uninit(), 0);
        // SAFETY: each signal set is written before it is read, and the body goes to the thread or is taken back.
        unsafe {
            // A new thread inherits the mask, so there is no moment at which it could take a signal.
            libc::sigfillset(all.as_mut_ptr());
            libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
            let code = libc::pthread_create(&mut thread, std::ptr::null(), run, body.cast());
            libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), null_mut());
            if code != 0 {
                drop(Box::from_raw(body));
                return Err(io::Error::from_raw_os_error(code));
            }
            libc::pthread_setname_np(thread, name.as_ptr());
        }
        Ok(Self(thread))
    }

    /// Waits for the thread to end, but no longer than `patience`.
    pub fn join_within(self, patience: Duration) {
        let end = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + patience;
        let end = libc::timespec { tv_sec: end.as_secs() as _, tv_nsec: end.subsec_nanos().into() };
        // SAFETY: the thread has not been joined, and is consumed here.
        unsafe { libc::pthread_timedjoin_np(self.0, null_mut(), &end) };
    }
}
