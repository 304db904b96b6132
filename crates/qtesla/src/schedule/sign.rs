//! Signing, with several attempts at once.
//!
//! Each lane takes a message of its own while there are enough. Otherwise lanes and threads try
//! later counters of the same message, and the lowest that is accepted wins, as in the plain order.

use core::iter::zip;

use super::Plan;
use super::threads::Shared;
use crate::ct::{Public, declassify_all};
use crate::encode::{Commitment, Signature};
use crate::sample::{Challenges, MAX_NONCE, mask};
use crate::scheme::memory::{Attempt, SignMemory};
use crate::scheme::sign::{self, Message};
use crate::scheme::{PublicKey, SecretKey};
use crate::scratch::Scratch;
use crate::xof::PerLane;

/// A message, and how far its signature has got.
pub struct Job<'a> {
    pub message: Message<'a>,
    pub signature: &'a mut Signature,
    /// The counter of `signature`, once it is written.
    pub accepted: Option<u16>,
    /// The highest counter that a lane has taken.
    started: u16,
    running: usize,
}

impl<'a> Job<'a> {
    pub fn new(message: Message<'a>, signature: &'a mut Signature) -> Self {
        Self { message, signature, accepted: None, started: 0, running: 0 }
    }

    fn is_open(&self) -> bool {
        self.accepted.is_none() && self.started < MAX_NONCE
    }

    fn may_need(&self, counter: u16) -> bool {
        self.accepted.is_none_or(|accepted| counter < accepted)
    }

    fn offer(&mut self, counter: u16, write: impl FnOnce(&mut Signature)) {
        if self.may_need(counter) {
            self.accepted = Some(counter);
            write(self.signature);
        }
    }
}

pub fn sign_all(
    public: &PublicKey,
    secret: &SecretKey,
    jobs: &mut [Job<'_>],
    plan: Plan<'_>,
    scratch: &mut Scratch,
) {
    if plan.is_plain() {
        for job in jobs {
            job.accepted = sign::sign(public, secret, job.message, scratch, job.signature);
        }
        return;
    }
    let looks_ahead = plan.has_spare_lanes && jobs.len() == 1 && plan.threads == 1;
    let board = Shared::new(Board { jobs, first_open: 0 });
    plan.pool.share(plan.threads, scratch, |scratch| {
        attempt_until_done(public, secret, &board, plan.lanes, looks_ahead, scratch);
    });
}

/// One attempt that a lane has taken on.
#[derive(Clone, Copy)]
struct Turn<'a> {
    job: usize,
    message: Message<'a>,
    counter: u16,
}

/// Hands out the attempts of all jobs.
struct Board<'a, 'b> {
    jobs: &'b mut [Job<'a>],
    first_open: usize,
}

impl<'a> Board<'a, '_> {
    /// Ends the `turns` that a thread has made, and gives it up to `lanes` new ones. A second
    /// attempt at one message may be in vain, so those fill only the first `guesses` lanes.
    fn deal(&mut self, turns: &mut PerLane<Turn<'a>>, lanes: usize, guesses: usize) {
        for turn in turns.drain(..) {
            self.jobs[turn.job].running -= 1;
        }
        while self.jobs.get(self.first_open).is_some_and(|job| !job.is_open()) {
            self.first_open += 1;
        }
        while turns.len() < lanes {
            let open = || (self.first_open..self.jobs.len()).filter(|&at| self.jobs[at].is_open());
            let index = match open().find(|&at| self.jobs[at].running == 0) {
                None if turns.len() < guesses => open().min_by_key(|&at| self.jobs[at].running),
                idle => idle,
            };
            let Some(index) = index else { return };
            let job = &mut self.jobs[index];
            job.started += 1;
            job.running += 1;
            turns.push(Turn { job: index, message: job.message, counter: job.started });
        }
    }
}

/// The loop of [`sign::sign`], with each hash done for all lanes at once.
///
/// One thread with one message knows its next counters. If it `looks_ahead`, the bytes of their
/// masks are hashed beside `H`.
fn attempt_until_done(
    public: &PublicKey,
    secret: &SecretKey,
    board: &Shared<Board<'_, '_>>,
    lanes: usize,
    looks_ahead: bool,
    scratch: &mut Scratch,
) {
    let ring = public.ring();
    let set = ring.set;
    let bytes = SignMemory::bytes(set, lanes) + lanes * Attempt::bytes(set);
    let arena = &mut scratch.lend(set.n(), bytes);
    let memory = &mut SignMemory::new(set, lanes, arena);
    let mut attempts = PerLane::from_iter((0..lanes).map(|_| Attempt::new(set, arena)));
    let is_needed =
        |turn: &Turn<'_>| board.with(|board| board.jobs[turn.job].may_need(turn.counter));

    let (mut turns, mut has_streams) = (PerLane::new(), false);
    let guesses = lanes.min(ring.kernels.narrow_lanes());
    let stream_len = mask::stream_bytes(set);
    'rounds: loop {
        board.with(|board| board.deal(&mut turns, lanes, guesses));
        if turns.is_empty() {
            return;
        }
        let attempts = &mut attempts[..turns.len()];

        let draws = |later: u16| {
            let draws = turns.iter().map(move |turn| (turn.message.rand, turn.counter + later));
            draws.filter(|&(_, counter)| counter <= MAX_NONCE)
        };
        if !has_streams {
            mask::streams(set, draws(0), memory.streams).run(ring.kernels, set.strength);
        }
        for (lane, (turn, attempt)) in zip(&turns, &mut *attempts).enumerate() {
            let stream = &memory.streams[lane * stream_len..][..stream_len];
            mask::from_stream(ring, turn.message.rand, turn.counter, stream, attempt.y);
            sign::commit(public, turn.message.digest, attempt, memory);
            // Another thread may have won meanwhile, and its caller is waiting.
            if !turns.iter().any(is_needed) {
                continue 'rounds;
            }
        }
        let next =
            mask::streams(set, draws(guesses as u16).filter(|_| looks_ahead), memory.streams);
        has_streams = looks_ahead;
        let mut hashes =
            Commitment::hash_each(ring, attempts.iter().map(|one| &one.commitment), next);
        declassify_all(&mut hashes, Public::Challenge);
        let challenges = Challenges::new(ring, &hashes);

        for (lane, (turn, attempt)) in zip(&turns, attempts).enumerate() {
            if is_needed(turn)
                && sign::respond(ring, secret, &challenges.get(lane), attempt, memory)
            {
                let release =
                    |out: &mut _| sign::release(public, &hashes[lane], attempt, memory, out);
                board.with(|board| board.jobs[turn.job].offer(turn.counter, release));
            }
        }
    }
}
