//! The kernels on ranges: alone from their stated inputs, and chained as the scheme calls them.

use std::iter::zip;

use bytemuck::TransparentWrapper;

use crate::ParameterSet;
use crate::backend::simd::Lane;
use crate::backend::{Kernels, Pair};
use crate::claim::{Claim, Fault};
use crate::models::ranges::{Machine, SIGNED, Span, WIDTHS, is_inside, machine};
use crate::models::residue::Residue;
use crate::params::roots::signed_by_ones;
use crate::ring::{Factor, Poly, Ring, Transform};
use crate::testing::{
    cdt, distinct, gaussian, narrow_start, one_set_per_ring, random_sets, ring, roots,
};

pub const CLAIM: Claim = Claim {
    name: "bounds",
    grade: "proved",
    kernels: &["prepare", "multiply", "multiply_two", "add_mod"],
    check: || {
        for kernels in WIDTHS {
            for set in one_set_per_ring() {
                transforms(start(&set, kernels));
                pointwise(start(&set, kernels));
            }
            let named = distinct(|set| (set.n(), set.q(), set.z_bits(), set.secret_bits));
            for set in [named, random_sets::with_kept_tables()].concat() {
                scheme(start(&set, kernels));
            }
            for table in gaussian::tables() {
                // One lane compares bit by bit, with nothing that could wrap.
                if kernels.name() != WIDTHS[0].name() {
                    sampler(start(&table.set, kernels), table.comparison.limb_bits());
                }
            }
        }
        let rings = one_set_per_ring().len();
        format!(
            "no kernel wraps or leaves its range, in {rings} rings at 1, 8 and 16 lanes, and centred"
        )
    },
    faults: &[
        Fault {
            name: "a dropped reduction",
            check: || {
                let ring = start(&ParameterSet::P_III, WIDTHS[1]);
                machine(|machine| machine.sound_reductions = Some(5000));
                transforms(ring);
            },
            symptom: "wraps",
        },
        Fault {
            name: "a bound off by one",
            check: || {
                let Ring { set, kernels, .. } = start(&ParameterSet::P_III, WIDTHS[1]);
                let mut values = inputs(set, 0..=2 * i128::from(set.q()));
                kernels.inverse(roots(set), &mut values);
            },
            symptom: "`lift` needs",
        },
    ],
};

fn start<'a>(set: &'a ParameterSet, kernels: &'static dyn Kernels) -> Ring<'a> {
    machine(|machine| *machine = Machine::new(set, kernels.is_centred()));
    ring(set, kernels)
}

/// A polynomial, each of whose coefficients may be anything in `span`.
fn inputs<T: Lane>(set: &ParameterSet, span: Span) -> Vec<T> {
    machine(|machine| (0..set.n()).map(|_| T::from_bits(machine.input(span.clone()))).collect())
}

fn below(bound: u32) -> Span {
    0..=i128::from(bound) - 1
}

fn narrow(Ring { set, kernels, .. }: Ring<'_>) -> Span {
    let start = i128::from(narrow_start(kernels, set.q()));
    start..=start + 2 * i128::from(set.q()) - 1
}

fn at_most(magnitude: u32) -> Span {
    -i128::from(magnitude)..=magnitude.into()
}

fn residues<T: Lane>(lanes: &[T]) -> Vec<Residue> {
    machine(|machine| lanes.iter().map(|x| machine.value(x.to_bits()).residue.clone()).collect())
}

fn demand<T: Lane>(what: &str, lanes: &[T], stated: Span) {
    for lane in lanes {
        let span = machine(|machine| machine.value(lane.to_bits()).span.clone());
        assert!(is_inside(&span, &stated), "{what} may be {span:?}, outside {stated:?}");
    }
}

/// Their linearity is what lets the `transforms` claim check only a basis.
fn transforms(ring @ Ring { set, kernels, .. }: Ring<'_>) {
    let q = set.q();
    let (mut values, mut poly) = (inputs(set, at_most(q - 1)), inputs(set, narrow(ring)));
    kernels.forward(roots(set), &mut values);
    demand("a transform", &values, below(4 * q));
    kernels.inverse(roots(set), &mut poly);
    demand("an inverse transform", &poly, narrow(ring));
    for residue in [residues(&values), residues(&poly)].concat() {
        assert!(residue.offset() == Some(0), "a transform of {set} is not linear: {residue:?}");
    }
}

