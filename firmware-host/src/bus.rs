//! What the driver needs of a machine, simulated or real.

pub use lehr_engine::EngineError as BusError;

/// Consecutive registers to read, and the write that selects what they show.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    /// An address and a word. The write may be made more than once.
    pub select: Option<(u32, u32)>,
    pub address: u32,
    pub count: usize,
}

/// Access to the 32-bit registers of a core. Addresses count words.
pub trait Bus {
    /// Writes to consecutive addresses.
    fn write(&mut self, address: u32, words: &[u32]) -> Result<(), BusError>;

    /// Writes each block of words from its address up. Pieces of a block, which start at even offsets, may land in any
    /// order and more than once, so that a link need not wait for each reply.
    fn write_blocks(&mut self, blocks: &[(u32, &[u32])]) -> Result<(), BusError> {
        blocks.iter().try_for_each(|&(address, words)| self.write(address, words))
    }

    /// Reads consecutive addresses.
    fn read(&mut self, address: u32, count: usize) -> Result<Vec<u32>, BusError>;

    /// Reads each page. A link does so without a wait for each reply.
    fn read_pages(&mut self, pages: &[Page]) -> Result<Vec<Vec<u32>>, BusError> {
        let read = |page: &Page| {
            page.select.map_or(Ok(()), |(address, word)| self.write(address, &[word]))?;
            self.read(page.address, page.count)
        };
        pages.iter().map(read).collect()
    }

    /// Lets about this many clock cycles pass.
    fn wait(&mut self, cycles: u64) -> Result<(), BusError>;

    /// How long to let the core work before it pauses for progress to be reported.
    fn cycles_between_pauses(&self) -> u64 {
        1 << 14
    }
}

/// A serial line to a board's UART.
pub trait Line {
    fn send(&mut self, bytes: &[u8]) -> Result<(), BusError>;

    /// Appends at least one byte that has arrived, or none if the line stays silent for too long.
    fn receive(&mut self, bytes: &mut Vec<u8>) -> Result<(), BusError>;

    /// Lets about this many clock cycles pass.
    fn wait(&mut self, cycles: u64) -> Result<(), BusError>;
}
