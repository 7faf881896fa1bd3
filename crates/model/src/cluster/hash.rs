const FNV_OFFSET: u32 = 0x811c_9dc5;
const FNV_PRIME: u32 = 0x0100_0193;

/// Returns the FNV-1a hash of several pieces of text. It makes up names that are printed, so unlike
/// the standard library's hasher it must give the same in every Rust release.
pub fn hash(pieces: &[&str]) -> u32 {
    let mut hash = FNV_OFFSET;
    for piece in pieces {
        for byte in piece.bytes() {
            hash = (hash ^ u32::from(byte)).wrapping_mul(FNV_PRIME);
        }
        hash = hash.wrapping_mul(FNV_PRIME);
    }
    hash
}
