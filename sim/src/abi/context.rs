//! Contexts.

use super::call::Call;
use super::{Out, put, put_optional};
use crate::error::{Result, Status, require, valid};
use crate::violation;

fn synchronize(call: &mut Call, context: u64) -> Result {
    let context = call.whole_context(context)?;
    let work = call.context_work(context);
    call.synchronize((context, work))
}

pub(super) fn drain_and_end(call: &mut Call, context: u64) -> Result {
    let work = call.context_work(context);
    if let Ok(ending) = call.context(context) {
        ending.is_ending = true;
    }
    call.wait(&work)?;
    call.end_context(context);
    Ok(())
}

fn destroy(call: &mut Call, context: u64) -> Result {
    valid(context != 0)?;
    call.check_context_handle(context)?;
    require(!call.is_primary(context) && !call.is_green(context), Status::INVALID_CONTEXT)?;
    call.thread().context_stack.pop_if(|current| *current == context);
    drain_and_end(call, context)
}

fn reset_primary(call: &mut Call, device: i32) -> Result {
    drain_and_end(call, call.devices[call.device_index(device)?].primary)
}

pub(super) fn release_primary(call: &mut Call, device: i32) -> Result {
    let index = call.device_index(device)?;
    let retains = &mut call.devices[index].retains;
    *retains = retains.checked_sub(1).ok_or(Status::INVALID_CONTEXT)?;
    if *retains == 0 { reset_primary(call, device) } else { Ok(()) }
}

driver_calls! { call;
    (7000) fn cuDevicePrimaryCtxRetain(context: Out<u64>, device: i32) {
        let device = call.device_index(device)?;
        put(context, || call.retain_primary(device))
    }

    (7000) fn cuDevicePrimaryCtxRelease(device: i32) {
        if call.devices[call.device_index(device)?].retains == 0 { Ok(()) } else { release_primary(call, device) }
    }
    (11000) fn cuDevicePrimaryCtxRelease_v2(device: i32) { release_primary(call, device) }
    (7000) fn cuDevicePrimaryCtxReset(device: i32) {
        let index = call.device_index(device)?;
        call.devices[index].retains = call.devices[index].retains.saturating_sub(1);
        reset_primary(call, device)
    }
    (11000) fn cuDevicePrimaryCtxReset_v2(device: i32) { reset_primary(call, device) }

    (7000) fn cuDevicePrimaryCtxGetState(device: i32, flags: Out<u32>, active: Out<i32>) {
        let primary = call.devices[call.device_index(device)?].primary;
        put(flags, || Ok(0))?;
        put(active, || Ok(call.contexts.contains_key(&primary).into()))
    }

    (3020) fn cuCtxCreate_v2(context: Out<u64>, _flags: u32, device: i32) {
        let device = call.device_index(device)?;
        put(context, || call.create_context(device))
    }

    (4000) fn cuCtxDestroy_v2(context: u64) { destroy(call, context) }
    (2000) fn cuCtxDetach(context: u64) { destroy(call, context) }

    (4000) fn cuCtxGetCurrent(context: Out<u64>) {
        put(context, || Ok(call.thread().context_stack.last().copied().unwrap_or(0)))
    }

    (4000) fn cuCtxSetCurrent(context: u64) {
        let replacement = (context != 0).then_some(context);
        replacement.map_or(Ok(()), |context| call.check_context_handle(context))?;
        let stack = &mut call.thread().context_stack;
        stack.pop();
        stack.extend(replacement);
        Ok(())
    }

    (4000) fn cuCtxPushCurrent_v2(context: u64) {
        valid(context != 0)?;
        call.check_context_handle(context)?;
        if call.context(context).is_ok_and(|pushed| pushed.is_ending) {
            violation::report(format_args!("another thread is ending context {context:#x}"));
        }
        call.thread().context_stack.push(context);
        Ok(())
    }

    (4000) fn cuCtxPopCurrent_v2(context: Out<u64>) {
        put_optional(context, call.thread().context_stack.pop().ok_or(Status::INVALID_CONTEXT)?);
        Ok(())
    }

    (2000) fn cuCtxGetDevice(device: Out<i32>) {
        let context = call.named_context(0)?;
        put(device, || Ok(call.context(context)?.device as i32))
    }

    (12000) fn cuCtxGetId(context: u64, id: Out<u64>) {
        let context = call.named_context(context)?;
        put(id, || Ok(call.healthy(context)?.id))
    }

    (2000) fn cuCtxSynchronize() { synchronize(call, 0) }
    (13000) fn cuCtxSynchronize_v2(context: u64) { synchronize(call, context) }
    (12050) fn cuCtxRecordEvent(context: u64, event: u64) { call.record_context_event(context, event) }
    (12050) fn cuCtxWaitEvent(context: u64, event: u64) { call.wait_context_event(context, event) }

    (4000) fn cuCtxEnablePeerAccess(peer: u64, flags: u32) {
        valid(flags == 0)?;
        let (own, peer) = (call.current()?, call.named_context(peer)?);
        let peer = call.root_of(peer);
        require(call.context(peer)?.device != own.device, Status::INVALID_DEVICE)?;
        require(call.context(own.context)?.peers.insert(peer), Status::PEER_ACCESS_ALREADY_ENABLED)
    }
}
