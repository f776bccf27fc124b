//! `cuGetProcAddress`: functions by base name and ABI version.

use std::ffi::{CStr, c_char, c_void};

use super::call::Call;
use super::{Out, all_exports, put_optional, required};
use crate::error::{Result, Status, require, valid};

const PER_THREAD_DEFAULT_STREAM: u64 = 2;

/// From these versions on, the name means an ABI that the simulator lacks.
const SUPERSEDED: [(&str, i32); 4] = [
    ("cuCtxCreate", 11040),
    ("cuStreamGetCaptureInfo", 12030),
    ("cuStreamGetCtx", 12050),
    ("cuCtxGetDevice", 13000),
];

/// A `CUdriverProcAddressQueryResult`.
#[derive(PartialEq, Eq)]
enum Outcome {
    Found = 0,
    NoSuchName = 1,
    VersionTooOld = 2,
}

fn base_name(exported: &str) -> &str {
    exported.split_once("_v").map_or(exported, |(base, _)| base)
}

/// # Safety
/// `name` is NULL or a C string.
unsafe fn resolve(
    call: &Call,
    name: *const c_char,
    function: Out<*const c_void>,
    version: i32,
    flags: u64,
) -> Result<Outcome> {
    let function = required(function)?;
    *function = std::ptr::null();
    valid(!name.is_null() && version <= call.config.version && flags <= PER_THREAD_DEFAULT_STREAM)?;
    // SAFETY: it is not NULL, so it is a C string.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    let abis: Vec<_> = all_exports()
        .filter(|export| base_name(export.name) == name && export.since <= call.config.version)
        .collect();
    if abis.is_empty() || SUPERSEDED.iter().any(|&(old, from)| old == name && version >= from) {
        return Ok(Outcome::NoSuchName);
    }
    let Some(export) = abis.iter().filter(|export| export.since <= version).max_by_key(|export| export.since)
    else {
        return Ok(Outcome::VersionTooOld);
    };
    let twin = export.functions.get(1).filter(|_| flags == PER_THREAD_DEFAULT_STREAM);
    *function = *twin.unwrap_or(&export.functions[0]);
    Ok(Outcome::Found)
}

driver_calls! { call;
    (11030) [unsafe] fn cuGetProcAddress(
        name: *const c_char,
        function: Out<*const c_void>,
        version: i32,
        flags: u64
    ) {
        // SAFETY: the caller gives a C string.
        let outcome = unsafe { resolve(call, name, function, version, flags) }?;
        require(outcome == Outcome::Found, Status::NOT_FOUND)
    }

    (12000) [unsafe] fn cuGetProcAddress_v2(
        name: *const c_char,
        function: Out<*const c_void>,
        version: i32,
        flags: u64,
        outcome: Out<i32>
    ) {
        // SAFETY: the caller gives a C string.
        let found = unsafe { resolve(call, name, function, version, flags) }?;
        put_optional(outcome, found as i32);
        Ok(())
    }
}
