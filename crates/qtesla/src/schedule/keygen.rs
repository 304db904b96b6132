//! Key generation, with Gaussian polynomials drawn ahead of their turn.

use alloc::vec::Vec;
use core::iter::{from_fn, zip};

use super::Plan;
use super::search::Search;
use super::threads::Shared;
use crate::encode::Secrets;
use crate::error::Result;
use crate::params::Seed;
use crate::params::cdt::Cdt;
use crate::ring::{Poly, Ring};
use crate::sample::{self, GenA, Seeds, gauss};
use crate::scheme::keygen::{self, Completion};
use crate::scheme::{KeyDigest, KeyPair};
use crate::scratch::{Arena, Scratch};
use crate::xof::PerLane;

pub fn generate(ring: Ring<'_>, cdt: &Cdt, pre_seed: &Seed, plan: Plan<'_>) -> Result<KeyPair> {
    if ring.kernels.lanes() == 1 && plan.is_plain() {
        return keygen::generate(ring, cdt, pre_seed);
    }
    let seeds = Seeds::expand(ring, pre_seed);
    let wanted = Vec::from_iter(keygen::seeds_and_limits(ring, &seeds));
    let search = Shared::new(Search::new(ring.set));

    // Among several threads, the first to start expands `a` before it joins the search.
    let mut a = None;
    let unclaimed = Shared::new((plan.threads > 1).then_some(&mut a));
    plan.pool.share(plan.threads, &mut Scratch::default(), |scratch| {
        if let Some(a) = unclaimed.with(Option::take) {
            *a = Some(sample::expand_a(ring, &seeds.a()));
        }
        draw_until_found(ring, cdt, &wanted, &search, plan.lanes, scratch);
    });

    let (secrets, seeds) = (search.into_inner().finish()?, [&seeds.a(), seeds.y()]);
    Ok(match a {
        Some(a) => keygen::complete(ring, a, &secrets, seeds),
        None => complete(ring, &secrets, seeds),
    })
}

/// [`keygen::complete`], with `G` absorbing each row of `t` while GenA makes the next rows of `a`.
pub fn complete(ring: Ring<'_>, secrets: &Secrets, seeds @ [seed_a, _]: [&Seed; 2]) -> KeyPair {
    let (mut keys, mut g) = (Completion::new(ring, secrets, seeds), KeyDigest::new(ring));
    let (mut a, mut t) = (ring.blank_factors(), ring.blank_factors());
    let mut source = GenA::new(ring, seed_a);
    for ((a_i, e_i), t_i) in zip(zip(a.iter_mut(), secrets.e()), t.iter_mut()) {
        g.beside(keys.packed_t(), |backlog| source.next_row(a_i, Some(backlog)));
        keys.add_row(a_i, e_i, t_i);
    }
    let g = g.finish(keys.packed_t());
    keys.finish([a, t], g)
}

/// Hashes as many draws as fill the lanes, then samples and tests those that still matter.
fn draw_until_found(
    ring: Ring<'_>,
    cdt: &Cdt,
    seeds_and_limits: &[(&Seed, u32)],
    search: &Shared<Search>,
    lanes: usize,
    scratch: &mut Scratch,
) {
    let n = ring.set.n();
    let streams_len = lanes * gauss::stream_bytes(ring.set);
    let bytes = Arena::bytes_for::<u8>(streams_len) + Arena::bytes_for::<i32>(n);
    let mut arena = scratch.lend(n, bytes);
    let streams = arena.elements(streams_len);
    let poly: &mut Poly = arena.row();
    loop {
        let draws =
            search.with(|search| PerLane::from_iter(from_fn(|| search.claim()).take(lanes)));
        if draws.is_empty() {
            return;
        }
        let calls = draws.iter().map(|draw| (seeds_and_limits[draw.index].0, draw.nonce));
        for (&draw, stream) in zip(&draws, gauss::streams(ring, calls, streams)) {
            if search.with(|search| search.may_need(draw)) {
                gauss::from_stream(ring, cdt, stream, poly);
                let is_kept = keygen::meets_bound(ring, poly, seeds_and_limits[draw.index].1);
                search.with(|search| search.record(draw, is_kept.then_some(poly)));
            }
        }
    }
}
