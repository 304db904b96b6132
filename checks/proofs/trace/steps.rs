//! One call of each kernel, in which everything that can be secret is.

use std::hint::black_box;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::ParameterSet;
use crate::backend::{Field, Kernels, MAX_LANES, Pair, States};
use crate::buffer::Buffer;
use crate::models::KERNELS;
use crate::params::roots::MAX_DEGREE;
use crate::testing::{cdt, named, roots};

/// The default set runs every kernel. The others add each remaining path: an even number of
/// layers, a tower, and each shape of table.
const STEPS: [(&str, &[&str]); 6] = [
    ("qTESLA-p-III", KERNELS),
    ("qTESLA-p-I", &["forward", "inverse", "gaussian"]),
    ("qTESLA-II", &["forward", "inverse", "gaussian"]),
    ("qTESLA-I", &["gaussian"]),
    ("qTESLA-V", &["gaussian"]),
    ("qTESLA-I", &[PLANTED_BRANCH, PLANTED_INDEX]),
];
pub const PLANTED_BRANCH: &str = "a secret branch";
pub const PLANTED_INDEX: &str = "a secret index";
/// Zeros, which pass every test, and then random bits, which fail them.
pub const SECRETS: usize = 2;
const WORDS: usize = 3 * MAX_DEGREE;

/// Gives `observe` each step `SECRETS` times, with its name. Only the memory's contents differ.
pub fn each_step(kernels: &dyn Kernels, observe: &mut dyn FnMut(&str, &mut dyn FnMut())) {
    let random = (1..=WORDS as u64)
        .map(|i| (i.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_pow(3) >> 32) as u32);
    let secrets: [Vec<u32>; SECRETS] = [vec![0; WORDS], random.collect()];
    let mut memory = Buffer::new(WORDS);
    for (set, names) in STEPS {
        let set = named(set);
        // That kernel takes only the public `a`.
        for name in names.iter().filter(|&&name| name != "keep_below") {
            let label = format!("{name} of {set}");
            for secret in &secrets {
                memory.copy_from_slice(secret);
                observe(&label, &mut || call(kernels, &set, name, black_box(&mut memory)));
            }
        }
    }
}

/// The values are not kept in their ranges, since no kernel's path may depend on that either.
fn call(kernels: &dyn Kernels, set: &ParameterSet, name: &str, memory: &mut [u32]) {
    let (roots, bounds, n) = (roots(set), set.bounds, set.n());
    let (out, rest) = memory.split_at_mut(n);
    let (words, bytes, small): (_, &[u8], &[i16]) =
        (&rest[..n], cast_slice(rest), cast_slice(rest));
    let (poly, pair) = (cast_slice(words), Pair { prepared: words, plain: &rest[n..2 * n] });
    let widths = [set.secret_bits, set.z_bits(), 24, set.q_bits()];
    match name {
        "absorb" => {
            for rate in [136, 168] {
                let state = cast_slice_mut(out).first_chunk_mut().unwrap();
                kernels.absorb(state, &bytes[..rate], rate);
            }
        }
        "permute_lanes" => {
            let mut states = States(*cast_slice(words).first_chunk().unwrap());
            for active in [1, 2, 4, MAX_LANES] {
                kernels.permute_lanes(&mut states, active);
            }
        }
        "add_blocks" => {
            let mut states = States(*cast_slice(words).first_chunk().unwrap());
            for (rate, count) in [(136, 1), (168, MAX_LANES)] {
                kernels.add_blocks(&mut states, &[&bytes[..rate]; MAX_LANES][..count]);
            }
        }
        "forward" => kernels.forward(roots, out),
        "inverse" => kernels.inverse(roots, out),
        "transpose_tiles" => kernels.transpose_tiles(out),
        "prepare" => kernels.prepare(roots, out),
        "multiply" => kernels.multiply(roots, pair, out),
        "multiply_two" => kernels.multiply_two(roots, [pair; 2], out),
        "add_mod" => kernels.add_mod(roots, out, poly),
        "sum_windows" => {
            kernels.sum_windows(small, &[0, 7, 300], cast_slice_mut(&mut out[..n / 2]))
        }
        "sum_byte_windows" => {
            kernels.sum_byte_windows(bytes, &[0, 7, 300], cast_slice_mut(&mut out[..n / 2]))
        }
        "add_small" => kernels.add_small(poly, &small[..n], cast_slice_mut(out)),
        "round" => kernels.round(roots, bounds.d, out, &mut cast_slice_mut(rest)[..n]),
        "is_within" => _ = kernels.is_within(poly, set.z_bound()),
        "is_well_rounded" => {
            _ = kernels.is_well_rounded(poly, &small[..n], roots.q, bounds.d, bounds.e)
        }
        "is_clear_of_ties" => _ = kernels.is_clear_of_ties(poly, bounds.d, bounds.e),
        "cosh_sum" => _ = kernels.cosh_sum(poly, 600),
        "top_sum" => _ = kernels.top_sum(poly, bounds.h, set.secret_bits),
        "pack" => widths.into_iter().for_each(|width| {
            kernels.pack(&poly[..256], width, &mut cast_slice_mut(out)[..32 * width as usize]);
        }),
        "unpack" => widths.into_iter().for_each(|width| {
            let out = cast_slice_mut(&mut out[..256]);
            kernels.unpack(&bytes[..32 * width as usize], Field::signed(width), out);
        }),
        "gaussian" => {
            let out = cast_slice_mut(&mut out[..256]);
            kernels.gaussian(cdt(set), &bytes[..256 * set.gaussian.sample_bytes()], out);
        }
        PLANTED_BRANCH => _ = black_box(bytes[..64].iter().position(|&byte| byte != 0)),
        PLANTED_INDEX => _ = black_box(bytes[usize::from(bytes[0])]),
        _ => panic!("no trace covers `{name}`"),
    }
}
