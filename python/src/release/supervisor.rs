//! Running a job without the GIL, while its caller still hears of progress and of Ctrl-C.
//!
//! Python handles signals only on its main thread. So the job gets a thread of its own, and the
//! caller's thread waits, looks for signals and calls the callback.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use qtesla::Config;
use qtesla_hybrid::Name;
use qtesla_release::{Notice, Observer, Origin, Outcome, Progress, Run};

use crate::batch::thread_count;
use crate::error::{exception, wrong_type};
use crate::stack::Stack;

/// Between two calls of the callback, and between two looks for a signal.
const INTERVAL: Duration = Duration::from_millis(100);

/// The fields of Python's `Progress`.
#[derive(Clone, IntoPyObject)]
struct Step(usize, usize, Option<PathBuf>, u64, Option<u64>);

/// The job waits until the sender is dropped, so an exception stops it before its next step.
type Request = (Step, Sender<()>);

/// Passes outcomes on to another observer, and progress to the caller's thread.
struct Relay<'a> {
    observer: &'a dyn Observer,
    requests: Sender<Request>,
    is_stopped: &'a AtomicBool,
    pace: Mutex<Pace>,
}

#[derive(Default)]
struct Pace {
    done: usize,
    total: usize,
    last_told: Option<Instant>,
}

/// An exception from `callback` or from a signal's handler stops `job`, and is the error.
pub fn supervise<T: Send>(
    py: Python<'_>,
    observer: &dyn Observer,
    callback: Option<&Bound<'_, PyAny>>,
    threads: isize,
    job: impl FnOnce(Run<'_>) -> T + Send,
) -> PyResult<T> {
    if let Some(callback) = callback.filter(|callback| !callback.is_callable()) {
        return Err(wrong_type("progress", "callable", callback));
    }
    // The pool lasts for this call alone, so a forked child never waits for it.
    let config = Config::new().threads(thread_count(threads)?).map_err(exception)?;
    let (is_stopped, (requests, inbox)) = (&AtomicBool::new(false), mpsc::channel());
    let relay = Relay { observer, requests, is_stopped, pace: Mutex::default() };
    thread::scope(|scope| {
        let work = move || job(Run::new(&config).observer(&relay));
        let worker = Stack::ANY.thread().spawn_scoped(scope, work)?;
        let attended = attend(py, inbox, callback, is_stopped);
        let ending = py.detach(|| worker.join());
        let ending = ending.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        attended.map(|()| ending)
    })
}

/// Returns once the job has ended, or has been told to.
fn attend(
    py: Python<'_>,
    mut inbox: Receiver<Request>,
    callback: Option<&Bound<'_, PyAny>>,
    is_stopped: &AtomicBool,
) -> PyResult<()> {
    loop {
        let inbox = &mut inbox;
        let request = match py.detach(move || inbox.recv_timeout(INTERVAL)) {
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            other => other.ok(),
        };
        let heard = py.check_signals().and_then(|()| match (callback, &request) {
            (Some(callback), Some((step, _))) => {
                let class = py.import("qtesla._report")?.getattr("Progress")?;
                callback.call1((class.call1(step.clone().into_pyobject(py)?)?,)).map(drop)
            }
            _ => Ok(()),
        });
        heard.inspect_err(|_| is_stopped.store(true, SeqCst))?;
    }
}

impl Observer for Relay<'_> {
    fn outcome(&self, file: &Path, origin: Origin, outcome: Outcome) -> io::Result<()> {
        self.observer.outcome(file, origin, outcome)
    }

    fn entry(
        &self,
        name: Option<&Name>,
        file: &Path,
        origin: Origin,
        outcome: Outcome,
    ) -> io::Result<()> {
        self.observer.entry(name, file, origin, outcome)
    }

    fn notice(&self, notice: Notice) {
        self.observer.notice(notice);
    }

    fn proceed(&self) -> io::Result<()> {
        if self.is_stopped.load(SeqCst) { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    }

    /// The first step and the last are always told. No list has been written by then.
    fn progress(&self, progress: Progress<'_>) {
        let mut pace = self.pace.lock().expect("nothing panics with it");
        if pace.last_told.is_some() && pace.done == pace.total {
            return;
        }
        let (file, read, len) = match progress {
            Progress::Files { done, total } => {
                // The threads' counts may arrive out of order.
                (pace.done, pace.total) = (pace.done.max(done), total);
                (None, 0, None)
            }
            Progress::Reading { file, done, total } => (Some(file), done, total),
            Progress::Closed { .. } => return,
        };
        if pace.done == pace.total || pace.last_told.is_none_or(|told| told.elapsed() >= INTERVAL) {
            let step = Step(pace.done, pace.total, file.map(Path::to_owned), read, len);
            let (sender, answer) = mpsc::channel();
            if self.requests.send((step, sender)).is_ok() {
                let _ = answer.recv();
            }
            pace.last_told = Some(Instant::now());
        }
    }
}
