//! gzip and xz.

use flate2::{bufread::MultiGzDecoder, write::GzEncoder};
use lzma_rust2::{XzOptions, XzReader, XzWriter};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    Gzip,
    Xz,
}

impl Compression {
    /// The bytes decide, since a pipe has no name and a browser may unpack a file without renaming it.
    pub fn of_bytes(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            _ => None,
        }
    }

    fn of_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "gz" => Some(Self::Gzip),
            "xz" => Some(Self::Xz),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Xz => "xz",
        }
    }

    pub fn reader(self, packed: &[u8]) -> Box<dyn Read + '_> {
        match self {
            Self::Gzip => Box::new(MultiGzDecoder::new(packed)),
            Self::Xz => Box::new(XzReader::new(packed, true)),
        }
    }
}

/// The name without its `.gz` or `.xz`.
pub fn unpacked_name(path: &Path) -> PathBuf {
    Compression::of_name(path).map_or_else(|| path.into(), |_| path.with_extension(""))
}

/// The bytes for a file of this name: compressed if it ends in `.gz` or `.xz`.
pub fn pack(path: &Path, bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    match Compression::of_name(path) {
        None => Ok(bytes),
        Some(Compression::Gzip) => {
            let mut writer = GzEncoder::new(Vec::new(), flate2::Compression::default());
            writer.write_all(&bytes).and_then(|()| writer.finish())
        }
        Some(Compression::Xz) => {
            let mut writer = XzWriter::new(Vec::new(), XzOptions::with_preset(1))?;
            writer.write_all(&bytes).and_then(|()| writer.finish())
        }
    }
}
