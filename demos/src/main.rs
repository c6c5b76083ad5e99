//! Small games whose every mode is a Kinestate machine. Each folder is one game, to read and copy.

mod actor;
mod flow;
mod pet;
mod stage;
mod tactics;

use std::process::ExitCode;

use clap::{Parser, ValueEnum};

/// Small games whose every mode is a Kinestate machine
#[derive(Parser)]
struct Cli {
    game: Choice,
}

#[derive(Clone, Copy, ValueEnum)]
enum Choice {
    /// A character with timed states, as it runs on a microcontroller
    Actor,
    /// Menus, a pause and a game over, on a stack
    Flow,
    /// A battle on a grid, played by mouse
    Tactics,
    /// Two regions with timers of their own
    Pet,
}

fn main() -> ExitCode {
    let played = match Cli::parse().game {
        Choice::Actor => actor::play(),
        Choice::Flow => flow::play(),
        Choice::Tactics => tactics::play(),
        Choice::Pet => pet::play(),
    };
    if let Err(error) = played {
        eprintln!("error: cannot show a window: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