/// Their residues are short enough to compare as polynomials in the inputs.
fn pointwise(ring @ Ring { set, kernels, .. }: Ring<'_>) {
    let (roots, q) = (roots(set), set.q());
    let each = |x: &[Residue], y: &[Residue], operation: fn(&Residue, &Residue, u64) -> Residue| {
        Vec::from_iter(zip(x, y).map(|(x, y)| operation(x, y, q.into())))
    };
    let scaled = |lanes: &[u32], factor| {
        Vec::from_iter(residues(lanes).iter().map(|x| x.scaled(factor, q.into())))
    };

    let mut values = inputs(set, below(4 * q));
    let signed =
        |(index, x): (usize, &Residue)| x.scaled(signed_by_ones(1, index, q).into(), q.into());
    let expected = Vec::from_iter(scaled(&values, 1 << 32).iter().enumerate().map(signed));
    kernels.prepare(roots, &mut values);
    demand("a prepared value", &values, below(q));
    assert!(scaled(&values, roots.block as u64) == expected, "`prepare` has another factor");

    let operands = [(); 2].map(|()| (inputs(set, below(q)), inputs(set, below(4 * q))));
    let pairs = operands.each_ref().map(|(prepared, plain)| Pair { prepared, plain });
    let [first, second] =
        pairs.map(|pair| each(&residues(pair.prepared), &residues(pair.plain), Residue::times));
    kernels.multiply(roots, pairs[0], &mut values);
    demand("a product", &values, narrow(ring));
    assert!(scaled(&values, 1 << 32) == first, "`multiply` has another residue");
    kernels.multiply_two(roots, pairs, &mut values);
    demand("a sum of products", &values, narrow(ring));
    let sum = each(&first, &second, Residue::plus);
    assert!(scaled(&values, 1 << 32) == sum, "`multiply_two` has another residue");

    let (mut poly, small) = (inputs(set, narrow(ring)), inputs(set, at_most(q - 1)));
    let sum = each(&residues(&poly), &residues(&small), Residue::plus);
    kernels.add_mod(roots, &mut poly, &small);
    demand("a sum", &poly, below(q));
    assert!(residues(&poly) == sum, "`add_mod` has another residue");
}

/// The calls that `scheme/` makes of the ring, from whatever a key or a signature can decode to.
fn scheme(ring: Ring<'_>) {
    let (set, q) = (ring.set, ring.set.q());
    let transform = |span| {
        let mut out = vec![0; set.n()];
        ring.transform(Poly::wrap_ref(&inputs(set, span)), Transform::wrap_mut(&mut out));
        out
    };
    let (mut a, mut t, mut out) = (inputs(set, below(q)), vec![0; set.n()], vec![0; set.n()]);
    let (a, t, out) =
        (Factor::wrap_mut(&mut a), Factor::wrap_mut(&mut t), Poly::wrap_mut(&mut out));
    ring.factor_from_transform(a);

    let secret = at_most(1 << (set.secret_bits - 1));
    let e = inputs(set, secret.clone());
    demand("checkE's sum", &[ring.kernels.top_sum(&e, set.bounds.h, set.secret_bits)], SIGNED);
    ring.product_plus((a, Transform::wrap_ref(&transform(secret))), Poly::wrap_ref(&e), out);
    demand("t", &out.0, below(q));
    ring.factor(out, t);

    // This covers `y` too. The `rounding` claim takes over from narrow values.
    let (z, c) = (transform(at_most(1 << (set.z_bits() - 1))), transform(at_most(1)));
    let pairs = [Pair { prepared: &a.0, plain: &z }, Pair { prepared: &t.0, plain: &c }];
    let (mut v, mut w) = (vec![0; set.n()], vec![0; set.n()]);
    ring.kernels.multiply(roots(set), pairs[0], &mut v);
    ring.kernels.multiply_two(roots(set), pairs, &mut w);
    for (name, mut values) in [("v", v), ("w", w)] {
        ring.kernels.inverse(roots(set), &mut values);
        demand(name, &values, narrow(ring));
    }
}

/// Scalar code masks the limbs and applies the signs. A stream of zeros leaves every sign alone.
fn sampler(Ring { set, kernels, .. }: Ring<'_>, limb_bits: usize) {
    machine(|machine| machine.scalar_words = Some(below(1 << limb_bits)));
    let mut magnitudes = [0; 256];
    kernels.gaussian(cdt(set), &vec![0; 256 * set.gaussian.sample_bytes()], &mut magnitudes);
    demand("a sample's magnitude", &magnitudes, below(1 << (set.secret_bits - 1)));
}
