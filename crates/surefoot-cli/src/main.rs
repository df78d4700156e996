//! The `surefoot` command.

mod audit;
mod config;
mod console;
mod demo;
mod filter;
mod inspect;
mod net;
mod report;
mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Plays, measures and plots character movement. With no command, it runs the demo.
#[derive(Parser)]
#[command(name = "surefoot", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a scenario file
    Run(run::Options),
    /// Count a level's triangles and moving nodes, and measure it
    Inspect(inspect::Options),
    /// Set bots loose on a level, and report where they fell out, were trapped or were crushed
    Audit(audit::command::Options),
    /// Test the motor itself with bots of many sizes, presets and tick rates
    Soak(audit::soak::Options),
    /// Print every setting of a preset or a config file
    Config(config::Options),
    /// Play the built-in scenarios, print what they measure and plot them
    Demo(demo::Options),
    /// Run a dedicated server over UDP
    Serve(net::serve::Options),
    /// Play against a server, and report corrections, round trip and bytes
    Bots(net::bots::Options),
    /// Make a server's secret key
    Key(net::keys::KeyOptions),
    /// Print connect tokens for a server that has a key
    Token(net::keys::TokenOptions),
}

fn main() -> ExitCode {
    let done = match Arguments::parse().command.unwrap_or(Command::Demo(demo::Options::default())) {
        Command::Run(options) => run::run(&options),
        Command::Inspect(options) => inspect::run(&options),
        Command::Audit(options) => audit::command::run(&options),
        Command::Soak(options) => audit::soak::run(&options),
        Command::Config(options) => config::run(&options),
        Command::Demo(options) => demo::run(&options),
        Command::Serve(options) => net::serve::run(&options),
        Command::Bots(options) => net::bots::run(&options),
        Command::Key(options) => net::keys::make_key(&options),
        Command::Token(options) => net::keys::make_tokens(&options),
    };
    done.unwrap_or_else(|error| console::fail(&error))
}
