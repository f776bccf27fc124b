//! Calls that need memory and are not pooled: they must not fail for memory that the pools have idle.
//!
//! Each of them does nothing when it fails, and so is safe to repeat. Calls that take a batch of work are not here,
//! since they may have done part of it, except to pass the gate.

use crate::abi::{Code, OUT_OF_MEMORY};
use crate::gates::GATES;
use gpumem_link::mapped::IpcHandle;
use gpumem_link::{CURRENT_DEVICE, DEVICE_OR_HOST, Library};
use std::ffi::{CStr, c_int};

const MAP_FAILED: Code = 205;
const SHARED_OBJECT_INIT_FAILED: Code = 303;
/// What a launch gives if there is no room for the kernel's heap or local memory.
const LAUNCH_OUT_OF_RESOURCES: Code = 701;

#[inline]
pub fn with_retry(call: impl Fn() -> Code) -> Code {
    with_retry_on(CURRENT_DEVICE, call)
}

#[inline]
pub fn with_retry_on(device: c_int, call: impl Fn() -> Code) -> Code {
    with_retry_where(|| device, call)
}

/// `device` is asked only if the call may lack memory. The runtime sees only the last result, so its last-error state
/// knows nothing of the first.
#[inline]
pub fn with_retry_where(device: impl FnOnce() -> c_int, call: impl Fn() -> Code) -> Code {
    let code = call();
    if may_lack_memory(code) { retry(device(), &call, code) } else { code }
}

#[inline]
fn may_lack_memory(code: Code) -> bool {
    matches!(code, OUT_OF_MEMORY | MAP_FAILED | SHARED_OBJECT_INIT_FAILED | LAUNCH_OUT_OF_RESOURCES)
}

/// The call is repeated even if nothing was idle, since another thread may just have given it up.
#[cold]
fn retry(device: c_int, call: &dyn Fn() -> Code, mut code: Code) -> Code {
    /// For while other threads keep filling the pools again.
    const MOST_TRIES: usize = 32;
    let Some(table) = Library::table() else { return code };
    let mut fruitless_tries = 0;
    for number in 0..MOST_TRIES {
        // The first try waits for no kernel, which may itself be waiting for this call.
        let may_wait = number > 0;
        fruitless_tries =
            if (table.relieve)(device, may_wait) || !may_wait { 0 } else { fruitless_tries + 1 };
        code = call();
        if !may_lack_memory(code) || fruitless_tries == 2 {
            break;
        }
    }
    code
}

/// Makes a call of the function `name`, again if need be, and notes if it runs out of memory all the same.
#[inline]
pub fn noting_failure(name: &CStr, call: impl Fn() -> Code) -> Code {
    note_failure(name, 0, || false, with_retry(call))
}

/// `is_elsewhere` is asked only if the call has run out of memory.
#[inline]
pub fn note_failure(name: &CStr, bytes: usize, is_elsewhere: impl FnOnce() -> bool, code: Code) -> Code {
    if code == OUT_OF_MEMORY
        && let Some(table) = Library::table()
    {
        // SAFETY: the name is a C string.
        unsafe { (table.note_failure)(name.as_ptr(), bytes, is_elsewhere()) };
    }
    code
}

/// An argument with no type is an integer or a pointer. It is only passed on, so a machine word stands for it. After
/// `=>` comes what is special about a call:
///
/// - `on device`: it needs memory on that device, not the current one, or else on the host.
/// - `gated`: its work can wait for a later call. The retry is outside the gate, so that two processes that run out
///   together can still answer each other.
/// - `only gated`: the same, and it is not repeated.
macro_rules! retried {
    (@type) => { usize };
    (@type $type:ty) => { $type };
    (@make $name:ident, $call:expr;) => { noting_failure(c_name!($name), $call) };
    (@make $name:ident, $call:expr; on $device:ident) => {
        note_failure(c_name!($name), 0, || false, with_retry_on($device, $call))
    };
    (@make $name:ident, $call:expr; gated) => { noting_failure(c_name!($name), || GATES.launches.pass($call)) };
    (@make $name:ident, $call:expr; only gated) => { GATES.launches.pass($call) };
    ($($abi:literal $name:ident($($argument:ident $(: $type:ty)?),+) $(=> $($how:ident)+)?;)+) => {
        hooks! {
            $($abi fn $name($($argument: retried!(@type $($type)?)),+) |real| {
                retried!(@make $name, || real($($argument),+); $($($how)+)?)
            };)+
        }
    };
}

