//! Each call that a release's docs show. These are never run, and must go on compiling unchanged.

use qtesla::keyfile::{Format, Reader};
use qtesla::signature::{Signer, Verifier};
use qtesla::{
    Backend, Config, ErrorKind, MessageHasher, ParameterSet, Result, SigningKey, SysRng,
    VerifyingKey, Workspace,
};
use qtesla_hybrid::{Algorithm, Key};

pub fn library_0_1(bytes: &[u8]) -> Result<()> {
    let config = Config::new().backend(Backend::default()).threads(2)?;
    let config = config.allow_insecure(true).verify_after_signing(true);
    let set = ParameterSet::P_III.with_bounds(ParameterSet::P_I.bounds())?;
    let set = ParameterSet::from_toml(set.to_toml().as_bytes())?;
    let key = SigningKey::generate(set, &mut SysRng, &config)?;
    let (public, workspace) = (key.verifying_key(), &mut Workspace::new());
    public.verify_message(bytes, &key.sign_message(bytes)?)?;
    let signature = SigningKey::sign_once(set, key.as_bytes(), bytes, &mut SysRng, &config)?;
    VerifyingKey::verify_once(set, public.as_bytes(), bytes, &signature, &config)?;

    let mut hasher = public.hasher();
    let _: usize = hasher.lanes();
    MessageHasher::update_each([(&mut hasher, bytes)]);
    let digest = hasher.finish();
    public.verify_digest(&digest, &key.sign_digest(&digest, &mut SysRng, workspace)?, workspace)?;
    key.sign_digest_with_randomness(&digest, &[0; 32], workspace)?;
    let signature = key.sign_batch(&[public.digest(bytes)], &mut SysRng).remove(0)?;
    let _: ErrorKind = public.verify_batch(&[(digest, signature)]).remove(0).unwrap_err().kind();
    let _ = key.try_sign(bytes).and_then(|signature| public.verify(bytes, &signature));

    let reader = Reader::new(&config).passphrase(bytes);
    let _: Option<SigningKey> = reader.read_secret(&key.encode(Format::Pem)?)?.upgrade();
    let _: Option<VerifyingKey> = reader.read_public(&public.encode(Format::Der)?)?.as_round2();
    let sealed = key.encode_encrypted(Format::Pem, bytes, &mut SysRng)?;
    let _: Option<&str> = reader.read(&sealed)?.weak_encryption;
    Ok(())
}

pub fn hybrid_0_1(bytes: &[u8], config: &Config) -> qtesla_hybrid::Result<()> {
    let keys = [Key::generate(ParameterSet::P_III.into(), config)?];
    let key = Key::generate(Algorithm::ML_DSA_65, config)?;
    let mut hasher = qtesla_hybrid::MessageHasher::new(&keys);
    hasher.update(bytes)?;
    let signature = key.sign_batch(&[&hasher.finish()]).remove(0)?;
    let digest = qtesla_hybrid::MessageHasher::with_context(&keys, bytes)?.finish();
    key.verify_batch(&[(&digest, &signature)]).remove(0)?;
    key.verify_message(bytes, &key.sign_message(bytes)?)?;

    let reader = qtesla_hybrid::Reader::new(config);
    reader.open(&key.encode_secret(Format::Pem, Some(bytes))?)?.decrypt(bytes)?;
    reader.open_all(&key.encode_public(Format::Pem)?)?.remove(0).key().map(drop)
}
