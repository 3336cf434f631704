//! From a name to bytes, and from bytes to text.

use crate::compression::Compression;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const MAX_FILE_GIB: u64 = 2;
const MAX_UNPACKED_GIB: u64 = 1;

/// Files that users mistake for text, by the bytes at an offset, and what to do about each.
const NOT_TEXT: [(usize, &[u8], &str); 8] = [
    (0, b"PK\x03\x04", "a zip archive or a workbook; unpack it, or save the sheet as CSV"),
    (0, b"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"),
    (4, b"1AY&SY", "compressed with bzip2; pipe it in with `bzcat FILE | lehr ... -`"),
    (0, b"\x28\xb5\x2f\xfd", "compressed with zstd; pipe it in with `zstdcat FILE | lehr ... -`"),
    (257, b"ustar\0", "a tar archive; unpack it, and name one of its files"),
    (257, b"ustar  \0", "a tar archive; unpack it, and name one of its files"),
    (0, b"\x93NUMPY", "a NumPy array; save it as text with `numpy.savetxt`"),
    (0, b"\x1f\x8b", "compressed twice; unpack it once"),
];

/// Whether the name is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The bytes of a file or of standard input, unpacked if they are compressed.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    static STANDARD_INPUT_TAKEN: AtomicBool = AtomicBool::new(false);
    crate::protect(path);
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
    let Some(compression) = Compression::of_bytes(&bytes) else { return Ok(bytes) };
    let damaged = |error| {
        io::Error::other(format!("this {} file is damaged or cut short: {error}", compression.name()))
    };
    let unpacked = read_up_to(MAX_UNPACKED_GIB, 0, compression.reader(&bytes)).map_err(damaged)?;
    unpacked.ok_or_else(|| too_large("unpacks to more", MAX_UNPACKED_GIB))
}

/// The text of a file or of standard input.
pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(decode(&read(path)?)?.into_owned())
}

/// None if there is more than the limit. `length` is 0 for a source that does not tell it.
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

/// The text in some bytes, in whichever encoding they have. No byte is ever replaced or dropped.
pub fn decode(bytes: &[u8]) -> io::Result<Cow<'_, str>> {
    let marked = |at: usize, mark| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
    if let Some((.., what)) = NOT_TEXT.iter().find(|&&(at, mark, _)| marked(at, mark)) {
        return Err(io::Error::other(format!("this file is {what}")));
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, malformed) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    // A stray zero byte is no proof, since some exports pad their text with them.
    let start = &text.as_bytes()[..text.len().min(1024)];
    if start.contains(&0)
        && 20 * start.iter().filter(|&&byte| byte < b' ' && !byte.is_ascii_whitespace()).count() > start.len()
    {
        let cause = "this file is not text, or is UTF-16 without a byte order mark";
        return Err(io::Error::other(cause));
    }
    if malformed {
        let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().split('\n').count();
        let cause = format!("line {line} is not valid {}; save the file as UTF-8", encoding.name());
        return Err(io::Error::other(cause));
    }
    Ok(text)
}
