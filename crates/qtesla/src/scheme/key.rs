//! Keys in the form that signing and verifying use, with their one-time work done.

use alloc::vec;
use alloc::vec::Vec;
use core::iter::zip;

use bytemuck::TransparentWrapper;

use crate::backend::Kernels;
use crate::buffer::{Buffer, Secret};
use crate::encode::PublicKeyFields;
use crate::error::Result;
use crate::params::roots::Roots;
use crate::params::{Held, ParameterSet};
use crate::ring::{Factor, Factors, Poly, Ring, SmallFactor};
use crate::xof::{Backlog, Sponge};

pub type KeyPair = (PublicKey, SecretKey);

#[derive(Clone)]
pub struct PublicKey {
    pub set: ParameterSet,
    roots: Held<Roots>,
    kernels: &'static dyn Kernels,
    pub bytes: Vec<u8>,
    a: Factors,
    /// In a `-s` set, without its low bits.
    t: Factors,
    /// `G(t)`, or nothing in round 2.
    pub g: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct PublicRow<'a> {
    pub a: &'a Factor,
    pub t: &'a Factor,
}

#[derive(Clone)]
pub struct SecretKey {
    pub bytes: Secret<u8>,
    pub s: SmallFactor,
    pub e: Vec<SmallFactor>,
    pub seed_y: Secret<u8>,
}

impl PublicKey {
    pub fn new(ring: Ring<'_>, bytes: Vec<u8>, [a, t]: [Factors; 2], g: Vec<u8>) -> Self {
        let roots = Held::new(ring.set.compiled_roots, || ring.roots.clone());
        Self { set: *ring.set, roots, kernels: ring.kernels, bytes, a, t, g }
    }

    /// Joins a raw key with the `a` and `g` that follow from it.
    pub fn load(ring: Ring<'_>, bytes: &[u8], a: Factors, g: Vec<u8>) -> Result<Self> {
        let (mut t, mut poly) = (ring.blank_factors(), Buffer::new(ring.set.n()));
        let poly = Poly::wrap_mut(&mut poly);
        for (packed, t_i) in
            zip(PublicKeyFields::parse(ring.set, bytes)?.rows(ring.set), t.iter_mut())
        {
            packed.read(ring, poly)?;
            ring.factor(poly, t_i);
        }
        Ok(Self::new(ring, bytes.to_vec(), [a, t], g))
    }

    /// The two revisions have the same `a` and `t`.
    pub fn as_round2(&self) -> Option<Self> {
        Some(Self { set: self.set.round2()?, g: Vec::new(), ..self.clone() })
    }

    pub fn ring(&self) -> Ring<'_> {
        Ring { set: &self.set, roots: &self.roots, kernels: self.kernels }
    }

    pub fn rows(&self) -> impl Iterator<Item = PublicRow<'_>> {
        zip(self.a.iter(), self.t.iter()).map(|(a, t)| PublicRow { a, t })
    }
}

/// `g = G(t)`, which the final revision adds to bind a signature to its key.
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

    pub fn finish(&mut self, packed_t: &[u8]) -> Vec<u8> {
        let mut g = vec![0; self.len];
        self.beside(packed_t, |backlog| backlog.finish());
        self.sponge.finish(&mut g);
        g
    }
}
