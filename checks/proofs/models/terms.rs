//! A back end whose lanes are SMT-LIB terms over the integers.
//!
//! A lane holds its term modulo 2^32. Sums and low products commute with that, so a term is
//! reduced only where a method reads the lane as a number.

use super::unmodelled;
use crate::backend::simd::Simd;
use crate::params::roots::Tile;

pub type Term = &'static str;

#[derive(Clone, Copy)]
pub struct Terms<const IS_CENTRED: bool>;

fn apply(operator: &str, x: Term, y: Term) -> Term {
    format!("({operator} {x} {y})").leak()
}

fn low(x: Term) -> Term {
    apply("mod", x, "4294967296")
}

fn signed(x: Term) -> Term {
    apply("-", low(apply("+", x, "2147483648")), "2147483648")
}

fn high(x: Term) -> Term {
    apply("div", x, "4294967296")
}

impl<const IS_CENTRED: bool> Simd for Terms<IS_CENTRED> {
    const LANES: usize = 1;
    const IS_CENTRED: bool = IS_CENTRED;
    type Vector = Term;
    type Wide = Term;

    fn splat(self, value: u32) -> Term {
        // −q is smaller than its bits, which z3 finds easier.
        if value > 3 << 30 {
            apply("-", "0", self.splat(value.wrapping_neg()))
        } else {
            value.to_string().leak()
        }
    }

    fn add(self, x: Term, y: Term) -> Term {
        apply("+", x, y)
    }

    fn sub(self, x: Term, y: Term) -> Term {
        apply("-", x, y)
    }

    fn lift(self, x: Term, m: Term) -> Term {
        self.add(x, format!("(ite (< {} 0) {m} 0)", signed(x)).leak())
    }

    fn reduce(self, x: Term, m: Term) -> Term {
        self.lift(self.sub(x, m), m)
    }

    fn mul_low(self, x: Term, y: Term) -> Term {
        apply("*", x, y)
    }

    fn mul_high(self, x: Term, y: Term) -> Term {
        if IS_CENTRED {
            let even = apply("*", "2", apply("div", apply("+", low(y), "1"), "2"));
            high(apply("+", apply("*", signed(x), even), "2147483648"))
        } else {
            high(self.mul_wide(x, y))
        }
    }

    fn mul_wide(self, x: Term, y: Term) -> Term {
        apply("*", low(x), low(y))
    }

    fn montgomery(self, x: Term, q: Term, minus_q_inverse: Term) -> Term {
        high(apply("+", x, self.mul_wide(self.mul_low(low(x), minus_q_inverse), q)))
    }

    unmodelled! {
        fn load<T>(&[T]) -> Term;
        fn store<T>(&mut [T], Term);
        fn load_bytes(&[u8]) -> Term;
        fn store_bytes(&mut [u8], Term);
        fn and(Term, Term) -> Term;
        fn or(Term, Term) -> Term;
        fn less(Term, Term) -> Term;
        fn select(Term, Term, Term) -> Term;
        fn store_shifted(&mut [u8], [Term; 4], u32);
        fn add_wide(Term, Term) -> Term;
        fn shift_left(Term, Term) -> Term;
        fn shift_right(Term, Term) -> Term;
        fn permute(Term, Term) -> Term;
        fn transpose(&mut Tile);
    }
}
