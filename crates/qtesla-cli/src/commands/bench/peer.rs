//! A shared library with NIST's signature interface as a contender.

#![allow(unsafe_code, reason = "it calls foreign code that the user named")]

use std::ffi::{c_int, c_ulonglong};
use std::path::Path;
use std::rc::Rc;

use libloading::Library;
use qtesla::ParameterSet;
use qtesla_release::words::{escaped, name};

use super::{Contender, KEYS, MESSAGE_BYTES, MESSAGES, Operation, Pick, message};
use crate::report::console;
use crate::report::failure::{Context, Failure, Result};

type Keypair = unsafe extern "C" fn(public: *mut u8, secret: *mut u8) -> c_int;
/// `crypto_sign` and `crypto_sign_open` have one shape.
type Transform = unsafe extern "C" fn(
    out: *mut u8,
    out_len: *mut c_ulonglong,
    input: *const u8,
    len: c_ulonglong,
    key: *const u8,
) -> c_int;

/// The interface does not tell its sizes, so every buffer is as large as any NIST candidate's
/// key. Untouched pages cost nothing.
const ROOM: usize = 4 << 20;
/// Some published signers emit an invalid signature now and then.
const SIGNING_TRIES: usize = 8;

struct Peer {
    keypair: Keypair,
    sign: Transform,
    open: Transform,
}

struct Pair {
    public: Vec<u8>,
    secret: Vec<u8>,
    signed: Vec<Vec<u8>>,
}

impl Pair {
    fn blank() -> Self {
        Self { public: vec![0; ROOM], secret: vec![0; ROOM], signed: Vec::new() }
    }
}

impl Peer {
    fn load(path: &Path) -> Result<Self> {
        if cfg!(all(target_os = "linux", target_feature = "crt-static")) {
            return Err(Failure::new(
                "this program is linked statically, so it cannot load a peer; \
                 build one that can with `cargo install --locked --path crates/qtesla-cli`",
            ));
        }
        // A bare name would be looked up on the system's library path.
        let path = std::fs::canonicalize(path)?;
        // SAFETY: by naming the library the user vouches that it is sound and that these symbols
        // have NIST's types. It is never unloaded, so the pointers stay valid, as does the code
        // of any thread that it starts.
        let loaded = unsafe {
            Library::new(path).and_then(|library| {
                let library = Box::leak(Box::new(library));
                Ok(Self {
                    keypair: *library.get(b"crypto_sign_keypair")?,
                    sign: *library.get(b"crypto_sign")?,
                    open: *library.get(b"crypto_sign_open")?,
                })
            })
        };
        loaded.map_err(|error| {
            let cause = escaped(error.to_string().as_bytes(), &[]);
            Failure::new(format!("cannot load this as a peer: {cause}"))
        })
    }

    fn generate(&self, pair: &mut Pair) -> Result<()> {
        // SAFETY: both buffers hold `ROOM` bytes, more than a key.
        check("crypto_sign_keypair", unsafe {
            (self.keypair)(pair.public.as_mut_ptr(), pair.secret.as_mut_ptr())
        })
    }

    fn sign<'a>(&self, pair: &Pair, message: &[u8], out: &'a mut [u8]) -> Result<&'a [u8]> {
        transform("crypto_sign", self.sign, message, &pair.secret, out)
    }

    fn open<'a>(&self, pair: &Pair, signed: &[u8], out: &'a mut [u8]) -> Result<&'a [u8]> {
        transform("crypto_sign_open", self.open, signed, &pair.public, out)
    }

    fn signed_pair(&self, scratch: &mut [u8]) -> Result<Pair> {
        let mut pair = Pair::blank();
        self.generate(&mut pair)?;
        for text in (0..MESSAGES).map(message) {
            let mut valid = None;
            for _ in 0..SIGNING_TRIES {
                let signed = self.sign(&pair, &text, scratch)?.to_vec();
                if self.open(&pair, &signed, scratch).is_ok_and(|opened| opened == text) {
                    valid = Some(signed);
                    break;
                }
            }
            pair.signed
                .push(valid.ok_or_else(|| Failure::new("the peer refuses its own signatures"))?);
        }
        Ok(pair)
    }
}

fn transform<'a>(
    symbol: &str,
    function: Transform,
    input: &[u8],
    key: &[u8],
    out: &'a mut [u8],
) -> Result<&'a [u8]> {
    assert!(out.len() == ROOM && key.len() == ROOM);
    let mut len = 0;
    // SAFETY: `input` is as long as stated, and the other buffers hold `ROOM` bytes.
    let status = unsafe {
        function(out.as_mut_ptr(), &mut len, input.as_ptr(), input.len() as _, key.as_ptr())
    };
    check(symbol, status)?;
    out.get(..len as usize).ok_or_else(|| Failure::new(format!("{symbol} gave a length of {len}")))
}

fn check(symbol: &str, status: c_int) -> Result<()> {
    if status == 0 { Ok(()) } else { Err(Failure::new(format!("{symbol} failed with {status}"))) }
}

pub fn contenders(path: &Path, set: &ParameterSet) -> Result<Vec<Contender>> {
    let peer = Peer::load(path).about(path)?;
    let mut scratch = vec![0; ROOM];
    let pairs = (0..KEYS)
        .map(|_| peer.signed_pair(&mut scratch))
        .collect::<Result<Vec<_>>>()
        .about(path)?;

    let mut params = set.to_string();
    let found = pairs[0].signed[0].len().saturating_sub(MESSAGE_BYTES);
    if found != set.signature_bytes() {
        console::warn(format_args!(
            "{}: its signatures have {found} bytes, so it is not {set}",
            name(path)
        ));
        params = "unknown".into();
    }
    let label = name(path.file_name().map_or(path, Path::new));
    let shared = Rc::new((peer, pairs));
    let contender = |operation| {
        let shared = Rc::clone(&shared);
        let path = path.to_owned();
        let mut spare = Pair::blank();
        let call = move |pick: Pick| {
            let (peer, pairs) = &*shared;
            let pair = &pairs[pick.key];
            let done = match operation {
                Operation::Keygen => peer.generate(&mut spare),
                Operation::Sign => {
                    peer.sign(pair, &message(pick.message), &mut spare.public).map(drop)
                }
                _ => peer.open(pair, &pair.signed[pick.message], &mut spare.public).map(drop),
            };
            done.about(&path).map(|()| 1)
        };
        Contender::new(&label, &params, operation, None, call)
    };
    Ok([Operation::Keygen, Operation::Sign, Operation::Verify].map(contender).into())
}
