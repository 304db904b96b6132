//! The library as a Rust program uses it. The command's tests cover its rules.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{fs, io};

use qtesla_release::hybrid::{Algorithm, Key, Policy};
use qtesla_release::qtesla::Config;
use qtesla_release::{
    ListOptions, MigrateOptions, Mismatch, Observer, Origin, Outcome, Problem, Progress, Run,
    Selection, SignOptions, SigningKeys, Status, Trust,
};

#[derive(Default)]
struct Record {
    outcomes: Mutex<Vec<(PathBuf, Outcome)>>,
    most_read: Mutex<u64>,
}

impl Observer for Record {
    fn outcome(&self, file: &Path, _: Origin, outcome: Outcome) -> io::Result<()> {
        self.outcomes.lock().unwrap().push((file.into(), outcome));
        Ok(())
    }

    fn progress(&self, progress: Progress<'_>) {
        if let Progress::Reading { done, .. } = progress {
            *self.most_read.lock().unwrap() = done;
        }
    }
}

fn pair(algorithm: Algorithm, config: &Config) -> (SigningKeys, Trust) {
    let key = Key::generate(algorithm, config).unwrap();
    let mut keys = SigningKeys::default();
    keys.add(key.clone(), Path::new("key")).unwrap();
    (keys, Policy::all_of([key]).unwrap().into())
}

#[test]
fn by_default_only_an_untouched_folder_is_ok() {
    let (folder, config) = (tempfile::tempdir().unwrap(), Config::new().threads(0).unwrap());
    let [list, app, extra] = ["SUMS", "app", "extra.sh"].map(|name| folder.path().join(name));
    let (keys, trust) = pair(Algorithm::ML_DSA_44, &config);
    fs::write(&app, vec![0; 3 << 20]).unwrap();
    let files = Selection::of([folder.path()]);
    Run::new(&config).sign_list(&keys, &list, &files, &SignOptions::default()).unwrap();
    assert_eq!(
        Run::new(&config).verify_list(&trust, &list, &ListOptions::default()).unwrap().ok,
        2
    );

    fs::write(&extra, "").unwrap();
    let record = Record::default();
    let result =
        Run::new(&config).observer(&record).verify_list(&trust, &list, &ListOptions::default());
    let Problem::NotAllPassed(totals) = result.unwrap_err().problem else { panic!() };
    assert_eq!(totals.status(), Status::Invalid);
    assert!(matches!(
        &record.outcomes.into_inner().unwrap()[..],
        [(_, Outcome::Verified(_)), (_, Outcome::Matches(_)), (path, Outcome::Mismatch(Mismatch::Unlisted(None)))]
            if *path == extra
    ));
    assert_eq!(record.most_read.into_inner().unwrap(), 3 << 20);
}

#[test]
fn nothing_to_do_and_nobody_to_do_it_are_errors() {
    let (folder, config) = (tempfile::tempdir().unwrap(), Config::new().allow_insecure(true));
    let (run, files) = (Run::new(&config), Selection::of([folder.path()]));
    let (keys, trust) = pair(Algorithm::ED25519, &config);
    let problem = |result: qtesla_release::Result<_>| result.unwrap_err().problem;
    assert!(matches!(problem(run.verify(&trust, &files, &Default::default())), Problem::NoFiles));
    let nobody = SigningKeys::default();
    assert!(matches!(problem(run.sign(&nobody, &files, &Default::default())), Problem::NoKeys));

    let (_, forgeable) = pair("qTESLA-I-s".parse().unwrap(), &config);
    let migrated = run.migrate(&forgeable, &keys, &files, &MigrateOptions::default());
    assert!(matches!(
        problem(migrated),
        Problem::Library(qtesla_release::hybrid::Error::Forgeable { .. })
    ));
}

/// Stops a run once it has been asked this often.
struct Impatient(AtomicUsize);

impl Observer for Impatient {
    fn proceed(&self) -> io::Result<()> {
        let left = self.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1));
        left.map(drop).map_err(|_| io::ErrorKind::Interrupted.into())
    }
}

#[test]
fn a_run_that_is_stopped_at_any_point_leaves_the_old_pair() {
    let (folder, config) = (tempfile::tempdir().unwrap(), Config::new());
    let [list, signature, app] = ["SUMS", "SUMS.sig", "app"].map(|name| folder.path().join(name));
    let (keys, _) = pair(Algorithm::ED25519, &config);
    let sign = |patience| {
        let (observer, files) = (Impatient(AtomicUsize::new(patience)), Selection::of([&app]));
        Run::new(&config).observer(&observer).sign_list(&keys, &list, &files, &Default::default())
    };
    let stored = || [&list, &signature].map(|path| fs::read(path).unwrap());
    fs::write(&app, "old").unwrap();
    sign(usize::MAX).unwrap();
    let old = stored();

    fs::write(&app, vec![0; 300_000]).unwrap();
    let errors = (0..).map_while(|patience| sign(patience).err());
    let stops = errors.inspect(|error| {
        assert!(matches!(error.problem, Problem::Stopped(_)));
        assert_eq!((error.status(), stored()), (Status::Trouble, old.clone()));
    });
    assert!(stops.count() > 5, "each piece of the file is a point to stop at");
    assert_ne!(stored(), old);
}
