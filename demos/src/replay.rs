//! Replaying what a test of a game has recorded.

use std::path::Path;

use kinestate::Loader;
use kinestate_compiler::{Disk, Files};
use kinestate_scenario::{Script, Session, SessionEvent};

/// Lets `play` record to a file, checks that file as `kinestate test` would, and returns its text.
pub(crate) fn record_and_replay(play: impl FnOnce(&Path)) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("played.scenario");
    play(&path);
    let script = Script::with_its_machine(Disk.source(&path).unwrap(), &mut Loader::new()).unwrap();
    let mut session = Session::new(&script.chart);
    for operation in
        [&Session::START].into_iter().chain(script.steps.iter().map(|step| &step.operation))
    {
        _ = session.play(operation, &mut |_, happening| {
            assert!(!matches!(happening, SessionEvent::Checked(Err(_))), "{happening:?}");
            Ok(())
        });
    }
    script.source.text().into()
}
