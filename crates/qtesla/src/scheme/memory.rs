//! The working values of the three algorithms, under the paper's letters.
//!
//! Each has its size in `bytes`, and takes that much of an arena in `new`.

use crate::encode::Commitment;
use crate::params::ParameterSet;
use crate::ring::{BorrowedRows, Poly, Rounded, SmallProduct, Transform};
use crate::sample::mask;
use crate::scratch::{Arena, Scratch};

/// The size of some polynomials or transforms.
pub fn polys(set: &ParameterSet, count: usize) -> usize {
    Arena::bytes_for::<i32>(count * set.n())
}

/// What a signing attempt keeps from its mask to its verdict.
pub struct Attempt<'a> {
    pub y: &'a mut Poly,
    pub v: BorrowedRows<'a, Poly>,
    pub commitment: Commitment<'a>,
}

impl<'a> Attempt<'a> {
    pub fn bytes(set: &ParameterSet) -> usize {
        polys(set, 1 + set.k) + Commitment::bytes(set)
    }

    pub fn new(set: &'a ParameterSet, arena: &mut Arena<'a>) -> Self {
        Self { y: arena.row(), v: arena.rows(set.k), commitment: Commitment::new(set, arena) }
    }
}

/// What attempts need only within a step, and so can share.
pub struct SignMemory<'a> {
    /// The random bytes behind the masks that are sampled together.
    pub streams: &'a mut [u8],
    pub y_hat: &'a mut Transform,
    /// `s·c`, then each `e_i·c`.
    pub small: &'a mut SmallProduct,
    pub z: &'a mut Poly,
    /// Only the signer of a `-s` set runs the verifier's steps, to find the hints.
    pub verifier: Option<VerifyMemory<'a>>,
}

impl<'a> SignMemory<'a> {
    pub fn bytes(set: &ParameterSet, masks: usize) -> usize {
        Arena::bytes_for::<u8>(masks * mask::stream_bytes(set))
            + polys(set, 2)
            + Arena::bytes_for::<i16>(set.n())
            + if set.split { VerifyMemory::bytes(set) } else { 0 }
    }

    pub fn new(set: &ParameterSet, masks: usize, arena: &mut Arena<'a>) -> Self {
        Self {
            streams: arena.elements(masks * mask::stream_bytes(set)),
            y_hat: arena.row(),
            small: arena.row(),
            z: arena.row(),
            verifier: set.split.then(|| VerifyMemory::new(set, arena)),
        }
    }

    /// All that signing in the plain order needs.
    pub fn with_attempt(set: &'a ParameterSet, scratch: &'a mut Scratch) -> (Self, Attempt<'a>) {
        let arena = &mut scratch.lend(set.n(), Self::bytes(set, 1) + Attempt::bytes(set));
        (Self::new(set, 1, arena), Attempt::new(set, arena))
    }
}

/// A signature, ready for products.
pub struct Response<'a> {
    pub z_hat: &'a mut Transform,
    pub minus_c_hat: &'a mut Transform,
}

/// What the verifier needs for one row.
pub struct RowMemory<'a> {
    /// Before the first row, it holds `z` and then `−c`.
    pub w: &'a mut Poly,
    /// Only in a `-s` set.
    pub hints: Option<&'a mut Poly>,
}

impl<'a> RowMemory<'a> {
    pub fn bytes(set: &ParameterSet) -> usize {
        polys(set, 1 + usize::from(set.split))
    }

    pub fn new(set: &ParameterSet, arena: &mut Arena<'a>) -> Self {
        Self { w: arena.row(), hints: set.split.then(|| arena.row()) }
    }
}

pub struct VerifyMemory<'a> {
    pub response: Response<'a>,
    pub row: RowMemory<'a>,
    pub rounded: &'a mut Rounded,
}

impl<'a> VerifyMemory<'a> {
    pub fn bytes(set: &ParameterSet) -> usize {
        polys(set, 2) + RowMemory::bytes(set) + Arena::bytes_for::<u8>(set.n())
    }

    pub fn new(set: &ParameterSet, arena: &mut Arena<'a>) -> Self {
        let response = Response { z_hat: arena.row(), minus_c_hat: arena.row() };
        Self { response, row: RowMemory::new(set, arena), rounded: arena.row() }
    }

    /// All that verifying in the plain order needs.
    pub fn alone(set: &ParameterSet, scratch: &'a mut Scratch) -> Self {
        Self::new(set, &mut scratch.lend(set.n(), Self::bytes(set)))
    }
}
