use lehr_netlist::prelude::*;

/// The CRC-32 of Ethernet and zip, lowest bit first.
const POLYNOMIAL: u64 = 0xEDB8_8320;
/// The remainder after any message that is followed by its checksum.
pub(super) const RESIDUE: u64 = 0xDEBB_20E3;

/// CRC-32, one bit a cycle, lowest bit first. The checksum is the inverse of `remainder`. Feeding the lowest
/// bit of `remainder` back as `value` shifts it out unchanged.
#[circuit(name = "link_crc32")]
pub struct Crc32 {
    pub clock: Signal<In, Clock>,
    /// Starts a new message.
    pub clear: Signal<In, Bit>,
    /// Takes `value`.
    pub shift: Signal<In, Bit>,
    /// The next bit of the message.
    pub value: Signal<In, Bit>,
    /// Follows `shift` by one cycle.
    pub remainder: Wire<Out, 32>,
    polynomial: Constant<POLYNOMIAL, 32>,
    all_ones: Constant<{ u32::MAX }, 32>,
    state: Register<32>,
}

impl Logic for Crc32 {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state);
        if self.clear.val() {
            self.state.d.next = self.all_ones.val();
        } else if self.shift.val() {
            self.state.d.next = self.state.q.val() >> 1;
            if self.state.q.val().get_bit(0) ^ self.value.val() {
                self.state.d.next = (self.state.q.val() >> 1) ^ self.polynomial.val();
            }
        }
        self.remainder.next = self.state.q.val();
    }
}
