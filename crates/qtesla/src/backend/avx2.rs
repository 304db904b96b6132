//! The AVX2 back end, which also uses BMI1 and BMI2 for a lone sponge.

use core::arch::x86_64::*;

use bytemuck::cast_slice;

use super::kernels::blocks;
use super::kernels::keccak::{self, State, States};
use super::portable::Word;
use super::simd::{MAX_LANES, Simd, Words, memory_methods, register_methods};
use super::table::{Kernels, compile_kernels};
use crate::params::roots::Tile;

cpufeatures::new!(cpu, "avx2", "bmi1", "bmi2", "popcnt");

/// Exists only on a CPU with the features above.
#[derive(Clone, Copy)]
pub struct Avx2(());

pub fn detect() -> Option<&'static dyn Kernels> {
    cpu::get().then_some(&Avx2(()))
}

compile_kernels!(
    Avx2, Avx2, name: "avx2", lanes: 4, narrow_lanes: 4, features: "avx2,bmi1,bmi2,popcnt"
);

/// For each 8-bit mask, the positions of its set bits, one to a byte.
static SET_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut mask: usize = 1;
    while mask < 256 {
        table[mask] = table[mask & (mask - 1)] << 8 | mask.trailing_zeros() as u64;
        mask += 1;
    }
    table
};

impl Avx2 {
    fn vectors(&self) -> Self {
        *self
    }

    #[inline(always)]
    fn absorb(self, state: &mut State, blocks: &[u8], rate: usize) -> usize {
        keccak::absorb(Word::<false>, state, blocks, rate)
    }

    #[inline(always)]
    fn add_blocks(self, states: &mut States, each: &[&[u8]]) {
        blocks::add(FourWords(self), states, each);
    }

    #[inline(always)]
    fn permute_lanes(self, states: &mut States, active: usize) {
        for first in (0..active).step_by(4) {
            match active - first {
                1 => keccak::permute_lanes(Word::<false>, states, first),
                _ => keccak::permute_lanes(FourWords(self), states, first),
            }
        }
    }

    register_methods! {
        fn odd_lanes(self, x: __m256i) -> __m256i { _mm256_shuffle_epi32::<0xf5>(x) }
        fn high_halves(self, even: __m256i, odd: __m256i) -> __m256i {
            _mm256_blend_epi32::<0xaa>(self.odd_lanes(even), odd)
        }
        fn transpose_halves(self, x: [__m256i; 4]) -> [__m256i; 4] {
            let (a, b) = (_mm256_unpacklo_epi32(x[0], x[1]), _mm256_unpackhi_epi32(x[0], x[1]));
            let (c, d) = (_mm256_unpacklo_epi32(x[2], x[3]), _mm256_unpackhi_epi32(x[2], x[3]));
            [
                _mm256_unpacklo_epi64(a, c),
                _mm256_unpackhi_epi64(a, c),
                _mm256_unpacklo_epi64(b, d),
                _mm256_unpackhi_epi64(b, d),
            ]
        }
    }

    #[inline(always)]
    fn load_halves(self, low: &[u8], high: &[u8]) -> __m256i {
        // SAFETY: `self` proves AVX2, and each slice is as long as half a vector.
        unsafe { _mm256_loadu2_m128i(high[..16].as_ptr().cast(), low[..16].as_ptr().cast()) }
    }

    /// The columns of the 8 × 8 block whose corner is at `top`, `left`.
    #[inline(always)]
    fn columns(self, tile: &Tile, top: usize, left: usize) -> [__m256i; 8] {
        let mut columns = [self.splat(0); 8];
        for half in [0, 4] {
            let mut rows = [self.splat(0); 4];
            for i in 0..4 {
                rows[i] = self.load_halves(
                    cast_slice(&tile[top + i][left + half..]),
                    cast_slice(&tile[top + 4 + i][left + half..]),
                );
            }
            columns[half..][..4].copy_from_slice(&self.transpose_halves(rows));
        }
        columns
    }

    #[inline(always)]
    fn store_block(self, tile: &mut Tile, top: usize, left: usize, rows: [__m256i; 8]) {
        for i in 0..8 {
            self.store(&mut tile[top + i][left..], rows[i]);
        }
    }
}

impl Simd for Avx2 {
    const LANES: usize = 8;
    const IS_ONE_REGISTER: bool = true;
    type Vector = __m256i;
    /// The even lanes, then the odd ones.
    type Wide = (__m256i, __m256i);

    memory_methods!(load, store<T>: [T; 8]);
    memory_methods!(load_bytes, store_bytes: [u8; 32]);

