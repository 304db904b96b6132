//! Reading keystrokes without echo, and giving the terminal back however the program ends.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rustix::termios::{
    LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcsetattr,
};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;
use zeroize::Zeroizing;

const CTRL_C: u8 = 0x03;
const CTRL_D: u8 = 0x04;
const MOST_KEYS: usize = 64 * 1024;

/// The terminal and its settings, while a prompt has changed them.
static BORROWED: Mutex<Option<(File, Termios)>> = Mutex::new(None);

/// The keys that were pressed before Enter, editing keys included.
pub fn read_keys(question: &str) -> io::Result<Zeroizing<Vec<u8>>> {
    let mut terminal = File::options().read(true).write(true).open("/dev/tty")?;
    restore_on_signals()?;
    silence(&terminal)?;
    let keys = terminal.write_all(question.as_bytes()).and_then(|()| read_line(&mut terminal));
    restore(&mut borrowed());
    if keys.as_ref().is_err_and(|error| error.kind() == ErrorKind::Interrupted) {
        emulate_default_handler(SIGINT)?;
    }
    keys
}

fn read_line(terminal: &mut File) -> io::Result<Zeroizing<Vec<u8>>> {
    // Growing would leave an unwiped copy behind.
    let mut keys = Zeroizing::new(Vec::with_capacity(MOST_KEYS));
    let mut key = Zeroizing::new([0]);
    while keys.len() < MOST_KEYS {
        terminal.read_exact(&mut *key)?;
        match key[0] {
            b'\n' | b'\r' => return Ok(keys),
            CTRL_C => return Err(ErrorKind::Interrupted.into()),
            CTRL_D if keys.is_empty() => return Err(ErrorKind::UnexpectedEof.into()),
            CTRL_D => {}
            other => keys.push(other),
        }
    }
    Err(ErrorKind::InvalidData.into())
}

fn borrowed() -> MutexGuard<'static, Option<(File, Termios)>> {
    BORROWED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn silence(terminal: &File) -> io::Result<()> {
    let mut settings = tcgetattr(terminal)?;
    let mut borrowed = borrowed();
    *borrowed = Some((terminal.try_clone()?, settings.clone()));
    settings.local_modes -=
        LocalModes::ECHO | LocalModes::ECHONL | LocalModes::ICANON | LocalModes::ISIG;
    settings.special_codes[SpecialCodeIndex::VMIN] = 1;
    settings.special_codes[SpecialCodeIndex::VTIME] = 0;
    Ok(tcsetattr(terminal, OptionalActions::Now, &settings)?)
}

/// If the terminal has gone, there is nothing to restore.
fn restore(borrowed: &mut Option<(File, Termios)>) {
    if let Some((mut terminal, settings)) = borrowed.take() {
        let _ = tcsetattr(&terminal, OptionalActions::Now, &settings);
        let _ = terminal.write_all(b"\n");
    }
}

/// From the first prompt on, a signal that would end the program restores the terminal first.
fn restore_on_signals() -> io::Result<()> {
    static WATCHER: OnceLock<std::thread::JoinHandle<()>> = OnceLock::new();
    if WATCHER.get().is_some() {
        return Ok(());
    }
    let fatal =
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|signal| !is_ignored(*signal));
    let mut signals = Signals::new(fatal)?;
    let watcher = std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            // Held to the end, so that no next prompt turns the echo off again.
            let mut borrowed = borrowed();
            restore(&mut borrowed);
            let _ = emulate_default_handler(signal);
        }
    })?;
    WATCHER.get_or_init(|| watcher);
    Ok(())
}

/// As `nohup` leaves SIGHUP.
#[expect(unsafe_code, reason = "no safe call reads a signal's disposition")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}
