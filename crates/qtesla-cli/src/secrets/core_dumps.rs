//! Keeping the process's memory, and so any key in it, out of core dumps.

/// Windows writes no dump unless an administrator has asked for one.
pub fn forbid() -> std::io::Result<()> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    }
    // Linux ignores that limit where it pipes dumps to a program, as systemd has it do.
    #[cfg(target_os = "linux")]
    rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable)?;
    Ok(())
}