retried! {
    // Memory of other kinds, and the page tables that map it. `unpooled` has the calls that are also counted.
    11020 cuMemPoolCreate(out, properties);
    11020 cuMemPoolSetAccess(pool, grants, count);
    10020 cuMemMap(address, bytes, offset, handle, flags);
    10020 cuMemSetAccess(address, bytes, grants, count);
    6050 cuMemHostRegister_v2(pointer, bytes, flags) => on DEVICE_OR_HOST;
    3020 cuArrayCreate_v2(out, description);
    3020 cuArray3DCreate_v2(out, description);
    5000 cuMipmappedArrayCreate(out, description, levels);
    5000 cuTexObjectCreate(out, resource, texture, view);
    5000 cuSurfObjectCreate(out, resource);
    12010 cuMulticastCreate(out, properties);
    12010 cuMulticastAddDevice(group, device);
    12010 cuMulticastBindAddr(group, offset, address, bytes, flags);
    13010 cuMulticastBindAddr_v2(group, device, offset, address, bytes, flags);
    12010 cuMulticastBindMem(group, offset, handle, from, bytes, flags);
    13010 cuMulticastBindMem_v2(group, device, offset, handle, from, bytes, flags);
    13030 cuLogicalEndpointCreate(endpoint, properties);
    13030 cuLogicalEndpointAddDevice(endpoint, device);
    13030 cuLogicalEndpointBindAddr(endpoint, device, offset, address, bytes, flags);
    13030 cuLogicalEndpointBindMem(endpoint, device, offset, handle, from, bytes, flags);

    // Memory of other processes and of graphics.
    4010 cuIpcGetEventHandle(out, event);
    4010 cuIpcOpenEventHandle(out, handle: IpcHandle);
    10020 cuMemImportFromShareableHandle(out, handle, kind);
    11020 cuMemPoolImportFromShareableHandle(out, handle, kind, flags);
    11020 cuMemPoolImportPointer(out, pool, description);
    13030 cuLogicalEndpointImport(endpoint, handle, kind);
    10000 cuImportExternalMemory(out, description);
    10000 cuImportExternalSemaphore(out, description);
    10000 cuExternalMemoryGetMappedBuffer(out, memory, description);
    10000 cuExternalMemoryGetMappedMipmappedArray(out, memory, description);
    3000 cuGraphicsGLRegisterBuffer(out, buffer, flags);
    3000 cuGraphicsGLRegisterImage(out, image, target, flags);
    7000 cuGraphicsEGLRegisterImage(out, image, flags);
    3000 cuGraphicsMapResources(count, resources, stream);
    7000 cuGraphicsMapResources_ptsz(count, resources, stream);

    // Contexts and events. `contexts` and `streams` have the calls that are also counted.
    3020 cuCtxCreate_v2(out, flags, device: c_int) => on device;
    11040 cuCtxCreate_v3(out, affinities, count, flags, device: c_int) => on device;
    12050 cuCtxCreate_v4(out, parameters, flags, device: c_int) => on device;
    3010 cuCtxSetLimit(limit, value);
    12040 cuCtxFromGreenCtx(out, green);
    2000 cuEventCreate(out, flags);

    // With lazy loading, a module's code and variables are allocated by the first call that names any of them.
    2000 cuModuleLoad(out, path);
    2000 cuModuleLoadData(out, image);
    2010 cuModuleLoadDataEx(out, image, count, options, values);
    2000 cuModuleLoadFatBinary(out, image);
    2000 cuModuleGetFunction(out, module, name);
    3020 cuModuleGetGlobal_v2(out, bytes, module, name);
    2000 cuModuleGetTexRef(out, module, name);
    3000 cuModuleGetSurfRef(out, module, name);
    12040 cuModuleEnumerateFunctions(out, count, module);
    12000 cuLibraryLoadData(out, code, jit_options, jit_values, jit_count, options, values, count);
    12000 cuLibraryLoadFromFile(out, path, jit_options, jit_values, jit_count, options, values, count);
    12000 cuLibraryGetModule(out, library);
    12000 cuLibraryGetKernel(out, library, name);
    12000 cuLibraryGetGlobal(out, bytes, library, name);
    12000 cuLibraryGetManaged(out, bytes, library, name);
    12000 cuLibraryGetUnifiedFunction(out, library, name);
    12040 cuLibraryEnumerateKernels(out, count, library);
    12000 cuKernelGetFunction(out, kernel);
    12000 cuKernelGetAttribute(out, attribute, kernel, device);
    12000 cuKernelSetAttribute(attribute, value, kernel, device);
    12000 cuKernelSetCacheConfig(kernel, configuration, device);
    12040 cuKernelGetParamInfo(kernel, index, offset, bytes);
    13020 cuKernelGetParamCount(kernel, out);
    12040 cuFuncLoad(kernel);
    2020 cuFuncGetAttribute(out, attribute, kernel);
    9000 cuFuncSetAttribute(kernel, attribute, value);
    3000 cuFuncSetCacheConfig(kernel, configuration);
    4020 cuFuncSetSharedMemConfig(kernel, configuration);
    12040 cuFuncGetParamInfo(kernel, index, offset, bytes);
    13020 cuFuncGetParamCount(kernel, out);
    10020 cuOccupancyAvailableDynamicSMemPerBlock(out, kernel, blocks, threads);
    6050 cuOccupancyMaxActiveBlocksPerMultiprocessor(out, kernel, threads, shared);
    7000 cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(out, kernel, threads, shared, flags);
    11070 cuOccupancyMaxActiveClusters(out, kernel, config);
    6050 cuOccupancyMaxPotentialBlockSize(blocks, threads, kernel, callback, shared, limit);
    7000 cuOccupancyMaxPotentialBlockSizeWithFlags(blocks, threads, kernel, callback, shared, limit, flags);
    11070 cuOccupancyMaxPotentialClusterSize(out, kernel, config);

    // A launch also allocates the kernel's local memory, heap and print buffer.
    2000 cuLaunch(kernel) => gated;
    2000 cuLaunchGrid(kernel, gx, gy) => gated;
    2000 cuLaunchGridAsync(kernel, gx, gy, stream) => gated;
    4000 cuLaunchKernel(kernel, gx, gy, gz, bx, by, bz, shared, stream, parameters, extra) => gated;
    7000 cuLaunchKernel_ptsz(kernel, gx, gy, gz, bx, by, bz, shared, stream, parameters, extra) => gated;
    11060 cuLaunchKernelEx(config, kernel, parameters, extra) => gated;
    11060 cuLaunchKernelEx_ptsz(config, kernel, parameters, extra) => gated;
    9000 cuLaunchCooperativeKernel(kernel, gx, gy, gz, bx, by, bz, shared, stream, parameters) => gated;
    9000 cuLaunchCooperativeKernel_ptsz(kernel, gx, gy, gz, bx, by, bz, shared, stream, parameters) => gated;

    // Other work that can wait for the host. It needs memory only to make a per-thread stream.
    8000 cuStreamWaitValue32(stream, address, value, flags) => gated;
    8000 cuStreamWaitValue32_ptsz(stream, address, value, flags) => gated;
    11070 cuStreamWaitValue32_v2(stream, address, value, flags) => gated;
    11070 cuStreamWaitValue32_v2_ptsz(stream, address, value, flags) => gated;
    9000 cuStreamWaitValue64(stream, address, value, flags) => gated;
    9000 cuStreamWaitValue64_ptsz(stream, address, value, flags) => gated;
    11070 cuStreamWaitValue64_v2(stream, address, value, flags) => gated;
    11070 cuStreamWaitValue64_v2_ptsz(stream, address, value, flags) => gated;
    8000 cuStreamBatchMemOp(stream, count, operations, flags) => only gated;
    8000 cuStreamBatchMemOp_ptsz(stream, count, operations, flags) => only gated;
    11070 cuStreamBatchMemOp_v2(stream, count, operations, flags) => only gated;
    11070 cuStreamBatchMemOp_v2_ptsz(stream, count, operations, flags) => only gated;
    10000 cuLaunchHostFunc(stream, function, data) => gated;
    10000 cuLaunchHostFunc_ptsz(stream, function, data) => gated;
    5000 cuStreamAddCallback(stream, function, data, flags) => gated;
    7000 cuStreamAddCallback_ptsz(stream, function, data, flags) => gated;
    10000 cuWaitExternalSemaphoresAsync(semaphores, parameters, count, stream) => only gated;
    10000 cuWaitExternalSemaphoresAsync_ptsz(semaphores, parameters, count, stream) => only gated;

    // Graphs, whose nodes load kernels too.
    10000 cuGraphAddKernelNode(out, graph, after, count, parameters);
    12000 cuGraphAddKernelNode_v2(out, graph, after, count, parameters);
    11040 cuGraphAddMemAllocNode(out, graph, after, count, parameters);
    12020 cuGraphAddNode(out, graph, after, count, parameters);
    12030 cuGraphAddNode_v2(out, graph, after, edges, count, parameters);
    13040 cuGraphAddNode_v3(out, graph, after, edges, count, parameters);
    12030 cuGraphConditionalHandleCreate(out, graph, context, value, flags);
    10000 cuGraphKernelNodeSetParams(node, parameters);
    12000 cuGraphKernelNodeSetParams_v2(node, parameters);
    12020 cuGraphNodeSetParams(node, parameters);
    13040 cuGraphNodeSetParams_v2(node, parameters);
    10010 cuGraphExecKernelNodeSetParams(executable, node, parameters);
    12000 cuGraphExecKernelNodeSetParams_v2(executable, node, parameters);
    11010 cuGraphExecChildGraphNodeSetParams(executable, node, child);
    12020 cuGraphExecNodeSetParams(executable, node, parameters);
    10020 cuGraphExecUpdate(executable, graph, error_node, result);
    12000 cuGraphExecUpdate_v2(executable, graph, result);
    10000 cuGraphInstantiate(out, graph, error_node, log, log_size);
    11000 cuGraphInstantiate_v2(out, graph, error_node, log, log_size);
    11040 cuGraphInstantiateWithFlags(out, graph, flags);
    12000 cuGraphInstantiateWithParams(out, graph, parameters);
    12000 cuGraphInstantiateWithParams_ptsz(out, graph, parameters);
    11010 cuGraphUpload(executable, stream);
    11010 cuGraphUpload_ptsz(executable, stream);
    10000 cuGraphLaunch(executable, stream) => gated;
    10000 cuGraphLaunch_ptsz(executable, stream) => gated;
}
