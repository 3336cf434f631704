//! From a name to bytes, and from bytes to text.

use crate::compression::unpacker;
use crate::identity::protect;
use crate::paths::is_standard_stream;
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const MAX_FILE_GIB: u64 = 2;
const MAX_UNPACKED_GIB: u64 = 1;

/// The bytes of a file or of standard input, unpacked if they are compressed.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    static STANDARD_INPUT_TAKEN: AtomicBool = AtomicBool::new(false);
    protect(path);
    let bytes = if !is_standard_stream(path) {
        let file = File::open(path)?;
        read_up_to(MAX_FILE_GIB, file.metadata()?.len(), file)?
    } else if STANDARD_INPUT_TAKEN.swap(true, Relaxed) {
        return Err(io::Error::other("it can be read only once, so only one file can be `-`"));
    } else {
        read_up_to(MAX_FILE_GIB, 0, io::stdin().lock())?
    };
    let too_large = |how, limit| io::Error::other(format!("the file {how} than the limit of {limit} GiB"));
    let bytes = bytes.ok_or_else(|| too_large("is larger", MAX_FILE_GIB))?;
    let Some(unpacker) = unpacker(&bytes) else { return Ok(bytes) };
    let damaged = |error| io::Error::other(format!("this compressed file is damaged or cut short: {error}"));
    let unpacked = read_up_to(MAX_UNPACKED_GIB, 0, unpacker).map_err(damaged)?;
    unpacked.ok_or_else(|| too_large("unpacks to more", MAX_UNPACKED_GIB))
}

/// The text of a file or of standard input.
pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(decode(&read(path)?)?.into_owned())
}

/// All of a source, or None if it has more than the limit. `length` is 0 for a source that does not tell it.
fn read_up_to(limit_gib: u64, length: u64, source: impl Read) -> io::Result<Option<Vec<u8>>> {
    let limit = limit_gib << 30;
    if length > limit {
        return Ok(None);
    }
    // A buffer that doubles from just over a power of two ends just over the limit, not at twice the limit.
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length.max(1 << 16) as usize + 1)?;
    let count = source.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((count as u64 <= limit).then_some(bytes))
}

/// The text in some bytes: UTF-8, or UTF-16 with a byte order mark. No byte is ever replaced or dropped.
pub fn decode(bytes: &[u8]) -> io::Result<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if !malformed && !text.contains('\0') {
        return Ok(text);
    }
    let line =
        1 + text.lines().take_while(|line| !line.contains(['\0', char::REPLACEMENT_CHARACTER])).count();
    Err(io::Error::other(format!(
        "line {line} has a zero byte or is not UTF-8; save the file as UTF-8 (a workbook as CSV UTF-8), \
         and unpack an archive first"
    )))
}
