//! [`G(t)`](crate::scheme::key_digest), absorbed in a lane that other work leaves idle.

use arrayvec::ArrayVec;

use crate::params::MAX_DIGEST_BYTES;
use crate::ring::Ring;
use crate::xof::{Backlog, Sponge};

pub struct KeyDigest {
    sponge: Sponge,
    /// Zero in round 2, where nothing is hashed.
    len: usize,
    absorbed: usize,
}

impl KeyDigest {
    pub fn new(ring: Ring<'_>) -> Self {
        let sponge = Sponge::new(ring.kernels, ring.set.strength);
        Self { sponge, len: ring.set.g_bytes(), absorbed: 0 }
    }

    /// Lets `work` absorb some of `packed_t` in its spare lanes. Later calls may bring more rows.
    pub fn beside<T>(&mut self, packed_t: &[u8], work: impl FnOnce(&mut Backlog<'_>) -> T) -> T {
        let input = if self.len == 0 { &[] } else { &packed_t[self.absorbed..] };
        let mut backlog = Backlog::new(&mut self.sponge, input);
        let result = work(&mut backlog);
        self.absorbed = packed_t.len() - backlog.rest().len();
        result
    }

    pub fn finish(&mut self, packed_t: &[u8]) -> ArrayVec<u8, MAX_DIGEST_BYTES> {
        let mut g = ArrayVec::from([0; _]);
        g.truncate(self.len);
        self.beside(packed_t, |backlog| backlog.finish());
        self.sponge.finish(&mut g);
        g
    }
}
