//! What every pool can do with the memory that it has.

use super::lane::Lane;
use crate::device::{Account, Context};
use crate::driver::{Kind, Stream};
use crate::error::Result;
use crate::units::{Address, Span};
use std::sync::Arc;

/// The blocks that one way of freeing takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Device and managed memory.
    Device,
    Pinned,
    Cpu,
    /// From `gpumem_native_malloc`. A manager may hand out the start of one, so only the native free takes it.
    Native,
}

impl Family {
    pub fn freeing_function(self) -> &'static str {
        match self {
            Self::Device => "gpumem_free",
            Self::Pinned => "gpumem_free_pinned",
            Self::Cpu => "gpumem_free_cpu",
            Self::Native => "gpumem_native_free",
        }
    }
}

impl From<Kind> for Family {
    #[inline]
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Device | Kind::Managed => Self::Device,
            Kind::Pinned => Self::Pinned,
            Kind::Cpu => Self::Cpu,
        }
    }
}

/// What must come before a freed block is used again.
#[derive(Clone, Copy)]
pub enum Order<'a> {
    /// All the work that could be using it, as with `cudaFree`.
    AfterDevice,
    /// The work that this stream has now. The lane is the stream's.
    OnStream(&'a Arc<Lane>, Stream),
    /// Nothing: no work is using it.
    Settled,
}

/// How a free went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Freed {
    Done,
    /// No live block of the family starts at the address, and nothing has been freed.
    NotFound,
}

/// A live block.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// The bytes that were asked for.
    pub span: Span,
    pub family: Family,
    /// How often the driver allocation behind it has been handed out with another size than the time before.
    pub resizes: u32,
    /// Whether a capture allocated it.
    pub is_for_graph: bool,
}

/// What a pool has at an address.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// The block that starts at the address or contains it.
    Live(Block),
    /// Memory that the pool holds and the program does not.
    Unused,
    Foreign,
}

/// Which idle memory goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Victims {
    /// What is least likely to be wanted again.
    Oldest,
    /// What makes room in the fewest calls.
    Largest,
}

pub trait Pool: Send + Sync {
    fn kind(&self) -> Kind;

    /// `None` for CPU memory.
    fn context(&self) -> Option<&Arc<Context>>;

    fn account(&self) -> &Arc<Account>;

    fn place(&self, address: Address) -> Place;

    /// After a failure the block is still live.
    fn free(&self, address: Address, family: Family, order: Order) -> Result<Freed>;

    /// The flags that the pool's pinned blocks were asked for with.
    fn pinned_flags(&self) -> Option<u32> {
        None
    }

    /// False if the driver says that the memory at `address` has been freed behind the library's back.
    fn is_intact(&self, _address: Address) -> bool {
        true
    }

    /// Writes off the blocks that overlap `span`, which the driver no longer has.
    fn write_off(&self, _span: Span) {}

    /// Whether each block is a driver allocation of its own, which legacy IPC needs.
    fn has_whole_blocks(&self) -> bool {
        true
    }

    /// Whether its blocks may lie in host memory, though they are device memory to the program.
    fn is_spill(&self) -> bool {
        false
    }

    /// How much of the live block around `address` is in host memory.
    fn spilled_bytes(&self, _address: Address) -> usize {
        0
    }

    /// Notes that another process can open the block around `address`.
    fn note_export(&self, _address: Address) {}

    /// Makes a free of the block at `address` miss the stream calls' warm path.
    fn leave_warm_path(&self, _address: Address) -> Result<()> {
        Ok(())
    }

    /// The number of idle blocks that the pool keeps whole.
    fn idle_blocks(&self) -> usize {
        0
    }

    /// The contexts that must be waited for before `collect` gets every pending free.
    fn awaited(&self) -> Vec<Arc<Context>> {
        Vec::new()
    }

    /// Whether `settle` could bring any memory.
    fn is_worth_settling(&self) -> bool {
        false
    }

    /// Waits for whatever else keeps idle memory from being released.
    fn settle(&self) -> Result<()> {
        Ok(())
    }

    /// Takes back the pending frees that are over. This does not wait.
    fn collect(&self) -> Result<()> {
        Ok(())
    }

    /// Gives back settled memory until `wanted` bytes are gone or none is left, and returns how many went.
    fn release(&self, _wanted: usize, _victims: Victims) -> Result<usize> {
        Ok(0)
    }

    /// As `release`, but only what the driver takes back without waiting for the program's kernels.
    fn release_quietly(&self, _wanted: usize) -> Result<usize> {
        Ok(0)
    }

    /// As `release_quietly`, for a request that has run out of memory, and only what `release` would wait to give back.
    /// It may give back more than is `wanted`.
    fn make_room_quietly(&self, _wanted: usize) -> Result<usize> {
        Ok(0)
    }

    /// Writes everything off, because the context has ended. Returns where the live blocks were.
    fn abandon(&self) -> Vec<Address> {
        Vec::new()
    }
}
