//! Each back end's methods against their meaning on one number, which is what the models assume.

use std::array::from_fn;
use std::iter::zip;
use std::sync::LazyLock;

use rand::RngExt;

use super::back_ends;
use crate::backend::portable::{Portable, Word};
use crate::backend::simd::{Simd, Words};
use crate::backend::{self, MAX_LANES, States};
use crate::claim::{Claim, Fault};
use crate::params::roots::{SIDE, Tile};
use crate::testing::{all_kernels, bytes, distinct, rng, roots};

pub const CLAIM: Claim = Claim {
    name: "methods",
    grade: "tested",
    kernels: &["absorb", "permute_lanes", "add_blocks"],
    check: || {
        on_each_back_end();
        all_words();
        keccak();
        format!("{} pairs of edge and random values, and Keccak, on {}", PAIRS.len(), back_ends())
    },
    faults: &[Fault {
        name: "an unsigned comparison",
        check: || lane_by_lane(Portable.vectors(), "less", Simd::less, |x, y| Some(mask(x < y))),
        symptom: "less",
    }],
};

/// A back end's token, which the library makes only where the CPU has the instructions.
///
/// # Safety
/// This CPU must have them.
unsafe fn token<T>() -> T {
    const { assert!(size_of::<T>() == 0) };
    // SAFETY: the type has no bytes.
    unsafe { std::mem::zeroed() }
}

fn on_each_back_end() {
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn with_avx2<S: Simd>(simd: S, name: &str) {
        methods(simd, name);
    }
    for name in all_kernels().map(|kernels| kernels.name()) {
        // SAFETY: the library has found that this CPU runs the back end.
        unsafe {
            match name {
                "portable" => methods(Portable.vectors(), name),
                #[cfg(target_arch = "x86_64")]
                "avx2" => with_avx2(token::<backend::avx2::Avx2>(), name),
                #[cfg(target_arch = "x86_64")]
                "avx512" => with_avx2(token::<backend::avx512::Avx512>(), name),
                #[cfg(target_arch = "aarch64")]
                "neon" => methods(token::<backend::neon::Neon<false>>(), name),
                _ => panic!("no claim covers the back end {name}"),
            }
        }
    }
}

/// Every pair of edge values, and then random ones.
static PAIRS: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| {
    let moduli = distinct(|set| set.q()).into_iter().map(|set| set.q());
    let centres = (0..32).map(|bit| 1 << bit).chain(moduli.flat_map(|q| [q, 2 * q, 4 * q]));
    let edges = Vec::from_iter(centres.flat_map(|x| [x - 1, x, x + 1]).flat_map(|x| [x, !x]));
    let all = edges.iter().flat_map(|&x| edges.iter().map(move |&y| (x, y)));
    let mut rng = rng();
    all.chain((0..100_000).map(|_| rng.random())).collect()
});

fn mask(is_set: bool) -> u32 {
    if is_set { u32::MAX } else { 0 }
}

fn lanes<S: Simd>(simd: S, x: S::Vector) -> Vec<u32> {
    let mut lanes = vec![0; S::LANES];
    simd.store(&mut lanes, x);
    lanes
}

/// `meaning` gives nothing for a pair outside the method's precondition.
fn lane_by_lane<S: Simd>(
    simd: S,
    name: &str,
    method: impl Fn(S, S::Vector, S::Vector) -> S::Vector,
    meaning: impl Fn(u32, u32) -> Option<u32>,
) {
    let cases = Vec::from_iter(PAIRS.iter().filter_map(|&(x, y)| Some([x, y, meaning(x, y)?])));
    assert!(cases.len() > 1000, "{name} has too few cases");
    for cases in cases.chunks(S::LANES) {
        let [x, y, expected]: [[u32; SIDE]; 3] =
            from_fn(|column| from_fn(|lane| cases[lane % cases.len()][column]));
        let found = lanes(simd, method(simd, simd.load(&x), simd.load(&y)));
        assert!(found == expected[..S::LANES], "{name} of {x:?} and {y:?} is {found:?}");
    }
}

fn methods<S: Simd>(simd: S, back_end: &str) {
    arithmetic(simd, back_end);
    across_lanes(simd, back_end);
}

