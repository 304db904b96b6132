//! The modular products, for every modulus and every operand, by z3.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::backend::kernels::modulus::Modulus;
use crate::backend::kernels::sparse::add_signed;
use crate::backend::simd::Simd;
use crate::claim::{Claim, Fault};
use crate::models::terms::Terms;
use crate::params::roots::{Roots, Twiddle};
use crate::{ParameterSet, testing};

const P_III: &Roots = testing::roots(&ParameterSet::P_III);

pub const CLAIM: Claim = Claim {
    name: "products",
    grade: "proved",
    kernels: &[],
    check: || {
        let sets =
            [testing::distinct(|set| set.q()), testing::random_sets::with_kept_tables()].concat();
        for roots in sets.iter().map(testing::roots) {
            shoup::<false>(roots, 2 * roots.q);
            shoup::<true>(roots, roots.q);
            montgomery(roots.q, roots.minus_q_inverse);
            signed_sums(roots.q, roots.q);
        }
        format!(
            "Shoup's, Montgomery's and the sparse product's terms have their ranges and residues, for {} moduli",
            sets.len()
        )
    },
    faults: &[
        Fault {
            name: "a bound too tight",
            check: || shoup::<false>(P_III, P_III.q),
            symptom: "z3: sat",
        },
        Fault { name: "a wrong inverse", check: || montgomery(P_III.q, 1), symptom: "z3: sat" },
        Fault {
            name: "an unreduced term",
            check: || signed_sums(P_III.q, P_III.q + 2),
            symptom: "z3: sat",
        },
    ],
};

/// For any wide `x`, and any `w < q` with its companion. The result is below `bound` in magnitude.
fn shoup<const IS_CENTRED: bool>(roots: &Roots, bound: u32) {
    let q = roots.q;
    let w = Twiddle { value: "w", quotient: "companion" };
    let [result] = Modulus::new(Terms::<IS_CENTRED>, roots).mul(["x"], [w]);
    let (wide, least) = match IS_CENTRED {
        true => (format!("(<= (- {0}) x {0})", 2 * q), format!("(- {})", bound - 1)),
        false => (format!("(<= 0 x {})", 4 * q), "0".into()),
    };
    let given = format!(
        "{wide} (<= 0 w) (< w {q}) (= companion (div (* w 4294967296) {q})) (= result {result})"
    );
    prove(&given, &format!("(and (<= {least} result) (< result {bound}))"));
    prove(&given, &format!("(= 0 (mod (- result (* x w)) {q}))"));
}

/// For any `x` of 63 bits.
fn montgomery(q: u32, minus_q_inverse: u32) {
    let s = Terms::<false>;
    let result = s.montgomery("x", s.splat(q), s.splat(minus_q_inverse));
    let given = format!("(<= 0 x {}) (= result {result})", i64::MAX);
    prove(&given, &format!("(and (<= 0 result) (< (* (- result {q}) 4294967296) x))"));
    let multiple = format!("(* {q} (mod (* (mod x 4294967296) {minus_q_inverse}) 4294967296))");
    prove(&given, &format!("(= (* result 4294967296) (+ x {multiple}))"));
}

/// For any `x` and `w` below `bound`.
fn signed_sums(q: u32, bound: u32) {
    let s = Terms::<false>;
    for (is_negative, sign) in [(false, "+"), (true, "-")] {
        let result = add_signed(s, s.splat(q), "x", "w", is_negative);
        let given = format!("(<= 0 x) (< x {bound}) (<= 0 w) (< w {bound}) (= result {result})");
        prove(&given, &format!("(= result (mod ({sign} x w) {q}))"));
    }
}

fn prove(given: &str, goal: &str) {
    let names = ["x", "w", "companion", "result"].map(|name| format!("(declare-const {name} Int)"));
    let query = format!("{} (assert (and {given} (not {goal}))) (check-sat)", names.concat());
    let mut z3 = Command::new("z3");
    z3.args(["-in", "-T:120"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut z3 = z3.spawn().expect("z3 should be on PATH");
    z3.stdin.take().unwrap().write_all(query.as_bytes()).unwrap();
    let answer = String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap();
    assert!(answer == "unsat\n", "z3: {} for a counterexample to {goal}: {query}", answer.trim());
}
