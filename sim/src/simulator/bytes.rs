//! Words in the one array of bytes that holds every value, least significant byte first.

/// The eight bytes from an address up.
#[inline(always)]
pub(super) fn word(bytes: &[u8], at: u32) -> u64 {
    let at = at as usize;
    u64::from_le_bytes(bytes[at..at + 8].try_into().expect("a word has eight bytes"))
}

#[inline(always)]
pub(super) fn set_word(bytes: &mut [u8], at: u32, value: u64) {
    let at = at as usize;
    bytes[at..at + 8].copy_from_slice(&value.to_le_bytes());
}