fn arithmetic<S: Simd>(simd: S, back_end: &str) {
    type Method<'a, S> =
        &'a dyn Fn(S, <S as Simd>::Vector, <S as Simd>::Vector) -> <S as Simd>::Vector;
    let check = |name: &str, method: Method<'_, S>, meaning: &dyn Fn(u32, u32) -> Option<u32>| {
        lane_by_lane(simd, &format!("{name} on {back_end}"), method, meaning);
    };
    let wide = |x: u32, y: u32| u64::from(x) * u64::from(y);
    check("add", &S::add, &|x, y| Some(x.wrapping_add(y)));
    check("sub", &S::sub, &|x, y| Some(x.wrapping_sub(y)));
    check("and", &S::and, &|x, y| Some(x & y));
    check("or", &S::or, &|x, y| Some(x | y));
    check("less", &S::less, &|x, y| Some(mask((x as i32).checked_sub(y as i32)? < 0)));
    check("reduce", &S::reduce, &|x, m| (m < 1 << 31 && x < 2 * m).then(|| x % m));
    check("mul_low", &S::mul_low, &|x, y| Some(wide(x, y) as u32));
    check("lift", &S::lift, &|x, m| {
        let (x, m) = (x as i32, i32::try_from(m).ok()?);
        (-m..m).contains(&x).then(|| x.rem_euclid(m) as u32)
    });
    check("mul_high", &S::mul_high, &|x, y| match S::IS_CENTRED {
        true => {
            let even = i64::from(y.checked_next_multiple_of(2)?);
            Some(((i128::from(x as i32) * i128::from(even) + (1 << 31)) >> 32) as u32)
        }
        false => Some((wide(x, y) >> 32) as u32),
    });
    check(
        "select",
        &|s, x, y| s.select(s.sub(s.splat(0), s.and(s.add(x, y), s.splat(1))), x, y),
        &|x, y| Some(if (x ^ y) & 1 == 1 { x } else { y }),
    );
    // Each lane has a count of its own: any below 32, and then 0 or 32.
    for bits in [31, 32] {
        let counts = |s: S, y| s.and(y, s.splat(bits));
        check("shift_left", &|s, x, y| s.shift_left(x, counts(s, y)), &|x, y| {
            Some((u64::from(x) << (y & bits)) as u32)
        });
        check("shift_right", &|s, x, y| s.shift_right(x, counts(s, y)), &|x, y| {
            Some((u64::from(x) >> (y & bits)) as u32)
        });
    }
    for roots in distinct(|set| set.q()).iter().map(|set| roots(set)) {
        let method = |s: S, x, y| {
            let sum = s.add_wide(s.mul_wide(x, y), s.mul_wide(x, s.splat(1)));
            s.montgomery(sum, s.splat(roots.q), s.splat(roots.minus_q_inverse))
        };
        check("montgomery", &method, &|x, y| {
            let sum = wide(x, y) + u64::from(x);
            let multiple = wide((sum as u32).wrapping_mul(roots.minus_q_inverse), roots.q);
            (sum < 1 << 63).then(|| ((sum + multiple) >> 32) as u32)
        });
    }
}

fn across_lanes<S: Simd>(simd: S, name: &str) {
    for pairs in PAIRS.chunks_exact(S::LANES) {
        let (x, y): (Vec<u32>, Vec<u32>) = pairs.iter().copied().unzip();
        let (vector, indices) = (simd.load(&x), simd.load(&y));
        let picked = Vec::from_iter(y.iter().map(|&index| x[index as usize % S::LANES]));
        assert!(lanes(simd, simd.permute(vector, indices)) == picked, "permute on {name}");
        let sum = x.iter().fold(0u32, |sum, &lane| sum.wrapping_add(lane));
        assert!(lanes(simd, simd.total(vector)) == vec![sum; S::LANES], "total on {name}");

        let bytes = Vec::from_iter(y.iter().flat_map(|lane| lane.to_le_bytes()));
        let mut stored = vec![0; bytes.len()];
        simd.store_bytes(&mut stored, indices);
        assert!(stored == bytes && lanes(simd, simd.load_bytes(&bytes)) == y, "bytes on {name}");
    }

    for (pairs, count) in zip(PAIRS.chunks_exact(4 * S::LANES), (0..32).cycle()) {
        let fitting = |&(x, _): &(u32, u32)| x as i32 >> 24u32.saturating_sub(count);
        let (x, mut bytes) = (Vec::from_iter(pairs.iter().map(fitting)), vec![0; pairs.len()]);
        simd.store_shifted(&mut bytes, from_fn(|i| simd.load(&x[i * S::LANES..])), count);
        assert!(x.iter().map(|x| (x >> count) as u8).eq(bytes), "store_shifted on {name}");
    }

    for kept in 0..1u32 << S::LANES {
        let bound = [17, i32::MAX as u32 - 16][kept.count_ones() as usize % 2];
        let lane = |i: u32| if kept >> i & 1 == 1 { bound - 1 - i } else { bound + i };
        let x = Vec::from_iter((0..S::LANES as u32).map(lane));
        let mut front = [0; SIDE];
        let count = simd.store_below(&mut front, simd.load(&x), bound);
        let expected = x.iter().filter(|&&lane| lane < bound);
        assert!(front[..count].iter().eq(expected), "store_below on {name}");
    }

    let before: Tile = rng().random();
    let mut tile = before;
    simd.transpose(&mut tile);
    assert!(tile == from_fn(|row| from_fn(|column| before[column][row])), "transpose on {name}");
}

