//! Calls that can be a thread's first use of its per-thread stream. The driver makes the stream then, which takes device
//! memory. Those that are hooked for further reasons are retried where they are hooked.

use crate::retry::with_retry;

/// After `=` comes a function's twin, to which a NULL stream is the per-thread one.
///
/// Every argument is an integer or a pointer, so a machine word stands for it.
macro_rules! first_uses {
    (@each $($abi:literal $name:ident($($argument:ident),+))+) => {
        hooks! { $($abi fn $name($($argument: usize),+) |real| with_retry(|| real($($argument),+));)+ }
    };
    ($($abi:literal $name:ident $arguments:tt $(= $twin_abi:literal $twin:ident)?;)+) => {
        first_uses! { @each $($abi $name $arguments $($twin_abi $twin $arguments)?)+ }
    };
}

first_uses! {
    7000 cuMemcpyDtoH_v2_ptds(to, from, bytes);
    7000 cuMemcpyHtoA_v2_ptds(to, offset, from, bytes);
    7000 cuMemcpyAtoH_v2_ptds(to, from, offset, bytes);
    7000 cuMemcpyAtoA_v2_ptds(to, to_offset, from, from_offset, bytes);

    4000 cuMemcpyAsync(to, from, bytes, stream) = 7000 cuMemcpyAsync_ptsz;
    4000 cuMemcpyPeerAsync(to, to_context, from, from_context, bytes, stream) = 7000 cuMemcpyPeerAsync_ptsz;
    3020 cuMemcpyHtoDAsync_v2(to, from, bytes, stream) = 7000 cuMemcpyHtoDAsync_v2_ptsz;
    3020 cuMemcpyDtoHAsync_v2(to, from, bytes, stream) = 7000 cuMemcpyDtoHAsync_v2_ptsz;
    3020 cuMemcpyDtoDAsync_v2(to, from, bytes, stream) = 7000 cuMemcpyDtoDAsync_v2_ptsz;
    3020 cuMemcpyHtoAAsync_v2(to, offset, from, bytes, stream) = 7000 cuMemcpyHtoAAsync_v2_ptsz;
    3020 cuMemcpyAtoHAsync_v2(to, from, offset, bytes, stream) = 7000 cuMemcpyAtoHAsync_v2_ptsz;
    3020 cuMemcpy2DAsync_v2(copy, stream) = 7000 cuMemcpy2DAsync_v2_ptsz;
    3020 cuMemcpy3DAsync_v2(copy, stream) = 7000 cuMemcpy3DAsync_v2_ptsz;
    4000 cuMemcpy3DPeerAsync(copy, stream) = 7000 cuMemcpy3DPeerAsync_ptsz;

    3020 cuMemsetD8Async(to, value, count, stream) = 7000 cuMemsetD8Async_ptsz;
    3020 cuMemsetD16Async(to, value, count, stream) = 7000 cuMemsetD16Async_ptsz;
    3020 cuMemsetD32Async(to, value, count, stream) = 7000 cuMemsetD32Async_ptsz;
    3020 cuMemsetD2D8Async(to, pitch, value, width, rows, stream) = 7000 cuMemsetD2D8Async_ptsz;
    3020 cuMemsetD2D16Async(to, pitch, value, width, rows, stream) = 7000 cuMemsetD2D16Async_ptsz;
    3020 cuMemsetD2D32Async(to, pitch, value, width, rows, stream) = 7000 cuMemsetD2D32Async_ptsz;

    // The newer location is a struct of two integers, which one register holds.
    8000 cuMemPrefetchAsync(address, bytes, device, stream) = 8000 cuMemPrefetchAsync_ptsz;
    12020 cuMemPrefetchAsync_v2(address, bytes, location, flags, stream) = 12020 cuMemPrefetchAsync_v2_ptsz;

    2000 cuEventRecord(event, stream) = 7000 cuEventRecord_ptsz;
    11010 cuEventRecordWithFlags(event, stream, flags) = 11010 cuEventRecordWithFlags_ptsz;
    3020 cuStreamWaitEvent(stream, event, flags) = 7000 cuStreamWaitEvent_ptsz;
    11070 cuStreamWriteValue32_v2(stream, address, value, flags) = 11070 cuStreamWriteValue32_v2_ptsz;
    11070 cuStreamWriteValue64_v2(stream, address, value, flags) = 11070 cuStreamWriteValue64_v2_ptsz;

    5050 cuStreamGetFlags(stream, out) = 7000 cuStreamGetFlags_ptsz;
    5050 cuStreamGetPriority(stream, out) = 7000 cuStreamGetPriority_ptsz;
    9020 cuStreamGetCtx(stream, out) = 9020 cuStreamGetCtx_ptsz;
    12000 cuStreamGetId(stream, out) = 12000 cuStreamGetId_ptsz;
    10000 cuStreamIsCapturing(stream, out) = 10000 cuStreamIsCapturing_ptsz;
    11030 cuStreamGetCaptureInfo_v2(stream, status, id, graph, nodes, count) = 11030 cuStreamGetCaptureInfo_v2_ptsz;
    12030 cuStreamGetCaptureInfo_v3(stream, status, id, graph, nodes, edges, count) = 12030 cuStreamGetCaptureInfo_v3_ptsz;
    2000 cuStreamQuery(stream) = 7000 cuStreamQuery_ptsz;
    2000 cuStreamSynchronize(stream) = 7000 cuStreamSynchronize_ptsz;
}
