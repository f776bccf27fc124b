//! `gpumem info`. What is missing is part of the answer, so only a broken `libgpumem.so` is a failure.

use crate::driver::{Device, Driver};
use crate::failure::Result;
use crate::installation::{Core, PRELOAD, preload_folder, variable_of};
use crate::page::Page;
use bytesize::ByteSize;
use std::process::ExitCode;

const OLDEST_DRIVER: (i32, i32) = (11, 4);

pub fn main() -> Result<ExitCode> {
    let core = Core::load()?;
    let mut page = Page::default();
    page.line("version", core.version());
    page.line("library", core.path().unwrap_or_else(|| "unknown".into()).display());
    match preload_folder() {
        Ok(folder) => page.line("preload", folder.join(PRELOAD).display()),
        Err(failure) => page.line("preload", failure.message),
    }
    describe_driver(&mut page);
    for (index, (name, value)) in core.options()?.iter().enumerate() {
        page.line(if index == 0 { "options" } else { "" }, format!("{}={value}", variable_of(name)));
    }
    page.print()?;
    Ok(ExitCode::SUCCESS)
}

fn describe_driver(page: &mut Page) {
    let (version, driver) = match Driver::load().and_then(|driver| Ok((driver.version()?, driver))) {
        Ok(found) => found,
        Err(cause) => {
            page.line("driver", format!("none: {cause}"));
            page.line("", "Install NVIDIA's driver, or give this container a GPU.");
            page.line("", "A program that links libgpumem can run without one under GPUMEM_GPU=optional.");
            return;
        }
    };
    page.line("driver", format!("CUDA {}.{}", version.0, version.1));
    if version < OLDEST_DRIVER {
        page.line("", format!("libgpumem needs {}.{} or later.", OLDEST_DRIVER.0, OLDEST_DRIVER.1));
    }
    if let Some(visible) = std::env::var_os("CUDA_VISIBLE_DEVICES") {
        page.line("", format!("CUDA_VISIBLE_DEVICES={}", visible.display()));
    }
    match driver.start() {
        Ok(0) => page.line("devices", "none"),
        Ok(count) => (0..count).for_each(|ordinal| {
            page.line(
                &format!("device {ordinal}"),
                driver.device(ordinal).map_or_else(|cause| cause, describe),
            );
        }),
        Err(cause) => page.line("devices", format!("none: {cause}")),
    }
}

fn describe(device: Device) -> String {
    let Device { name, bytes, capability: (major, minor), compute_mode, has_vmm } = device;
    let (memory, vmm) = (ByteSize(bytes as u64), if has_vmm { "yes" } else { "no" });
    format!("{name}, {memory}, compute capability {major}.{minor}, compute mode {compute_mode}, VMM {vmm}")
}
