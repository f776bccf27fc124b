//! Peer access. The driver's own switch covers whole allocations; mapped memory must be opened to each peer.

use super::Runtime;
use crate::driver::{ContextHandle, DeviceId};
use crate::error::Result;
use crate::pool::Context;

/// Lets the current device use all of `owner`'s memory.
pub fn enable(owner: DeviceId) -> Result<()> {
    let runtime = Runtime::get()?;
    let (user, pools) = (runtime.current()?.context.device, runtime.pools_on(owner)?);
    if user == owner {
        return Ok(());
    }
    runtime.driver.enable_peer_access(pools.context.handle)?;
    runtime.open_arenas(owner, user)
}

/// Follows the program's own enabling of the current device's access to `context`.
pub fn follow(context: ContextHandle) -> Result<()> {
    let runtime = Runtime::get()?;
    let user = runtime.driver.current_device()?;
    let owner = Context::enter_handle(runtime.driver, context)
        .and_then(|_current| runtime.driver.current_device())?;
    runtime.open_arenas(owner, user)
}

impl Runtime {
    fn open_arenas(&self, owner: DeviceId, user: DeviceId) -> Result<()> {
        // Listed first, so that an arena that grows meanwhile opens its new memory itself.
        let account = self.account(owner)?;
        account.add_peer(user);
        self.living_pools()
            .iter()
            .filter_map(|pools| pools.arena_of(account))
            .try_for_each(|arena| arena.open_to(user))
    }
}
