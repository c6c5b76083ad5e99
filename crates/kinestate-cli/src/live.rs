//! A machine that is driven line by line, and that may follow its file meanwhile.

use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kinestate::Loader;

use crate::files::Entity;
use crate::player::{Player, losses};
use crate::seen::Seen;
use crate::status::{GOOD, Stop, WARY, shown, write_diagnostics};
use crate::watch::Watcher;

/// The file that a running machine follows.
pub(crate) struct Followed {
    pub(crate) path: PathBuf,
    pub(crate) entity: Entity,
    pub(crate) seen: Seen,
}

/// A player that the lines and the watcher's thread take turns at.
#[derive(Clone)]
pub(crate) struct Live(Arc<Mutex<(Player, Option<Followed>)>>);

impl Live {
    pub(crate) fn new(player: Player, followed: Option<Followed>) -> Self {
        Self(Arc::new(Mutex::new((player, followed))))
    }

    pub(crate) fn is_watched(&self) -> bool {
        self.lock().1.is_some()
    }

    /// Does something with the player, on the file as it is now, and flushes what that printed.
    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut Player) -> io::Result<T>) -> io::Result<T> {
        _ = write!(anstream::stderr(), "{}", self.refresh());
        let (player, _) = &mut *self.lock();
        let answer = work(player)?;
        player.out.flush().map(|()| answer)
    }

    /// Reloads the machine in the background whenever it changes, and has `tell` say so.
    pub(crate) fn follow(&self, mut tell: impl FnMut(String) + Send + 'static) -> Result<(), Stop> {
        let (live, mut watcher) = (self.clone(), Watcher::new()?);
        std::thread::spawn(move || {
            loop {
                let folders =
                    || live.lock().1.iter().flat_map(|followed| followed.seen.folders()).collect();
                watcher.wait(folders, || {
                    live.lock().1.as_ref().is_some_and(|followed| followed.seen.has_changed())
                });
                Some(live.refresh())
                    .filter(|news| !news.is_empty())
                    .into_iter()
                    .for_each(&mut tell);
            }
        });
        Ok(())
    }

    /// Plays the lines of standard input as they come.
    pub(crate) fn read_lines(&self) -> Result<(), Stop> {
        self.follow(|news| _ = write!(anstream::stderr(), "{news}"))?;
        for (line, number) in io::stdin().lock().split(b'\n').zip(1..) {
            let line = line
                .map_err(|error| Stop::Message(format!("cannot read standard input: {error}")))?;
            self.with(|player| {
                player.play_line(String::from_utf8_lossy(&line).into(), number, false)
            })?;
        }
        Ok(())
    }

    /// Moves the instance to the file as it is now, if that has changed. Answers what there is to say.
    fn refresh(&self) -> String {
        let (player, Some(Followed { path, entity, seen })) = &mut *self.lock() else {
            return String::new();
        };
        if !seen.has_changed() {
            return String::new();
        }
        *seen = Seen::default();
        let loaded = Loader::through(entity.loader(), seen).load(&*path);
        let mut findings = Vec::new();
        _ = write_diagnostics(
            &mut findings,
            loaded.as_ref().map_or_else(|error| error.diagnostics(), |chart| chart.warnings()),
        );
        let (findings, path) = (String::from_utf8_lossy(&findings), shown(path));
        match loaded {
            Ok(chart) => format!(
                "{findings}{GOOD}reloaded{GOOD:#} {path}\n{}",
                losses(&player.session.reload(&chart))
            ),
            Err(_) => format!(
                "{findings}{WARY}not reloaded{WARY:#}: {path} has errors, so the machine runs on as it was\n"
            ),
        }
    }

    fn lock(&self) -> MutexGuard<'_, (Player, Option<Followed>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
