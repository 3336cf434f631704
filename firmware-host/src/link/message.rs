//! What the words of a request and of a reply mean.

const COUNT_SHIFT: u32 = 22;
const GREETING: u32 = 1 << 30;
const WRITE: u32 = 1 << 31;
const REFUSED: u32 = 1 << 31;

/// The most words that one request can read.
pub(super) const LONGEST_READ: usize = 255;

#[derive(Clone, Copy, Debug)]
pub(super) enum Request<'a> {
    Greeting,
    Read { address: u32, count: usize },
    Write { address: u32, words: &'a [u32] },
}

impl Request<'_> {
    /// The words that it reads or writes.
    pub fn data_words(self) -> usize {
        match self {
            Self::Greeting => 0,
            Self::Read { count, .. } => count,
            Self::Write { words, .. } => words.len(),
        }
    }

    pub fn words(self, tag: u32) -> Vec<u32> {
        match self {
            Self::Greeting => vec![tag, GREETING],
            Self::Read { address, count } => vec![tag, (count as u32) << COUNT_SHIFT | address],
            Self::Write { address, words } => [&[tag, WRITE | address], words].concat(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Reply {
    /// The low half of the second word, in every version.
    pub version: u32,
    /// The most words that one request can write.
    pub capacity: usize,
    /// The board has had no greeting since its reset, and did nothing.
    pub refused: bool,
    pub data: Vec<u32>,
}

impl Reply {
    /// The reply in a frame, if it bears this tag.
    pub fn parse(frame: &[u32], tag: u32) -> Option<Self> {
        let (&[echo, status], data) = frame.split_first_chunk()?;
        (echo == tag).then(|| Self {
            version: status & 0xFFFF,
            capacity: (status >> 16 & 0xFF) as usize,
            refused: status & REFUSED != 0,
            data: data.to_vec(),
        })
    }
}
