//! The command's own calls to the CUDA driver: questions for `info`, and contexts and streams for `replay`.

use crate::installation::owned;
use std::ffi::{CStr, c_char, c_void};

/// An error is a sentence for the user.
pub type Result<T> = std::result::Result<T, String>;

/// A context, a stream or an event.
pub type Handle = usize;

const STREAM_NON_BLOCKING: u32 = 1;
const EVENT_DISABLE_TIMING: u32 = 2;
const COMPUTE_MODE: i32 = 20;
const COMPUTE_CAPABILITY_MAJOR: i32 = 75;
const COMPUTE_CAPABILITY_MINOR: i32 = 76;
const VIRTUAL_MEMORY_MANAGEMENT: i32 = 102;

pub struct Device {
    pub name: String,
    pub bytes: usize,
    pub capability: (i32, i32),
    pub compute_mode: &'static str,
    pub has_vmm: bool,
}

/// `libcuda.so.1`, which is never unloaded.
pub struct Driver(*mut c_void);

/// Calls a driver function, whose parameters have the given types. It must be used in an `unsafe` block.
macro_rules! call {
    ($driver:expr, $name:literal, $($argument:expr => $type:ty),+) => {{
        let function = std::mem::transmute::<*mut c_void, unsafe extern "C" fn($($type),+) -> i32>;
        let status = function($driver.symbol($name)?)($($argument),+);
        $driver.check($name, status)
    }};
}

impl Driver {
    pub fn load() -> Result<Self> {
        // SAFETY: the name is a C string, and after a failure so is `dlerror`'s result.
        unsafe {
            let handle = libc::dlopen(c"libcuda.so.1".as_ptr(), libc::RTLD_NOW);
            if handle.is_null() { Err(owned(libc::dlerror())) } else { Ok(Self(handle)) }
        }
    }

    /// The newest CUDA version that the driver supports, as major and minor.
    pub fn version(&self) -> Result<(i32, i32)> {
        let mut version = 0;
        // SAFETY: the signature is cuda.h's.
        unsafe { call!(self, c"cuDriverGetVersion", &mut version => *mut i32) }?;
        Ok((version / 1000, version % 1000 / 10))
    }

    /// Initialises the driver, and counts the visible devices.
    pub fn start(&self) -> Result<i32> {
        let mut count = 0;
        // SAFETY: the signatures are cuda.h's.
        unsafe {
            call!(self, c"cuInit", 0 => u32)?;
            call!(self, c"cuDeviceGetCount", &mut count => *mut i32)?;
        }
        Ok(count)
    }

    pub fn device(&self, ordinal: i32) -> Result<Device> {
        const NAME_BYTES: usize = 256;
        let (mut device, mut bytes, mut name) = (0, 0, [0; NAME_BYTES + 1]);
        // SAFETY: the signatures are cuda.h's, and the name's last byte stays NUL.
        let name = unsafe {
            call!(self, c"cuDeviceGet", &mut device => *mut i32, ordinal => i32)?;
            call!(self, c"cuDeviceTotalMem_v2", &mut bytes => *mut usize, device => i32)?;
            call!(self, c"cuDeviceGetName", name.as_mut_ptr() => *mut c_char, NAME_BYTES as i32 => i32, device => i32)?;
            owned(name.as_ptr())
        };
        let attribute = |which| self.attribute(device, which);
        Ok(Device {
            name,
            bytes,
            capability: (attribute(COMPUTE_CAPABILITY_MAJOR)?, attribute(COMPUTE_CAPABILITY_MINOR)?),
            compute_mode: match attribute(COMPUTE_MODE)? {
                0 => "default",
                2 => "prohibited",
                3 => "exclusive",
                _ => "unknown",
            },
            has_vmm: attribute(VIRTUAL_MEMORY_MANAGEMENT)? != 0,
        })
    }

    pub fn primary_context(&self, ordinal: i32) -> Result<Handle> {
        let (mut device, mut context) = (0, 0);
        // SAFETY: the signatures are cuda.h's.
        unsafe {
            call!(self, c"cuDeviceGet", &mut device => *mut i32, ordinal => i32)?;
            call!(self, c"cuDevicePrimaryCtxRetain", &mut context => *mut Handle, device => i32)?;
        }
        Ok(context)
    }

    pub fn set_context(&self, context: Handle) -> Result<()> {
        // SAFETY: the signature is cuda.h's, and the command never releases a context.
        unsafe { call!(self, c"cuCtxSetCurrent", context => Handle) }
    }

    pub fn create_stream(&self) -> Result<Handle> {
        let mut stream = 0;
        // SAFETY: the signature is cuda.h's.
        unsafe { call!(self, c"cuStreamCreate", &mut stream => *mut Handle, STREAM_NON_BLOCKING => u32) }?;
        Ok(stream)
    }

    pub fn create_event(&self) -> Result<Handle> {
        let mut event = 0;
        // SAFETY: the signature is cuda.h's.
        unsafe { call!(self, c"cuEventCreate", &mut event => *mut Handle, EVENT_DISABLE_TIMING => u32) }?;
        Ok(event)
    }

    /// Makes the stream `later` wait for what `earlier` has been given so far.
    ///
    /// # Safety
    /// The three handles are live.
    pub unsafe fn order(&self, earlier: Handle, later: Handle, event: Handle) -> Result<()> {
        // SAFETY: the signatures are cuda.h's, and the caller vouches for the handles.
        unsafe {
            call!(self, c"cuEventRecord", event => Handle, earlier => Handle)?;
            call!(self, c"cuStreamWaitEvent", later => Handle, event => Handle, 0 => u32)
        }
    }

    fn attribute(&self, device: i32, which: i32) -> Result<i32> {
        let mut value = 0;
        // SAFETY: the signature is cuda.h's.
        unsafe { call!(self, c"cuDeviceGetAttribute", &mut value => *mut i32, which => i32, device => i32) }?;
        Ok(value)
    }

    fn symbol(&self, name: &CStr) -> Result<*mut c_void> {
        // SAFETY: the handle is open, and the name is a C string.
        let found = unsafe { libc::dlsym(self.0, name.as_ptr()) };
        if found.is_null() { Err(format!("the driver has no {}", name.to_string_lossy())) } else { Ok(found) }
    }

    fn check(&self, function: &CStr, status: i32) -> Result<()> {
        if status == 0 {
            return Ok(());
        }
        let mut name = std::ptr::null();
        // SAFETY: the signature is cuda.h's, and on success the name is a static C string.
        let error = unsafe {
            let get_name: unsafe extern "C" fn(i32, *mut *const c_char) -> i32 =
                std::mem::transmute(self.symbol(c"cuGetErrorName")?);
            if get_name(status, &mut name) == 0 { owned(name) } else { format!("error {status}") }
        };
        Err(format!("{} gave {error}", function.to_string_lossy()))
    }
}
