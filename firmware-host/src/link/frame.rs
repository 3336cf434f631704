//! Words to bytes on the line and back: a checksum, escapes and delimiters.

/// Opens and closes every frame.
pub const DELIMITER: u8 = 0x7E;
const ESCAPE: u8 = 0x7D;
const ESCAPE_MASK: u8 = 0x20;

/// The first delimiter ends whatever noise, or half a frame, the other side has collected.
pub(super) fn encode(words: &[u32]) -> Vec<u8> {
    let mut body: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    body.extend(crc32fast::hash(&body).to_le_bytes());
    let mut bytes = vec![DELIMITER];
    for byte in body {
        match byte {
            DELIMITER | ESCAPE => bytes.extend([ESCAPE, byte ^ ESCAPE_MASK]),
            _ => bytes.push(byte),
        }
    }
    bytes.push(DELIMITER);
    bytes
}

#[derive(Debug, Default)]
pub(super) struct Decoder {
    body: Vec<u8>,
    escaped: bool,
}

impl Decoder {
    /// Takes a byte, and returns the words of a frame if the byte ends a sound one.
    pub fn push(&mut self, byte: u8) -> Option<Vec<u32>> {
        let escaped = std::mem::replace(&mut self.escaped, byte == ESCAPE);
        match byte {
            DELIMITER => return checked(&std::mem::take(&mut self.body)),
            ESCAPE => {}
            _ => self.body.push(if escaped { byte ^ ESCAPE_MASK } else { byte }),
        }
        None
    }
}

fn checked(body: &[u8]) -> Option<Vec<u32>> {
    let (message, sum) = body.split_last_chunk()?;
    let (words, leftover) = message.as_chunks();
    let sound = leftover.is_empty() && crc32fast::hash(message) == u32::from_le_bytes(*sum);
    sound.then(|| words.iter().copied().map(u32::from_le_bytes).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORDS: [u32; 3] = [0x7E7D_5E5D, 0, u32::MAX];

    fn decode(bytes: &[u8]) -> Vec<Vec<u32>> {
        let mut decoder = Decoder::default();
        bytes.iter().filter_map(|&byte| decoder.push(byte)).collect()
    }

    #[test]
    fn a_frame_is_found_after_any_part_of_another() {
        let frame = encode(&WORDS);
        for cut in 0..frame.len() - 1 {
            assert_eq!(decode(&[&frame[..cut], &frame].concat()), [WORDS], "after {cut} bytes");
        }
    }

    #[test]
    fn no_flipped_bit_passes() {
        let frame = encode(&WORDS);
        for bit in 0..8 * frame.len() {
            let mut damaged = frame.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(decode(&damaged).is_empty(), "bit {bit}");
        }
    }
}
