//! The `kinestate` command. It reads arguments and prints; the logic is in the other crates.

mod commands;
mod files;
mod interrupt;
mod live;
mod player;
mod png;
mod prompt;
mod status;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use commands::{
    check, completions, diff, edit, graph, import, new, plot, reach, run, schema, test,
};
use kinestate_compiler::text::printable;

/// State machines for games: run, test and check them.
#[derive(Parser)]
#[command(
    name = "kinestate",
    version,
    after_help = "\
Examples:
  kinestate new hero                          write hero.fsm.json and hero.scenario
  kinestate run hero.fsm.json                 drive the machine from a prompt
  kinestate run hero.fsm.json hero.scenario   play a scenario, and see what happens
  kinestate test .                            check every scenario in a folder
  kinestate check hero.fsm.json               find mistakes before a player does

Exit status: 0 fine; 1 an `expect` failed or `check` found an error; 2 the command line is wrong or
a file could not be loaded."
)]
struct Cli {
    #[command(subcommand)]
    command: CliCommand,
}

#[derive(Subcommand)]
enum CliCommand {
    Run(run::RunArgs),
    Test(test::TestArgs),
    Check(check::CheckArgs),
    Reach(reach::ReachArgs),
    Diff(diff::DiffArgs),
    New(new::NewArgs),
    Edit(edit::EditArgs),
    Plot(plot::PlotArgs),
    Graph(graph::GraphArgs),
    Import(import::ImportArgs),
    Schema(schema::SchemaArgs),
    Completions(completions::CompletionsArgs),
}

/// Exits with a usage error, in which clap would repeat an argument's control characters.
fn exit_with_usage(error: clap::Error) -> ! {
    let plain = error.to_string();
    let escaped: Vec<_> = plain.split('\n').map(printable).collect();
    let escaped = escaped.join("\n");
    if escaped == plain {
        error.exit();
    }
    _ = io::stderr().write_all(escaped.as_bytes());
    std::process::exit(error.exit_code())
}

fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| exit_with_usage(error));
    status::conclude(match cli.command {
        CliCommand::Run(args) => args.run(),
        CliCommand::Test(args) => args.run(),
        CliCommand::Check(args) => args.run(),
        CliCommand::Reach(args) => args.run(),
        CliCommand::Diff(args) => args.run(),
        CliCommand::New(args) => args.run(),
        CliCommand::Edit(args) => args.run(),
        CliCommand::Plot(args) => args.run(),
        CliCommand::Graph(args) => args.run(),
        CliCommand::Import(args) => args.run(),
        CliCommand::Schema(args) => args.run(),
        CliCommand::Completions(args) => args.run(),
    })
}
