//! The prompt of `kinestate run`.

use std::io::{self, Write};
use std::ops::ControlFlow;

use kinestate::{Chart, Value};
use kinestate_compiler::text::{self, printable};
use kinestate_scenario::{Session, completions};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Editor, ExternalPrinter};

use crate::interrupt;
use crate::live::LivePlayer;
use crate::player::ScenarioPlayer;
use crate::status::Stop;

const OWN_COMMANDS: [&str; 3] = ["show", "help", "quit"];

const HELP: &str = "\
  update 16ms x25      let time go by, here 25 frames
  set speed 3.5        set an input; also: add NAME NUMBER, fire TRIGGER
  send PAUSE           send an event; also: request PATH, restart PATH
  pointer enter        run the listeners; or exit, down, up
  guard sees true      choose what the host answers to sees()
  property PATH 1      give a property its held value
  expect state PATH    check something; Tab lists what
  why, why PATH        explain the last call, transition by transition
  save a, restore a    keep the instance under a name, and go back to it
  start, stop, reset   start or tear down the machine
  show                 print the states, inputs and properties
  quit                 leave; so does Ctrl-D. Ctrl-C only stops a long update";

struct NameCompleter(Chart);

impl Completer for NameCompleter {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let (start, mut choices) = completions(&self.0, &line[..cursor], &OWN_COMMANDS);
        if let [only] = &mut choices[..] {
            only.push(' ');
        }
        Ok((start, choices))
    }
}

impl rustyline::hint::Hinter for NameCompleter {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for NameCompleter {}
impl rustyline::validate::Validator for NameCompleter {}
impl rustyline::Helper for NameCompleter {}

/// Plays lines as they are typed.
pub(crate) fn interact(live: &LivePlayer) -> Result<(), Stop> {
    let broken = |error: ReadlineError| Stop::Message(format!("cannot read the terminal: {error}"));
    let config =
        Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
    let mut editor =
        Editor::with_history(config.clone(), MemHistory::with_config(&config)).map_err(broken)?;
    if live.is_watched() {
        let mut printer = editor.create_external_printer().ok();
        live.follow(move |message| match &mut printer {
            Some(printer) => _ = printer.print(anstream::adapter::strip_str(&message).to_string()),
            None => _ = write!(anstream::stderr(), "{message}"),
        })?;
    }
    _ = writeln!(
        anstream::stderr(),
        "Type `help` for the commands. Tab completes names, and Ctrl-D leaves."
    );
    let mut number = 0;
    loop {
        let prompt = live.with(|player| {
            editor.set_helper(Some(NameCompleter(player.session.instance().chart().clone())));
            // With `--json` the output is for a script, which a prompt would only get in the way of.
            Ok(if player.trace.is_some() { prompt(&player.session) } else { String::new() })
        })?;
        let entered = match editor.readline(&prompt) {
            Ok(entered) => entered + "\n",
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(broken(error)),
        };
        // A paste may hold several lines.
        for line in entered.lines() {
            number += 1;
            if live.with(|player| obey(player, line, number))?.is_break() {
                return Ok(());
            }
        }
    }
}

/// Runs one of the prompt's own commands, or else a scenario line.
fn obey(player: &mut ScenarioPlayer, line: &str, number: usize) -> io::Result<ControlFlow<()>> {
    let command = line.split('#').next().unwrap_or_default().to_lowercase();
    match command.split_whitespace().collect::<Vec<_>>()[..] {
        ["quit" | "exit"] => return Ok(ControlFlow::Break(())),
        ["help" | "?", ..] => writeln!(player.out, "  {HELP}")?,
        ["show", ..] => show(&mut player.out, &player.session)?,
        ["machine", ..] => {
            _ = writeln!(
                anstream::stderr(),
                "The machine on the command line stays; to run another, `quit` first."
            );
        }
        _ => player.play_line(line.into(), number, true)?,
    }
    interrupt::clear();
    Ok(ControlFlow::Continue(()))
}

fn prompt(session: &Session) -> String {
    let states = session.innermost_states().join(" ");
    let shown = match states.char_indices().nth(48) {
        _ if !session.instance().is_running() => "(stopped)".into(),
        _ if states.is_empty() => "(finished)".into(),
        Some((cut, _)) => format!("{}…", &states[..cut]),
        None => states,
    };
    format!("{}> ", printable(&shown))
}

fn show(out: &mut impl Write, session: &Session) -> io::Result<()> {
    let instance = session.instance();
    let suspended = instance.suspended_states().map(|state| ("suspended", state));
    for (kind, state) in suspended.chain(instance.active_states().map(|state| ("active", state))) {
        let time = instance.time_in(state).ok().flatten().unwrap_or_default();
        writeln!(
            out,
            "  {kind:9} {} for {}",
            printable(state.name()),
            text::time(time.as_micros() as u64)
        )?;
    }
    for input in instance.chart().compiled().names.inputs.iter() {
        if let Ok(value) = instance
            .get::<f32>(input)
            .map(Value::from)
            .or_else(|_| instance.get::<bool>(input).map(Value::from))
        {
            writeln!(out, "  {:9} {} = {}", "input", printable(input), value.spelled())?;
        }
    }
    for (property, value) in session.values() {
        writeln!(out, "  {:9} {} = {}", "property", printable(property.name()), value.spelled())?;
    }
    Ok(())
}
