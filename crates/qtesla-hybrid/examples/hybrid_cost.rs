//! Times each hybrid of Open Quantum Safe beside its two halves apart, in alternating calls.

use std::time::{Duration, Instant};

use qtesla_hybrid::qtesla::{Config, ParameterSet};
use qtesla_hybrid::{Algorithm, Key, Result};

const CALLS: u32 = 5000;

fn main() -> Result<()> {
    println!("algorithm\toperation\tmicroseconds\tover its halves apart");
    for trio in [
        [Algorithm::P256_QTESLA_P_I, Algorithm::ECDSA_P256, ParameterSet::P_I.into()],
        [Algorithm::P384_QTESLA_P_III, Algorithm::ECDSA_P384, ParameterSet::P_III.into()],
    ] {
        let keys = trio.iter().map(|&algorithm| Key::generate(algorithm, &Config::new()));
        let keys = keys.collect::<Result<Vec<_>>>()?;
        let mut times = [[Duration::ZERO; 3]; 2];
        for _ in 0..CALLS {
            for (index, key) in keys.iter().enumerate() {
                let start = Instant::now();
                let signature = key.sign_message(&[0; 280])?;
                let middle = Instant::now();
                key.verify_message(&[0; 280], &signature)?;
                times[1][index] += middle.elapsed();
                times[0][index] += middle - start;
            }
        }
        for (operation, [hybrid, ecdsa, qtesla]) in ["sign", "verify"].into_iter().zip(times) {
            let (mean, ratio) = (hybrid / CALLS, hybrid.div_duration_f64(ecdsa + qtesla));
            println!("{}\t{operation}\t{}\t{ratio:.2}", trio[0], mean.as_micros());
        }
    }
    Ok(())
}
