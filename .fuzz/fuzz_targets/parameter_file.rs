//! A parameter file is refused with a reason, or else it gives the set it states, and that works.

#![no_main]

use std::fmt::Write;

use arbitrary::Arbitrary;
use libfuzzer_sys::fuzz_target;
use qtesla::keyfile::{Format, Key};
use qtesla::{Bounds, Error, ParameterSet, SigningKey};
use qtesla_fuzz::{AnySet, Edits, assert_reloads, assert_signs, config};

const KEYS: [&str; 7] = ["L_E", "L_S", "E", "S", "B", "d", "h"];

fn values(bounds: Bounds) -> [i64; 7] {
    let Bounds { l_e, l_s, e, s, b, d, h, .. } = bounds;
    [l_e, l_s, e, s, b, d, h].map(i64::from)
}

/// Valid bounds depend on each other, so most choices are relative to the base set's.
#[derive(Arbitrary, Clone, Copy, Debug)]
enum Number {
    Unchanged,
    Plus(i8),
    Sixteenths(u8),
    AllOnes(u8),
    Any(i64),
}

impl Number {
    fn replacing(self, value: i64) -> i64 {
        match self {
            Self::Unchanged => value,
            Self::Plus(step) => value + i64::from(step),
            Self::Sixteenths(count) => value * i64::from(count) / 16,
            Self::AllOnes(bits) => (1 << (bits % 34)) - 1,
            Self::Any(value) => value,
        }
    }
}

#[derive(Arbitrary, Debug)]
struct Input {
    base: AnySet,
    seed: u8,
    /// Applies to the four bounds that grow together: `L_E`, `L_S`, `E` and `S`.
    scale: Number,
    numbers: [Number; 7],
    /// A whole set instead, with these changes to [`SHAPE`].
    shape: Option<[Number; SHAPE.len()]>,
    edits: Edits,
}

/// Those of qTESLA-I, near enough.
const SHAPE: [(&str, i64); 9] = [
    ("n", 512),
    ("k", 1),
    ("q", 4_205_569),
    ("sigma", 23),
    ("precision", 64),
    ("shake", 128),
    ("digest_bytes", 64),
    ("gen_a_blocks", 19),
    ("rows", 209),
];

fuzz_target!(|input: Input| check(&input));

fn check(input: &Input) {
    let (base, seed) = (input.base.0, [input.seed; 32]);
    let (mut stated, mut text) = (values(base.bounds()), format!("base = \"{base}\"\n"));
    if let Some(changes) = input.shape {
        text.clear();
        for ((key, value), change) in SHAPE.into_iter().zip(changes) {
            writeln!(text, "{key} = {}", change.replacing(value)).unwrap();
        }
    }
    for (index, value) in stated.iter_mut().enumerate() {
        let scale = if index < 4 { input.scale } else { Number::Unchanged };
        *value = input.numbers[index].replacing(scale.replacing(*value) % (1 << 40));
        writeln!(text, "{} = {value}", KEYS[index]).unwrap();
    }
    let file = input.edits.apply(text.as_bytes());
    let is_edited = file != text.as_bytes();

    let set = match ParameterSet::from_toml(&file) {
        Ok(set) => set,
        Err(Error::InvalidParameters { .. } | Error::ParameterFile { .. })
            if input.shape.is_some() =>
        {
            return;
        }
        Err(Error::InvalidParameters { .. }) => {
            return assert!(is_edited || stated != values(base.bounds()));
        }
        Err(Error::ParameterFile { .. } | Error::UnknownSet { .. }) => {
            return assert!(is_edited || stated.iter().any(|&value| u32::try_from(value).is_err()));
        }
        Err(error) => panic!("unexpected error: {error}"),
    };
    assert!(is_edited || values(set.bounds()) == stated);
    assert_eq!(ParameterSet::from_toml(set.to_toml().as_bytes()), Ok(set));
    assert!(set.status().needs_opt_in() && set.oid().is_none());
    assert!((0.01..=1.0).contains(&set.predicted_acceptance()));

    let key = match SigningKey::from_seed(set, &seed, &config()) {
        Err(Error::DrawsExhausted) => return,
        result => result.unwrap(),
    };
    assert_signs(&key, &seed);
    assert_reloads(&Key::Secret(key), Format::Raw);
}
