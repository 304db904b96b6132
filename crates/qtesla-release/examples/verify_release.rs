//! Usage: verify_release POLICY LIST

use qtesla_release::qtesla::Config;
use qtesla_release::{ListOptions, Run, TrustOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [policy, list] = [1, 2].map(|at| std::env::args_os().nth(at).expect("give two paths"));
    let config = Config::new().threads(0)?;
    let run = Run::new(&config);

    let trust = run.load_policy(policy.as_ref(), &TrustOptions::default())?;
    // An error, unless the list is signed and the folder holds its files and no others.
    let totals = run.verify_list(&trust, list.as_ref(), &ListOptions::default())?;
    println!("the list and its {} files are as signed", totals.ok - 1);
    Ok(())
}
