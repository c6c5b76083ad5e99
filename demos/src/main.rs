//! Small games whose every mode is a Kinestate machine. Each folder is one game, to read and copy.

mod actor;
mod crowd;
mod flow;
mod pet;
#[cfg(test)]
mod replay;
mod stage;
mod tactics;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueEnum};

/// Small games whose every mode is a Kinestate machine
#[derive(Parser)]
struct Cli {
    game: Choice,
    /// Write what is played in `actor` or `flow` to this scenario, when the window closes
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Let Kinestate Studio attach to the game, unless that is `crowd`
    #[arg(long)]
    link: bool,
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
    /// 100,000 agents that react to the mouse. Build it with --release
    Crowd,
}

fn main() -> ExitCode {
    let Cli { game, record, link } = Cli::parse();
    let played = match game {
        Choice::Actor => actor::play(record.as_deref(), link),
        Choice::Flow => flow::play(record.as_deref(), link),
        _ if record.is_some() => Cli::command()
            .error(ErrorKind::ArgumentConflict, "only `actor` and `flow` record")
            .exit(),
        Choice::Tactics => tactics::play(link),
        Choice::Pet => pet::play(link),
        Choice::Crowd if link => Cli::command()
            .error(ErrorKind::ArgumentConflict, "Studio cannot attach to a crowd")
            .exit(),
        Choice::Crowd => crowd::play(),
    };
    if let Err(error) = played {
        eprintln!("error: cannot show a window: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
