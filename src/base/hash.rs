//! The 32-bit FNV-1a hash of names, modified so that a hash is never 0.

/// The hash of no bytes: FNV's offset basis.
pub const INITIAL_HASH: u32 = 0x811C_9DC5;

/// Returns `hash` updated with `byte`.
pub const fn update_hash(hash: u32, byte: u8) -> u32 {
    const PRIME: u32 = 0x0100_0193;
    match (hash ^ byte as u32).wrapping_mul(PRIME) {
        0 => 1,
        hash => hash,
    }
}

/// Returns the hash of `bytes`, which is never 0.
pub const fn hash_bytes(mut bytes: &[u8]) -> u32 {
    let mut hash = INITIAL_HASH;
    while let [byte, rest @ ..] = bytes {
        (hash, bytes) = (update_hash(hash, *byte), rest);
    }
    hash
}
