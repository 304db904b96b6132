//! Dropping attempts that are doomed, before their challenge exists.
//!
//! The margins `S` and `E` cover the worst `s·c` and `e·c`, but a coefficient of either is almost
//! never beyond a much smaller reach `t`. If it is within `t`, then `z = y + s·c` fails its test
//! wherever `|y| > B − S + t`, and `w = v − e·c` wherever `v` is within `E − t` of a border.
//! docs/security.md has the argument that this changes a signature less than once in 2^64.

use crate::ct::{Public, declassify};
use crate::encode::Secrets;
use crate::params::ParameterSet;
use crate::ring::{Poly, Ring};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    y_bound: u32,
    v_margin: u32,
}

impl Filter {
    /// The set's reach, if this key's secrets are spread thinly enough for it. Otherwise it is off.
    pub fn for_key(ring: Ring<'_>, secrets: &Secrets) -> Self {
        let reach = ring.set.reach().filter(|reach| {
            let polys = secrets.e().chain([secrets.s()]);
            let is_light = polys.fold(true, |all, poly| all & ring.is_light(poly, *reach));
            declassify(is_light, Public::FilterUse)
        });
        Self::with_reach(ring.set, reach.map_or(u32::MAX, |reach| reach.t))
    }

    /// From `t = S` and `t = E` on, it drops only what no challenge could save.
    pub fn with_reach(set: &ParameterSet, t: u32) -> Self {
        let (y_bound, v_margin) = set.bounds.doomed_beyond(t);
        Self { y_bound, v_margin }
    }

    /// For any part of a mask. A candidate of `B + 1` fails too, though it will be replaced.
    #[must_use]
    pub fn passes_y(self, ring: Ring<'_>, y: &Poly) -> bool {
        declassify(ring.is_within(y, self.y_bound), Public::DoomedAttempt)
    }

    /// The border at `±q/2` is one among dozens, and testing it too would cost more than it saves.
    #[must_use]
    pub fn passes_v(self, ring: Ring<'_>, v_i: &Poly) -> bool {
        declassify(ring.is_clear_of_ties(v_i, self.v_margin), Public::DoomedAttempt)
    }
}
