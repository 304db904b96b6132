//! Every claim, and the demand that they leave no kernel out.

mod bounds;
mod coefficients;
mod filter;
mod methods;
mod packing;
mod products;
mod sampler;
mod sums;
mod transforms;

use crate::claim::{Claim, Fault};
use crate::models::KERNELS;
use crate::testing::all_kernels;

pub const ALL: &[Claim] = &[
    products::CLAIM,
    bounds::CLAIM,
    transforms::CLAIM,
    coefficients::ROUNDING,
    coefficients::Z_TEST,
    coefficients::W_TEST,
    filter::CLAIM,
    packing::CLAIM,
    sums::CLAIM,
    sampler::CLAIM,
    methods::CLAIM,
    #[cfg(target_arch = "x86_64")]
    crate::trace::x86::CLAIM,
    #[cfg(target_arch = "x86_64")]
    crate::trace::qemu::CLAIM,
    COVERAGE,
];

const COVERAGE: Claim = Claim {
    name: "coverage",
    grade: "tested",
    kernels: &[],
    check: || {
        KERNELS.iter().copied().for_each(demand_claim);
        format!("each of the {} kernels has a claim", KERNELS.len())
    },
    faults: &[Fault { name: "a new kernel", check: || demand_claim("new"), symptom: "no claim" }],
};

fn demand_claim(kernel: &str) {
    assert!(ALL.iter().any(|claim| claim.kernels.contains(&kernel)), "no claim covers `{kernel}`");
}

/// The names of the back ends that this CPU runs.
fn back_ends() -> String {
    Vec::from_iter(all_kernels().map(|kernels| kernels.name())).join(", ")
}
