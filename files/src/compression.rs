//! gzip and xz.

use flate2::{bufread::MultiGzDecoder, write::GzEncoder};
use lzma_rust2::{XzOptions, XzReader, XzWriter};
use niffler::Format;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// A reader of what the bytes unpack to, if they are compressed.
///
/// The bytes decide, since a pipe has no name and a browser may unpack a file without renaming it.
pub(crate) fn unpacker(bytes: &[u8]) -> Option<Box<dyn Read + '_>> {
    // niffler's own reader drops all but the first stream of an xz file, and takes any text after `BZ` for bzip2.
    match niffler::sniff(Box::new(bytes)).ok()?.1 {
        Format::Gzip => Some(Box::new(MultiGzDecoder::new(bytes))),
        Format::Lzma => Some(Box::new(XzReader::new(bytes, true))),
        _ => None,
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The name without its `.gz` or `.xz`.
pub fn unpacked_name(path: &Path) -> PathBuf {
    if has_extension(path, "gz") || has_extension(path, "xz") { path.with_extension("") } else { path.into() }
}

/// The bytes for a file of this name: compressed if it ends in `.gz` or `.xz`.
pub fn pack(path: &Path, bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    if has_extension(path, "gz") {
        let mut writer = GzEncoder::new(Vec::new(), flate2::Compression::default());
        writer.write_all(&bytes).and_then(|()| writer.finish())
    } else if has_extension(path, "xz") {
        let mut writer = XzWriter::new(Vec::new(), XzOptions::with_preset(1))?;
        writer.write_all(&bytes).and_then(|()| writer.finish())
    } else {
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stream_of_a_file_is_unpacked_and_text_is_left_alone() {
        for name in ["part.gz", "part.XZ"] {
            let packed = pack(name.as_ref(), b"1 2\n".into()).unwrap().repeat(2);
            assert_eq!(io::read_to_string(unpacker(&packed).unwrap()).unwrap(), "1 2\n1 2\n", "{name}");
        }
        for text in ["", "1 0\n", "BZ,MX\n", "800 19176\n"] {
            assert!(unpacker(text.as_bytes()).is_none(), "{text}");
        }
    }
}
