//! Key generation, with Gaussian polynomials drawn ahead of their turn.

use alloc::vec;
use alloc::vec::Vec;
use core::iter::{from_fn, zip};

use super::Plan;
use super::gen_a::RowsOfA;
use super::key_digest::KeyDigest;
use super::search::{Draw, Search};
use super::sign::Filter;
use super::threads::Shared;
use crate::encode::{KeyWriter, Secrets};
use crate::error::Result;
use crate::params::Seed;
use crate::params::cdt::Cdt;
use crate::ring::{Factors, Poly, Ring};
use crate::sample::{Seeds, gauss};
use crate::scheme::{KeyPair, PublicKey, SecretKey, keygen};
use crate::scratch::{Arena, Scratch};
use crate::xof::Backlog;
use crate::xof::{PerLane, cshake_each};

pub fn generate(
    ring: Ring<'_>,
    cdt: &Cdt,
    pre_seed: &Seed,
    plan: Plan<'_>,
) -> Result<(KeyPair, Filter)> {
    let seeds = Seeds::expand(ring, pre_seed);
    let wanted = Vec::from_iter(keygen::seeds_and_limits(ring, &seeds));
    let search = Shared::new(Search::new(ring.set));

    // Among several threads, the first to start expands `a` before it joins the search.
    let mut a = None;
    let unclaimed = Shared::new((plan.threads > 1).then_some(&mut a));
    plan.pool.share(plan.threads, &mut Scratch::default(), |scratch| {
        if let Some(a) = unclaimed.with(Option::take) {
            *a = Some(expand_a(ring, &seeds.a(), None));
        }
        draw_until_found(ring, cdt, &wanted, &search, plan.lanes, scratch);
    });

    let secrets = search.into_inner().finish()?;
    Ok((complete(ring, a, &secrets, [&seeds.a(), seeds.y()]), Filter::for_key(ring, &secrets)))
}

/// Lines 14 to 17. Unless `a` is there already, `G` absorbs each row of `t` while GenA makes the
/// next row of `a`.
pub fn complete(
    ring: Ring<'_>,
    a: Option<Factors>,
    secrets: &Secrets,
    seeds @ [seed_a, seed_y]: [&Seed; 2],
) -> KeyPair {
    let room = &mut vec![0; RowsOfA::room_bytes(ring)];
    let mut rows = a.is_none().then(|| RowsOfA::new(ring, seed_a, room));
    let (mut a, mut t) = (a.unwrap_or_else(|| ring.blank_factors()), ring.blank_factors());
    let (mut s_hat, mut t_i) = keygen::row_memory(ring, secrets);
    let (mut writer, mut g) = (KeyWriter::new(ring, secrets, seeds), KeyDigest::new(ring));
    for ((a_i, e_i), prepared) in zip(zip(a.iter_mut(), secrets.e()), t.iter_mut()) {
        if let Some(rows) = &mut rows {
            g.beside(writer.packed_t(), |backlog| rows.next(a_i, Some(backlog)));
        }
        ring.product_plus((a_i, s_hat.only()), e_i, t_i.only());
        writer.add_row(t_i.only());
        ring.factor(t_i.only(), prepared);
    }
    let g = g.finish(writer.packed_t()).to_vec();
    let (public, secret) = writer.finish(seed_a, &g);
    (PublicKey::new(ring, public, [a, t], g), SecretKey::new(ring, secret, secrets, seed_y))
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
    let (set, n) = (ring.set, ring.set.n());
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
        let calls_of = |draw: &Draw| gauss::calls(set, seeds_and_limits[draw.index].0, draw.nonce);
        let calls = PerLane::from_iter(draws.iter().flat_map(calls_of));
        cshake_each(ring.kernels, set.strength, &calls, gauss::chunk_bytes(set), streams);
        for (lane, &draw) in draws.iter().enumerate() {
            let stream = &streams[lane * gauss::stream_bytes(set)..][..gauss::stream_bytes(set)];
            if search.with(|search| search.may_need(draw)) {
                gauss::from_stream(ring, cdt, stream, poly);
                let is_kept = keygen::meets_bound(ring, poly, seeds_and_limits[draw.index].1);
                search.with(|search| search.record(draw, is_kept.then_some(poly)));
            }
        }
    }
}

/// `a_1, …, a_k`. Meanwhile `digest` absorbs what it can.
pub fn expand_a(ring: Ring<'_>, seed: &Seed, mut digest: Option<&mut Backlog<'_>>) -> Factors {
    let room = &mut vec![0; RowsOfA::room_bytes(ring)];
    let (mut a, mut rows) = (ring.blank_factors(), RowsOfA::new(ring, seed, room));
    a.iter_mut().for_each(|a_i| rows.next(a_i, digest.as_deref_mut()));
    a
}