fn all_words() {
    words(Word::<false>);
    words(Word::<true>);
    // SAFETY: each token is made only once its instructions have been found.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        if backend::avx2::detect().is_some() {
            words(token::<backend::avx2::FourWords>());
        }
        #[cfg(target_arch = "x86_64")]
        if backend::avx512::detect().is_some() {
            words(token::<backend::avx512::OneWord>());
            words(token::<backend::avx512::FourWords>());
            words(token::<backend::avx512::EightWords>());
        }
        #[cfg(target_arch = "aarch64")]
        {
            words(token::<backend::neon::Sponges<false, 2>>());
            if std::arch::is_aarch64_feature_detected!("sha3") {
                words(token::<backend::neon::Sponges<true, 1>>());
                words(token::<backend::neon::Sponges<true, 2>>());
            }
        }
    }
}

fn words<W: Words>(w: W) {
    let all = Vec::from_iter(PAIRS.iter().map(|&(x, y)| u64::from(x) << 32 | u64::from(y)));
    // The offsets of ρ, which are all that a back end need take.
    let counts = (0..25).map(|t| t * (t + 1) / 2 % 64).cycle();
    for (operands, count) in zip(all.windows(3 * W::LANES), counts) {
        let [x, y, z] = from_fn(|i| w.load(&operands[i * W::LANES..]));
        let check = |name: &str, found, meaning: &dyn Fn([u64; 3]) -> u64| {
            let mut lanes = [0; MAX_LANES];
            w.store(&mut lanes, found);
            let is_right =
                |lane: usize| lanes[lane] == meaning(from_fn(|i| operands[i * W::LANES + lane]));
            assert!((0..W::LANES).all(is_right), "{name} of {}", std::any::type_name::<W>());
        };
        check("splat", w.splat(operands[0]), &|_| operands[0]);
        check("xor", w.xor(x, y), &|[x, y, _]| x ^ y);
        check("xor3", w.xor3(x, y, z), &|[x, y, z]| x ^ y ^ z);
        check("chi", w.chi(x, y, z), &|[x, y, z]| x ^ (!y & z));
        check("rotate_left", w.rotate_left(x, count), &|[x, ..]| x.rotate_left(count));
        check("xor_then_rotate", w.xor_then_rotate(x, y, count), &|[x, y, _]| {
            (x ^ y).rotate_left(count)
        });
        check("xor_with_rotated", w.xor_with_rotated(x, y), &|[x, y, _]| x ^ y.rotate_left(1));
    }
}

/// The library's tests compare the portable permutation with another implementation.
fn keccak() {
    let mut rng = rng();
    let results = |start: [[u64; MAX_LANES]; 25], active: usize, input: &[u8], rate| {
        Vec::from_iter(all_kernels().map(|kernels| {
            let (mut states, mut state) = (States(start), start.map(|words| words[0]));
            let blocks = input.chunks_exact(rate).cycle().take(active);
            kernels.add_blocks(&mut states, &Vec::from_iter(blocks));
            kernels.permute_lanes(&mut states, active);
            let taken = kernels.absorb(&mut state, input, rate);
            (states.0.map(|words| words[..active].to_vec()), state, taken)
        }))
    };
    for round in 0..1000 {
        let start = [[[0; _]; _], [[!0; _]; _], rng.random()][round % 3];
        let found = results(
            start,
            1 + round % MAX_LANES,
            &bytes(&mut rng, round),
            [136, 168][round / 8 % 2],
        );
        assert!(found.iter().all(|one| *one == found[0]), "Keccak in round {round}");
    }
}
