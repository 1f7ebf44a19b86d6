//! SHA-256 file fingerprints, which let a reader verify that they have the same input file.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tsify::Tsify;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Fingerprint {
    /// The file name without its directory.
    pub name: String,
    /// Hash of the raw bytes, before decompression. Lowercase hex, as `sha256sum` prints it.
    pub sha256: String,
}

/// Returns the last component of `path`. The directory may reveal a user name and is useless to a reader.
pub fn strip_directory(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

#[derive(Default)]
pub struct Hasher(Sha256);

impl Hasher {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// Returns the hex digest and consumes the hasher.
    pub fn into_hex(self) -> String {
        self.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn into_fingerprint(self, path: &str) -> Fingerprint {
        Fingerprint { name: strip_directory(path).to_owned(), sha256: self.into_hex() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `head -c 1000000 /dev/zero | tr '\0' a | sha256sum`
    #[test]
    fn multi_batch_hash_matches_sha256sum() {
        let mut hasher = Hasher::new();
        (0..1_000).for_each(|_| hasher.add_bytes(&[b'a'; 1_000]));
        assert_eq!(
            hasher.into_hex(),
            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"
        );
    }
}
