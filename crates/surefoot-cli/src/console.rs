//! Talking to the user. `println!` would panic on a closed pipe.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use comfy_table::Table;
use surefoot_scene::printable;

/// Writes a line to standard output.
pub fn say(line: impl Display) -> Result<()> {
    writeln!(io::stdout(), "{line}").context("standard output cannot be written")
}

/// Writes a line to standard error, if anyone is there to read it.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn show_hints(hints: &[String]) {
    hints.iter().for_each(|hint| note(format_args!("hint: {}", printable(hint))));
}

/// Reports why a command failed. A reader that has seen enough, as `head` does, is no failure.
pub fn fail(error: &anyhow::Error) -> ExitCode {
    let mut faults = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    if faults.any(|fault| fault.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    note(format_args!("error: {error:#}"));
    ExitCode::FAILURE
}

/// A table in the style that every command uses.
pub fn table<'a>(header: impl IntoIterator<Item = &'a str>) -> Table {
    let mut table = Table::new();
    table.load_style(comfy_table::presets::ASCII_MARKDOWN).set_header(header);
    table
}

/// `value` to so many decimals, and never as `-0.00`.
pub fn fixed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if text.trim_matches(['-', '0', '.']).is_empty() { text.replace('-', "") } else { text }
}

/// A point in metres, to the millimetre.
pub fn point(point: glam::DVec3) -> String {
    point.to_array().map(|part| fixed(part, 3)).join(", ")
}

/// `3 ticks`, or `1 tick`.
pub fn counted(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
