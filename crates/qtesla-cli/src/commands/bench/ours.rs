//! This library as a contender. Every call hashes its message and draws its randomness.

use std::hint::black_box;
use std::rc::Rc;

use qtesla::{Config, ParameterSet, Signature, SigningKey, SysRng, VerifyingKey, Workspace};

use super::{Contender, KEYS, MESSAGES, Operation, Pick, message};
use crate::report::failure::Result;

const SIGN_BATCH: usize = 100;
const VERIFY_BATCH: usize = 1000;

struct Fixture {
    set: ParameterSet,
    config: Config,
    /// Each key with its signature on each message.
    keys: Vec<(SigningKey, Vec<Signature>)>,
}

pub fn contenders(set: ParameterSet, config: &Config) -> Result<Vec<Contender>> {
    let signed_key = |_| {
        let key = SigningKey::random(set, config)?;
        let signatures = (0..MESSAGES)
            .map(|index| key.sign_message(&message(index)))
            .collect::<qtesla::Result<_>>()?;
        Ok((key, signatures))
    };
    let keys = (0..KEYS).map(signed_key).collect::<qtesla::Result<_>>()?;
    let fixture = Rc::new(Fixture { set, config: config.clone(), keys });

    let contender = |&operation| {
        let fixture = Rc::clone(&fixture);
        let mut workspace = Workspace::new();
        let call = move |pick| Ok(fixture.call(operation, pick, &mut workspace)?);
        Contender::new("qtesla", &set.to_string(), operation, Some(config.thread_count()), call)
    };
    Ok(<Operation as clap::ValueEnum>::value_variants().iter().map(contender).collect())
}

impl Fixture {
    fn call(
        &self,
        operation: Operation,
        pick: Pick,
        workspace: &mut Workspace,
    ) -> qtesla::Result<usize> {
        let Self { set, config, keys } = self;
        let (secret, signatures) = &keys[pick.key];
        let public = secret.verifying_key();
        let signature = &signatures[pick.message];
        let text = &message(pick.message);
        match operation {
            Operation::Keygen => drop(black_box(SigningKey::random(*set, config)?)),
            Operation::Sign => {
                let key = secret.as_bytes();
                black_box(SigningKey::sign_once(*set, key, text, &mut SysRng, config)?);
            }
            Operation::Verify => {
                VerifyingKey::verify_once(*set, public.as_bytes(), text, signature, config)?;
            }
            Operation::SignPrepared => {
                black_box(secret.sign_digest(&public.digest(text), &mut SysRng, workspace)?);
            }
            Operation::VerifyPrepared => {
                public.verify_digest(&public.digest(text), signature, workspace)?
            }
            Operation::SignBatch => {
                let digests =
                    Vec::from_iter((0..SIGN_BATCH).map(|index| public.digest(&message(index))));
                secret
                    .sign_batch(&digests, &mut SysRng)
                    .into_iter()
                    .try_for_each(|result| result.map(drop))?;
                return Ok(SIGN_BATCH);
            }
            Operation::VerifyBatch => {
                let item = |index| (public.digest(&message(index)), &signatures[index]);
                let items = Vec::from_iter((0..MESSAGES).cycle().take(VERIFY_BATCH).map(item));
                public.verify_batch(&items).into_iter().try_for_each(|result| result)?;
                return Ok(VERIFY_BATCH);
            }
        }
        Ok(1)
    }
}
