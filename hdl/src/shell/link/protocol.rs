//! The numbers of the protocol in `docs/link.md`.

/// Opens and closes every frame.
pub(super) const DELIMITER: u8 = 0x7E;
/// Inside a frame, a delimiter or an escape travels as an escape and the byte XOR [`ESCAPE_MASK`].
pub(super) const ESCAPE: u8 = 0x7D;
pub(super) const ESCAPE_MASK: u8 = 0x20;

/// Words of a frame that are not data: the tag, the command or status, and the checksum.
pub(super) const OVERHEAD_WORDS: usize = 3;
/// Width of a count of words, in a command or a status.
pub(super) const COUNT_BITS: usize = 8;

/// Where a command holds the number of words to read. The address lies below it.
pub(super) const COMMAND_COUNT_SHIFT: usize = 22;
pub(super) const COMMAND_GREETING_BIT: usize = 30;
pub(super) const COMMAND_WRITE_BIT: usize = 31;

/// Where a status holds the number of words that one frame can write. The version lies below it.
pub(super) const STATUS_CAPACITY_SHIFT: usize = 16;
/// Set in a status if the board has had no greeting since its reset, and so did nothing.
pub(super) const STATUS_REFUSED_BIT: usize = 31;
