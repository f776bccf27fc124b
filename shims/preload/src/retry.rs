//! Calls that need memory and are not pooled: they must not fail for memory that the pools have idle.

use crate::hook::{Code, OUT_OF_MEMORY};
use gpumem_link::Library;

/// The runtime sees only the last result, so its last-error state knows nothing of the first.
#[inline]
pub fn with_retry(call: impl Fn() -> Code) -> Code {
    match call() {
        OUT_OF_MEMORY if Library::table().is_some_and(|table| (table.relieve)()) => call(),
        code => code,
    }
}

/// Every argument of these is an integer or a pointer and is only passed on, so a machine word stands for each.
macro_rules! retried {
    ($($abi:literal $name:ident($($argument:ident),+);)+) => {
        hooks! {
            $($abi fn $name($($argument: usize),+) |real| with_retry(|| real($($argument),+));)+
        }
    };
}

retried! {
    11020 cuMemAllocAsync(out, bytes, stream);
    11020 cuMemAllocAsync_ptsz(out, bytes, stream);
    11020 cuMemAllocFromPoolAsync(out, bytes, pool, stream);
    11020 cuMemAllocFromPoolAsync_ptsz(out, bytes, pool, stream);
    10020 cuMemCreate(out, bytes, properties, flags);
    6050 cuMemHostRegister_v2(pointer, bytes, flags);
    3020 cuArrayCreate_v2(out, description);
    3020 cuArray3DCreate_v2(out, description);
    5000 cuMipmappedArrayCreate(out, description, levels);

    7000 cuDevicePrimaryCtxRetain(out, device);
    3020 cuCtxCreate_v2(out, flags, device);
    11040 cuCtxCreate_v3(out, affinities, count, flags, device);
    12050 cuCtxCreate_v4(out, parameters, flags, device);
    3010 cuCtxSetLimit(limit, value);
    2000 cuStreamCreate(out, flags);
    5050 cuStreamCreateWithPriority(out, flags, priority);

    // With lazy loading, a kernel's code and its local memory are allocated at its first use.
    2000 cuModuleLoad(out, path);
    2000 cuModuleLoadData(out, image);
    2010 cuModuleLoadDataEx(out, image, count, options, values);
    2000 cuModuleLoadFatBinary(out, image);
    2000 cuModuleGetFunction(out, module, name);
    12000 cuLibraryLoadData(out, code, jit_options, jit_values, jit_count, options, values, count);
    12000 cuLibraryGetModule(out, library);
    12000 cuKernelGetFunction(out, kernel);
    4000 cuLaunchKernel(kernel, gx, gy, gz, bx, by, bz, shared, stream, parameters, extra);
    7000 cuLaunchKernel_ptsz(kernel, gx, gy, gz, bx, by, bz, shared, stream, parameters, extra);
    11060 cuLaunchKernelEx(config, kernel, parameters, extra);
    11060 cuLaunchKernelEx_ptsz(config, kernel, parameters, extra);
    9000 cuLaunchCooperativeKernel(kernel, gx, gy, gz, bx, by, bz, shared, stream, parameters);
    9000 cuLaunchCooperativeKernel_ptsz(kernel, gx, gy, gz, bx, by, bz, shared, stream, parameters);

    11000 cuGraphInstantiate_v2(out, graph, error_node, log, log_size);
    11040 cuGraphInstantiateWithFlags(out, graph, flags);
    12000 cuGraphInstantiateWithParams(out, graph, parameters);
    12000 cuGraphInstantiateWithParams_ptsz(out, graph, parameters);
    11010 cuGraphUpload(executable, stream);
    11010 cuGraphUpload_ptsz(executable, stream);
    10000 cuGraphLaunch(executable, stream);
    10000 cuGraphLaunch_ptsz(executable, stream);
}
