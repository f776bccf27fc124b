//! The allocator for the library's own records.

use super::pages::HUGE_PAGE;
use std::alloc::{GlobalAlloc, Layout, System};

/// The C allocator, with huge pages for large tables. With a million blocks, a call's time goes on finding a few
/// random records, and much of that on translating their addresses.
struct Records;

#[global_allocator]
static RECORDS: Records = Records;

// SAFETY: every block comes from `System` and goes back to it. Advice changes no contents.
unsafe impl GlobalAlloc for Records {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's conditions are `System`'s.
        let block = unsafe { System.alloc(layout) };
        if layout.size() >= HUGE_PAGE && !block.is_null() {
            let skipped = block.align_offset(4096);
            // SAFETY: the range is inside the block.
            unsafe {
                libc::madvise(
                    block.add(skipped).cast(),
                    (layout.size() - skipped) & !4095,
                    libc::MADV_HUGEPAGE,
                )
            };
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's conditions are `System`'s.
        unsafe { System.dealloc(block, layout) }
    }
}
