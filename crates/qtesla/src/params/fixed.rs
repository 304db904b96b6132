//! Unsigned fixed-point numbers for building the Gaussian tables.

const WORDS: usize = 7;
/// The longest table rows have 252 bits, which leaves over 100 to absorb rounding.
const FRACTION_BITS: usize = 64 * (WORDS - 1);

/// Little-endian words. The last is the integer part.
#[derive(Clone, Copy)]
pub struct Fixed([u64; WORDS]);

impl Fixed {
    pub const fn integer(value: u64) -> Self {
        let mut words = [0; WORDS];
        words[WORDS - 1] = value;
        Self(words)
    }

    pub fn is_below(self, other: Self) -> bool {
        self.0.iter().rev().lt(other.0.iter().rev())
    }

    pub const fn add(mut self, other: Self) -> Self {
        let (mut i, mut carry) = (0, 0);
        while i < WORDS {
            carry += self.0[i] as u128 + other.0[i] as u128;
            self.0[i] = carry as u64;
            carry >>= 64;
            i += 1;
        }
        self
    }

    const fn sub(mut self, other: Self) -> Self {
        let (mut i, mut carry) = (0, 0);
        while i < WORDS {
            carry += self.0[i] as i128 - other.0[i] as i128;
            self.0[i] = carry as u64;
            carry >>= 64;
            i += 1;
        }
        self
    }

    pub const fn mul(self, other: Self) -> Self {
        let mut product = [0; 2 * WORDS];
        let mut i = 0;
        while i < WORDS {
            let (mut j, mut carry) = (0, 0);
            while j < WORDS {
                carry += self.0[i] as u128 * other.0[j] as u128 + product[i + j] as u128;
                product[i + j] = carry as u64;
                carry >>= 64;
                j += 1;
            }
            product[i + WORDS] = carry as u64;
            i += 1;
        }
        Self(*product.split_at(WORDS - 1).1.first_chunk().unwrap())
    }

    pub const fn div(mut self, divisor: u64) -> Self {
        let (mut i, mut rest) = (WORDS, 0);
        while i > 0 {
            i -= 1;
            rest = rest << 64 | self.0[i] as u128;
            self.0[i] = (rest / divisor as u128) as u64;
            rest %= divisor as u128;
        }
        self
    }

    /// `1/self` for `self ≥ 1`. Each Newton step doubles the correct bits, starting from one.
    pub const fn reciprocal(self) -> Self {
        let mut estimate = Self::integer(1).div(self.0[WORDS - 1] + 1);
        let mut correct_bits = 1;
        while correct_bits < FRACTION_BITS {
            estimate = estimate.mul(Self::integer(2).sub(self.mul(estimate)));
            correct_bits *= 2;
        }
        estimate
    }

    /// `exp(−self)` for `self ≤ 1`. Term 80 of the series is below `2^−384`.
    pub const fn exp_negative(self) -> Self {
        let (mut sum, mut term, mut i) = (Self::integer(1), Self::integer(1), 1);
        while i < 80 {
            term = term.mul(self).div(i);
            sum = if i & 1 == 1 { sum.sub(term) } else { sum.add(term) };
            i += 1;
        }
        sum
    }

    /// The `width ≤ 32` bits that end `depth` places after the point.
    pub const fn fraction_bits(self, depth: usize, width: usize) -> u32 {
        let lowest = FRACTION_BITS - depth;
        let pair = (self.0[lowest / 64 + 1] as u128) << 64 | self.0[lowest / 64] as u128;
        (pair >> (lowest % 64) & ((1 << width) - 1)) as u32
    }
}
