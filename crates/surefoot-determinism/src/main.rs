//! Prints the hash of one fixed run, and succeeds if it is the one in `golden.txt`.

mod grounds;
mod moves;
#[cfg(test)]
mod tests;
mod tour;

use std::process::ExitCode;

use surefoot::Error;

fn main() -> Result<ExitCode, Error> {
    let hash = format!("{:016x}", tour::play(&tour::Conditions::default())?);
    println!("{hash}");
    Ok(if hash == include_str!("../golden.txt").trim() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
