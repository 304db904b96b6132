//! What the global options mean for one run.

use std::fmt::Display;

use qtesla::{Backend, Config, Status};
use qtesla_hybrid::Algorithm;
use rayon::prelude::*;

use crate::console;
use crate::failure::{Failure, Result};
use crate::options::Global;

pub struct Session {
    pub config: Config,
    pub backend: Backend,
    pub quiet: bool,
    /// Reads and writes files side by side. The library's own workers do the arithmetic.
    file_workers: Option<rayon::ThreadPool>,
}

impl Session {
    pub fn start(global: &Global, has_many_files: bool) -> Result<Self> {
        let backend = global.backend.parse()?;
        let config = Config::new()
            .backend(backend)
            .allow_insecure(global.allow_insecure)
            .verify_after_signing(true)
            .threads(global.threads.unwrap_or(if has_many_files { 0 } else { 1 }))?;
        let workers = if has_many_files { config.thread_count() } else { 1 };
        let pool =
            (workers > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(workers).build());
        let file_workers = pool
            .transpose()
            .map_err(|error| Failure::new(format!("cannot start threads: {error}")))?;
        Ok(Self { config, backend, quiet: global.quiet, file_workers })
    }

    pub fn file_worker_count(&self) -> usize {
        self.file_workers.as_ref().map_or(1, rayon::ThreadPool::current_num_threads)
    }

    /// Maps `items` on the file workers, keeping their order.
    pub fn map<T: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        match &self.file_workers {
            Some(pool) => {
                let items = Vec::from_iter(items);
                pool.install(|| items.into_par_iter().map(work).collect())
            }
            None => items.into_iter().map(work).collect(),
        }
    }

    /// Reports a success. It goes to standard error when standard output carries the product.
    pub fn announce(&self, line: impl Display, stdout_is_taken: bool) -> Result<()> {
        match (self.quiet, stdout_is_taken) {
            (true, _) => {}
            (false, true) => console::tell(line),
            (false, false) => console::print(line)?,
        }
        Ok(())
    }

    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            console::tell(format_args!("note: {message}"));
        }
    }

    /// Refuses a gated set without the opt-in, and with it still names the weakness.
    pub fn admit(&self, algorithm: Algorithm) -> Result<()> {
        algorithm.check_permitted(&self.config)?;
        if let Some(status) = algorithm.status()
            && (status == Status::Broken || status.needs_opt_in() && !self.quiet)
        {
            console::warn(format_args!("{algorithm} is {status}: {}", algorithm.status_reason()));
        }
        Ok(())
    }
}
