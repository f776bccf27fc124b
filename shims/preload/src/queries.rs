//! Questions whose answers pooling would change: they are answered as if every block were the driver's own.

use crate::abi::{Code, DevicePointer, Handle, SUCCESS};
use crate::retry::with_retry;
use gpumem_link::mapped::Attribute;
use gpumem_link::{Library, Place};
use std::ffi::{c_uint, c_void};

const DEVICE_MAP: c_uint = 2;

const CONTEXT: c_uint = 1;
const MEMORY_TYPE: c_uint = 2;
const HOST_POINTER: c_uint = 4;
pub const SYNC_MEMOPS: c_uint = 6;
const BUFFER_ID: c_uint = 7;
const DEVICE_ORDINAL: c_uint = 9;
const HAS_LEGACY_IPC: c_uint = 10;
const RANGE_START: c_uint = 11;
const RANGE_SIZE: c_uint = 12;
const HANDLE_TYPES: c_uint = 14;
const MAPPING_SIZE: c_uint = 18;
const MAPPING_START: c_uint = 19;

const DEVICE_MEMORY: c_uint = 2;
const PAGE: usize = 2 << 20;

/// An address that is never allocated. Asking about it gets the driver's own answer for memory that has been freed.
pub const NOWHERE: DevicePointer = 4096;

/// A live block of the pools.
#[derive(Clone, Copy)]
struct Block {
    start: usize,
    len: usize,
    resizes: u32,
    is_mapped: bool,
}

pub fn place(pointer: DevicePointer) -> Place {
    Library::table().map_or(Place::Foreign, |table| (table.place)(pointer))
}

/// Lets `ask` put a question about `pointer`, and `correct` the answer if the block is ours.
fn query(
    pointer: DevicePointer,
    ask: impl FnOnce(DevicePointer) -> Code,
    correct: impl FnOnce(Block),
) -> Code {
    let block = match place(pointer) {
        Place::Foreign => return ask(pointer),
        Place::Unused => return ask(NOWHERE),
        Place::Live { start, len, resizes } => Block { start, len, resizes, is_mapped: false },
        Place::Mapped { start, len } => Block { start, len, resizes: 0, is_mapped: true },
    };
    let code = ask(pointer);
    if code == SUCCESS {
        correct(block);
    }
    code
}

/// As `correct`, for what the driver knows only of whole blocks.
unsafe fn correct_mapped(attribute: c_uint, out: *mut c_void, Block { start, len, .. }: Block) {
    let first_page = start / PAGE * PAGE;
    let ask = |what| Library::table().map_or(0, |table| (table.mapped.attribute)(start, what));
    // SAFETY: each is written as wide as the driver writes it.
    unsafe {
        match attribute {
            CONTEXT => out.cast::<u64>().write(ask(Attribute::Context)),
            BUFFER_ID => out.cast::<u64>().write(ask(Attribute::BufferId)),
            // The driver takes spilled bytes for the host's.
            MEMORY_TYPE => out.cast::<c_uint>().write(DEVICE_MEMORY),
            DEVICE_ORDINAL => ask(Attribute::Device)
                .checked_sub(1)
                .map_or((), |device| out.cast::<c_uint>().write(device as c_uint)),
            SYNC_MEMOPS => out.cast::<c_uint>().write(ask(Attribute::IsSynchronous) as c_uint),
            HAS_LEGACY_IPC => out.cast::<c_uint>().write(ask(Attribute::HasIpc) as c_uint),
            HANDLE_TYPES => out.cast::<u64>().write(0),
            MAPPING_START => out.cast::<usize>().write(first_page),
            MAPPING_SIZE => out.cast::<usize>().write((start + len).next_multiple_of(PAGE) - first_page),
            _ => {}
        }
    }
}