    register_methods! {
        fn splat(self, value: u32) -> __m256i { _mm256_set1_epi32(value as i32) }
        fn add(self, x: __m256i, y: __m256i) -> __m256i { _mm256_add_epi32(x, y) }
        fn sub(self, x: __m256i, y: __m256i) -> __m256i { _mm256_sub_epi32(x, y) }
        fn and(self, x: __m256i, y: __m256i) -> __m256i { _mm256_and_si256(x, y) }
        fn or(self, x: __m256i, y: __m256i) -> __m256i { _mm256_or_si256(x, y) }
        fn less(self, x: __m256i, y: __m256i) -> __m256i { _mm256_cmpgt_epi32(y, x) }
        fn select(self, mask: __m256i, x: __m256i, y: __m256i) -> __m256i { _mm256_blendv_epi8(y, x, mask) }
        fn reduce(self, x: __m256i, m: __m256i) -> __m256i { _mm256_min_epu32(x, self.sub(x, m)) }
        fn lift(self, x: __m256i, m: __m256i) -> __m256i { _mm256_min_epu32(x, self.add(x, m)) }
        fn mul_low(self, x: __m256i, y: __m256i) -> __m256i { _mm256_mullo_epi32(x, y) }
        fn mul_wide(self, x: __m256i, y: __m256i) -> Self::Wide {
            (_mm256_mul_epu32(x, y), _mm256_mul_epu32(self.odd_lanes(x), self.odd_lanes(y)))
        }
        fn add_wide(self, x: Self::Wide, y: Self::Wide) -> Self::Wide {
            (_mm256_add_epi64(x.0, y.0), _mm256_add_epi64(x.1, y.1))
        }
        fn montgomery(self, x: Self::Wide, q: __m256i, minus_q_inverse: __m256i) -> __m256i {
            let even = _mm256_mul_epu32(_mm256_mul_epu32(x.0, minus_q_inverse), q);
            let odd = _mm256_mul_epu32(_mm256_mul_epu32(x.1, minus_q_inverse), q);
            let (even, odd) = self.add_wide(x, (even, odd));
            self.high_halves(even, odd)
        }
        fn shift_left(self, x: __m256i, counts: __m256i) -> __m256i { _mm256_sllv_epi32(x, counts) }
        fn shift_right(self, x: __m256i, counts: __m256i) -> __m256i { _mm256_srlv_epi32(x, counts) }
        fn permute(self, x: __m256i, indices: __m256i) -> __m256i { _mm256_permutevar8x32_epi32(x, indices) }
    }

    #[inline(always)]
    fn store_shifted(self, to: &mut [u8], mut x: [__m256i; 4], count: u32) {
        // SAFETY: `self` proves AVX2, and these intrinsics touch no memory.
        let bytes = unsafe {
            for x in &mut x {
                *x = _mm256_srav_epi32(*x, self.splat(count));
            }
            // Packing works within each half, so it leaves the runs of four out of order.
            let packed =
                _mm256_packs_epi16(_mm256_packs_epi32(x[0], x[1]), _mm256_packs_epi32(x[2], x[3]));
            self.permute(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))
        };
        self.store_bytes(to, bytes);
    }

    #[inline(always)]
    fn mul_high(self, x: __m256i, y: __m256i) -> __m256i {
        let (even, odd) = self.mul_wide(x, y);
        self.high_halves(even, odd)
    }

    #[inline(always)]
    fn transpose(self, tile: &mut Tile) {
        for corner in [0, 8] {
            self.store_block(tile, corner, corner, self.columns(tile, corner, corner));
        }
        let (upper, lower) = (self.columns(tile, 0, 8), self.columns(tile, 8, 0));
        self.store_block(tile, 8, 0, upper);
        self.store_block(tile, 0, 8, lower);
    }

    #[inline(always)]
    fn store_below(self, to: &mut [u32], x: __m256i, bound: u32) -> usize {
        let below = self.less(x, self.splat(bound));
        // SAFETY: `self` proves AVX2, and these intrinsics touch no memory.
        let (mask, indices) = unsafe {
            let mask = _mm256_movemask_ps(_mm256_castsi256_ps(below)) as u8;
            (mask, _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(SET_BITS[usize::from(mask)] as i64)))
        };
        self.store(to, self.permute(x, indices));
        mask.count_ones() as usize
    }
}

#[derive(Clone, Copy)]
pub struct FourWords(Avx2);

impl Words for FourWords {
    const LANES: usize = 4;
    const FITS_REGISTERS: bool = false;
    const LEAD: usize = 5;
    type Vector = __m256i;

    memory_methods!(load, store: [u64; 4]);

    #[inline(always)]
    fn load_pairs(self, pieces: [&[u8; 16]; MAX_LANES]) -> [__m256i; 2] {
        let (even, odd) =
            (self.0.load_halves(pieces[0], pieces[2]), self.0.load_halves(pieces[1], pieces[3]));
        // SAFETY: `self` proves AVX2, and these intrinsics touch no memory.
        unsafe { [_mm256_unpacklo_epi64(even, odd), _mm256_unpackhi_epi64(even, odd)] }
    }

    register_methods! {
        fn splat(self, word: u64) -> __m256i { _mm256_set1_epi64x(word as i64) }
        fn xor(self, x: __m256i, y: __m256i) -> __m256i { _mm256_xor_si256(x, y) }
        fn chi(self, x: __m256i, y: __m256i, z: __m256i) -> __m256i { self.xor(x, _mm256_andnot_si256(y, z)) }
        fn rotate_left(self, x: __m256i, count: u32) -> __m256i {
            let (left, right) = (self.splat(count.into()), self.splat((64 - count).into()));
            _mm256_or_si256(_mm256_sllv_epi64(x, left), _mm256_srlv_epi64(x, right))
        }
    }
}
