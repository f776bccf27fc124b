//! From a file to UTF-8 text: progress, decompression and encoding.

use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

const XZ: &[u8] = b"\xfd7zXZ\0";
/// `xz -9` needs 65 MiB. A damaged header could ask for 4 GiB.
const XZ_MEMORY_KIB: u32 = 512 << 10;

/// The first bytes of what people take for a log, and what to do about it.
const FOREIGN: [(&[u8], &str); 5] = [
    (b"PK\x03\x04", "it is a workbook or a zip archive: save or unpack it as CSV"),
    (b"\xd0\xcf\x11\xe0", "it is a workbook: save it as CSV"),
    (b"\x1f\x8b", "it is compressed with gzip: unpack it, or use xz"),
    (b"\x28\xb5\x2f\xfd", "it is compressed with zstd: unpack it, or use xz"),
    (b"BZh9", "it is compressed with bzip2: unpack it, or use xz"),
];

/// Opens a file, with a bar that follows the reading of it. The bar draws only if stderr is a terminal.
pub fn open(path: &Path) -> io::Result<(impl Read + use<>, ProgressBar)> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let (bar, template) = if metadata.is_file() {
        (ProgressBar::new(metadata.len()), "{msg} {wide_bar} {percent}%, {eta} left")
    } else {
        (ProgressBar::no_length(), "{msg} {bytes}")
    };
    let bar = bar
        .with_style(ProgressStyle::with_template(template).expect("the templates are valid"))
        .with_message(path.file_name().unwrap_or_default().to_string_lossy().into_owned())
        .with_finish(ProgressFinish::AndClear);
    Ok((bar.wrap_read(file), bar))
}

/// The text in `bytes`, whose form is known by how it starts and not by its name.
pub fn decode(mut bytes: impl Read + 'static) -> io::Result<Box<dyn Read>> {
    let mut start = Vec::new();
    bytes.by_ref().take(XZ.len() as u64).read_to_end(&mut start)?;
    if let Some((_, advice)) = FOREIGN.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(io::Error::other(*advice));
    }
    let is_xz = start == XZ;
    let whole = Cursor::new(start).chain(bytes);
    let plain: Box<dyn Read> = if is_xz {
        Box::new(lzma_rust2::XzReader::new_mem_limit(BufReader::new(whole), true, XZ_MEMORY_KIB))
    } else {
        Box::new(whole)
    };
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(plain)))
}
