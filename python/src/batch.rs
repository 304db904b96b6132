//! Batches, taken from any iterable a round at a time.
//!
//! The threads last for one round. A pool that stayed with the key would be missing in a forked
//! child, as `multiprocessing` makes them, and the child would wait for it for ever.

use std::thread;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use qtesla_hybrid::Result;

use crate::error::exception;
use crate::stack::Stack;

/// A round ends at either limit. They bound the memory in use and the wait for Ctrl-C.
const ITEMS_PER_THREAD: usize = 512;
const ROUND_BYTES: usize = 64 << 20;

/// `take` converts an item and says how many bytes it holds. `work` runs without the GIL, and
/// `give` converts each of its results.
pub fn run<'py, Item: Sync, Done: Send, Out>(
    iterable: &Bound<'py, PyAny>,
    threads: isize,
    stack: Stack,
    take: impl Fn(&Bound<'py, PyAny>) -> PyResult<(Item, usize)>,
    work: impl Fn(&[Item]) -> Result<Vec<Done>> + Sync,
    give: impl Fn(Done) -> Out,
) -> PyResult<Vec<Out>> {
    let py = iterable.py();
    let threads = thread_count(threads)?;
    let mut items = iterable.try_iter()?.fuse();
    let mut results = Vec::new();
    loop {
        let mut round = Vec::new();
        let mut held = 0;
        while round.len() < threads * ITEMS_PER_THREAD && held < ROUND_BYTES {
            let Some(item) = items.next() else { break };
            let index = results.len() + round.len();
            let (item, bytes) = take(&item?).inspect_err(|error| {
                let _ = error.add_note(py, format!("in item {index} of the batch"));
            })?;
            round.push(item);
            held += bytes;
        }
        if round.is_empty() {
            return Ok(results);
        }
        for share in stack.detached(py, || spread(&round, threads, stack, &work))? {
            results.extend(share.map_err(exception)?.into_iter().map(&give));
        }
        py.check_signals()?;
    }
}

pub fn thread_count(asked: isize) -> PyResult<usize> {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    match usize::try_from(asked) {
        Ok(0) => Ok(cores()),
        Ok(1) => Ok(1),
        Ok(count) => Ok(count.min(cores())),
        Err(_) => Err(PyValueError::new_err(format!(
            "threads must be positive, or 0 for every core, not {asked}"
        ))),
    }
}

fn spread<Item: Sync, Done: Send>(
    round: &[Item],
    threads: usize,
    stack: Stack,
    work: &(impl Fn(&[Item]) -> Done + Sync),
) -> std::io::Result<Vec<Done>> {
    let share = round.len().div_ceil(threads);
    let (own, rest) = round.split_at(share);
    thread::scope(|scope| {
        let start = |items| stack.thread().spawn_scoped(scope, move || work(items));
        let helpers = rest.chunks(share).map(start).collect::<Result<Vec<_>, _>>()?;
        let mut results = vec![work(own)];
        for helper in helpers {
            results.push(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        Ok(results)
    })
}
