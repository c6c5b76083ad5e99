//! What several modules need.

use std::path::Path;
use std::time::Duration;

use kinestate::{Action, Chart, Code, Context, Cue, Host, Instance, LoadError, Loader, State};

pub(crate) const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

#[track_caller]
pub(crate) fn chart(text: &str) -> Chart {
    text.parse().unwrap()
}

#[track_caller]
pub(crate) fn started(text: &str) -> Instance {
    let mut machine = Instance::new(&chart(text));
    machine.start(&mut ());
    machine
}

pub(crate) fn names<'c>(states: impl Iterator<Item = State<'c>>) -> Vec<&'c str> {
    states.map(State::name).collect()
}

/// A loader that has these files and no others.
pub(crate) fn in_memory<'f>(files: &'f [(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Loader<'f> {
    Loader::new().files(|wanted| {
        let (_, bytes) = files.iter().find(|(path, _)| path.as_ref() == wanted)?;
        Some(bytes.as_ref().to_vec())
    })
}

/// The code, line and column of each finding.
pub(crate) fn places(error: &LoadError) -> Vec<(Code, usize, usize)> {
    error.diagnostics().iter().map(|found| (found.code(), found.line(), found.column())).collect()
}

/// A host that writes down what it is told, in the words of a scenario's log.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Log(pub(crate) Vec<String>);

impl Log {
    pub(crate) fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.0)
    }
}

impl Host for Log {
    fn enter(&mut self, state: State<'_>, _: &mut Context<'_>) {
        self.0.push(format!("enter {state}"));
    }

    fn exit(&mut self, state: State<'_>, _: &mut Context<'_>) {
        self.0.push(format!("exit {state}"));
    }

    fn suspend(&mut self, state: State<'_>, _: &mut Context<'_>) {
        self.0.push(format!("suspend {state}"));
    }

    fn resume(&mut self, state: State<'_>, _: &mut Context<'_>) {
        self.0.push(format!("resume {state}"));
    }

    fn action(&mut self, action: Action<'_>, _: &mut Context<'_>) {
        self.0.push(format!("do {action}"));
    }

    fn cue(&mut self, cue: Cue<'_>, _: State<'_>, _: &mut Context<'_>) {
        self.0.push(format!("cue {}", cue.name));
    }
}