/// # Safety
/// `out` is NULL, or has room for the attribute.
unsafe fn correct(attribute: c_uint, out: *mut c_void, block: Block) {
    // SAFETY: these three attributes are as wide as a pointer.
    unsafe {
        match attribute {
            _ if out.is_null() => {}
            RANGE_START => out.cast::<usize>().write(block.start),
            RANGE_SIZE => out.cast::<usize>().write(block.len),
            _ if block.is_mapped => correct_mapped(attribute, out, block),
            // MPI libraries keep a registration for as long as the id stays, so an id never shows with two sizes.
            // The driver counts its ids up from 0, and never gets this high.
            BUFFER_ID => *out.cast::<u64>() ^= u64::from(block.resizes) << 32,
            _ => {}
        }
    }
}

/// The driver attaches a managed block by its own size or by 0, and the block may be larger than the program knows.
fn length_to_attach(pointer: DevicePointer, bytes: usize) -> usize {
    crate::managed::note(gpumem_link::Mark::Attachment);
    if matches!(place(pointer), Place::Live { start, len, .. } if start == pointer && len == bytes) {
        0
    } else {
        bytes
    }
}

hooks! {
    3020 fn cuMemGetInfo_v2(free: *mut usize, total: *mut usize) |real| {
        let code = real(free, total);
        if code == SUCCESS && !free.is_null() && let Some(table) = Library::table() {
            let mut figures = (free.read(), if total.is_null() { usize::MAX } else { total.read() });
            (table.adjust_memory_info)(&mut figures.0, &mut figures.1);
            free.write(figures.0);
            if !total.is_null() {
                total.write(figures.1);
            }
        }
        code
    };
    3020 fn cuMemGetAddressRange_v2(base: *mut c_void, size: *mut c_void, pointer: DevicePointer) |real| {
        query(pointer, |pointer| real(base, size, pointer), |block| {
            correct(RANGE_START, base, block);
            correct(RANGE_SIZE, size, block);
        })
    };
    4000 fn cuPointerGetAttribute(out: *mut c_void, attribute: c_uint, pointer: DevicePointer) |real| {
        query(pointer, |pointer| real(out, attribute, pointer), |block| correct(attribute, out, block))
    };
    7000 fn cuPointerGetAttributes(count: c_uint, attributes: *mut c_uint, outs: *mut *mut c_void, pointer: DevicePointer) |real| {
        let each = || (0..count as usize).map(|index| (attributes.add(index).read(), outs.add(index).read()));
        let ask = |asked| {
            let code = real(count, attributes, outs, asked);
            // The driver takes an unknown address for the host's, and gives it back.
            if code == SUCCESS && asked != pointer {
                let echoes = each().filter(|&(attribute, out)| attribute == HOST_POINTER && !out.is_null());
                echoes.for_each(|(_, out)| out.cast::<usize>().write(pointer));
            }
            code
        };
        query(pointer, ask, |block| each().for_each(|(attribute, out)| correct(attribute, out, block)))
    };
    2030 fn cuMemHostGetFlags(out: *mut c_uint, pointer: usize) |real| {
        // The driver has flags for mapped memory, and none for a block of `cuMemAlloc`.
        if matches!(place(pointer), Place::Mapped { .. }) {
            return real(out, NOWHERE);
        }
        // For a small block the driver gives the flags of the page that it shares, which idle blocks keep alive.
        query(pointer, |pointer| real(out, pointer), |_| {
            let mut asked = 0;
            if Library::table().is_some_and(|table| (table.pinned_flags)(pointer, &mut asked)) {
                out.write(asked | out.read() & DEVICE_MAP);
            }
        })
    };
    3020 fn cuMemHostGetDevicePointer_v2(out: *mut DevicePointer, pointer: usize, flags: c_uint) |real| {
        query(pointer, |pointer| real(out, pointer, flags), |_| ())
    };
    6000 fn cuStreamAttachMemAsync(stream: Handle, pointer: DevicePointer, bytes: usize, flags: c_uint) |real| {
        query(pointer, |pointer| with_retry(|| real(stream, pointer, length_to_attach(pointer, bytes), flags)), |_| ())
    };
    7000 fn cuStreamAttachMemAsync_ptsz(stream: Handle, pointer: DevicePointer, bytes: usize, flags: c_uint) |real| {
        query(pointer, |pointer| with_retry(|| real(stream, pointer, length_to_attach(pointer, bytes), flags)), |_| ())
    };
}
