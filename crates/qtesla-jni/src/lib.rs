//! The functions that `qtesla.engine.jni.NativeCalls` declares.
//!
//! Java owns every address that crosses: it counts each one's users, and frees it once, after the
//! last has left. The status gate is Java's too.

#![allow(unsafe_code, reason = "Java holds keys and hashers by their addresses")]

mod binding;
mod boundary;
mod engine;
mod handles;
mod shared;
mod workers;

use std::ffi::c_void;

use jni::objects::{JByteArray, JClass, JString};
use jni::sys::{jboolean, jint, jlong};
use jni::{Env, EnvUnowned};
use qtesla::{Backend, Config, MessageDigest, MessageHasher};
use zeroize::Zeroizing;

use boundary::{Failure, guarded};
use engine::Key;
use handles::{address_of, pointer};
use shared::Shared;

/// Equal to `NativeCalls.INTERFACE_VERSION`.
const INTERFACE_VERSION: jint = 4;
/// Copied at a time, so that a long array is neither pinned nor copied whole.
const CHUNK_BYTES: usize = 8192;

type Hasher = Shared<MessageHasher>;

fn config(
    env: &Env<'_>,
    class: &JClass<'_>,
    threads: jint,
    checked: bool,
) -> Result<Config, Failure> {
    let config = workers::config(env, class, threads as usize)?;
    Ok(config.allow_insecure(true).verify_after_signing(checked))
}

fn secret_bytes(env: &Env<'_>, array: &JByteArray<'_>) -> Result<Zeroizing<Vec<u8>>, Failure> {
    Ok(Zeroizing::new(env.convert_byte_array(array)?))
}

fn absorb(
    env: &Env<'_>,
    hasher: &mut MessageHasher,
    bytes: &JByteArray<'_>,
    [offset, length]: [jint; 2],
) -> Result<(), Failure> {
    let mut chunk = vec![0; CHUNK_BYTES.min(length as usize)];
    for done in (0..length).step_by(CHUNK_BYTES) {
        let piece = &mut chunk[..CHUNK_BYTES.min((length - done) as usize)];
        bytes.get_region(env, offset + done, piece)?;
        hasher.update(bytemuck::cast_slice(piece));
    }
    Ok(())
}

/// Hashes `tail` after `head`, which stays as it is.
fn digest(
    env: &Env<'_>,
    key: &Key,
    head: Option<&Hasher>,
    tail: &JByteArray<'_>,
    length: jint,
) -> Result<MessageDigest, Failure> {
    let mut hasher = head.map_or_else(|| key.public().hasher(), |head| head.lock().clone());
    absorb(env, &mut hasher, tail, [0, length])?;
    Ok(hasher.finish())
}

/// The JVM calls this once it has collected our classes, and then unmaps the library.
#[unsafe(no_mangle)]
extern "system" fn JNI_OnUnload(_vm: *mut c_void, _reserved: *mut c_void) {
    handles::free_all();
    engine::free_workspaces();
    workers::stop_all();
}

extern "system" fn interface_version(_: EnvUnowned<'_>, _: JClass<'_>) -> jint {
    INTERFACE_VERSION
}

extern "system" fn backend<'a>(env: EnvUnowned<'a>, _: JClass<'a>) -> JString<'a> {
    guarded(env, |env| Ok(env.new_string(Backend::default().to_string())?))
}

extern "system" fn generate<'a>(
    env: EnvUnowned<'a>,
    class: JClass<'a>,
    set: JString<'a>,
    seed: JByteArray<'a>,
    threads: jint,
    checked: jboolean,
) -> jlong {
    guarded(env, |env| {
        let set = set.try_to_string(env)?;
        let seed = (!seed.is_null()).then(|| secret_bytes(env, &seed)).transpose()?;
        let seed = seed.as_ref().map(|seed| seed.as_slice());
        Ok(address_of(Key::generate(&set, seed, &config(env, &class, threads, checked)?)?))
    })
}

extern "system" fn load<'a>(
    env: EnvUnowned<'a>,
    class: JClass<'a>,
    set: JString<'a>,
    raw: JByteArray<'a>,
    secret: jboolean,
    threads: jint,
    checked: jboolean,
) -> jlong {
    guarded(env, |env| {
        let set = set.try_to_string(env)?;
        let raw = secret_bytes(env, &raw)?;
        Ok(address_of(Key::load(&set, &raw, secret, &config(env, &class, threads, checked)?)?))
    })
}

unsafe extern "system" fn export<'a>(
    env: EnvUnowned<'a>,
    _: JClass<'a>,
    key: jlong,
    secret: jboolean,
) -> JByteArray<'a> {
    // SAFETY: the caller is a user of the key.
    let key = unsafe { &*pointer::<Key>(key) };
    guarded(env, |env| {
        let bytes = if secret { key.secret()?.as_bytes() } else { key.public().as_bytes() };
        Ok(env.byte_array_from_slice(bytes)?)
    })
}

extern "system" fn free<'a>(env: EnvUnowned<'a>, _: JClass<'a>, address: jlong) {
    guarded(env, |_| {
        handles::free(address);
        Ok(())
    });
}

unsafe extern "system" fn new_hasher<'a>(env: EnvUnowned<'a>, _: JClass<'a>, key: jlong) -> jlong {
    // SAFETY: the caller is a user of the key.
    let key = unsafe { &*pointer::<Key>(key) };
    guarded(env, |_| Ok(address_of(Hasher::new(key.public().hasher()))))
}

unsafe extern "system" fn update<'a>(
    env: EnvUnowned<'a>,
    _: JClass<'a>,
    hasher: jlong,
    bytes: JByteArray<'a>,
    offset: jint,
    length: jint,
) {
    // SAFETY: the caller is a user of the hasher.
    let hasher = unsafe { &*pointer::<Hasher>(hasher) };
    guarded(env, |env| absorb(env, &mut hasher.lock(), &bytes, [offset, length]));
}

unsafe extern "system" fn sign<'a>(
    env: EnvUnowned<'a>,
    _: JClass<'a>,
    key: jlong,
    head: jlong,
    tail: JByteArray<'a>,
    length: jint,
    randomness: JByteArray<'a>,
    fresh: jboolean,
) -> JByteArray<'a> {
    // SAFETY: the caller is a user of the key, and of the hasher unless that is null.
    let (key, head) = unsafe { (&*pointer::<Key>(key), pointer::<Hasher>(head).as_ref()) };
    guarded(env, |env| {
        let digest = digest(env, key, head, &tail, length)?;
        let signature = key.sign(&digest, &secret_bytes(env, &randomness)?, fresh)?;
        Ok(env.byte_array_from_slice(&signature)?)
    })
}

unsafe extern "system" fn verify<'a>(
    env: EnvUnowned<'a>,
    _: JClass<'a>,
    key: jlong,
    head: jlong,
    tail: JByteArray<'a>,
    length: jint,
    signature: JByteArray<'a>,
) -> jboolean {
    // SAFETY: the caller is a user of the key, and of the hasher unless that is null.
    let (key, head) = unsafe { (&*pointer::<Key>(key), pointer::<Hasher>(head).as_ref()) };
    guarded(env, |env| {
        key.verify(&digest(env, key, head, &tail, length)?, &env.convert_byte_array(&signature)?)
    })
}
