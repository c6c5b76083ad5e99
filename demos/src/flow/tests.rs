use super::FlowState::{GameOver, Loading, MainMenu, Paused, Playing, Settings};
use super::*;

const FRAME: Duration = Duration::from_millis(20);

impl App {
    fn wait(&mut self, frames: usize) -> Option<FlowState> {
        for _ in 0..frames {
            self.update(&Input::default(), FRAME);
        }
        self.flow.active()
    }

    fn tap(&mut self, keys: &[Key]) -> Option<FlowState> {
        for &key in keys {
            self.update(&Input::press(key), Duration::ZERO);
        }
        self.flow.active()
    }

    fn last_lines(&self, count: usize) -> Vec<&str> {
        let lines = &self.world.journal.lines;
        lines.range(lines.len() - count..).map(|(_, line)| line.as_str()).collect()
    }
}

fn at_the_menu() -> App {
    let mut app = App::new(None);
    assert_eq!(app.wait(50), Some(Loading));
    assert_eq!(app.wait(15), Some(MainMenu));
    app
}

fn playing() -> App {
    let mut app = at_the_menu();
    assert_eq!(app.tap(&[Key::D, Key::Enter]), Some(Playing));
    app
}

#[test]
fn the_two_refusals_read_differently() {
    let mut app = at_the_menu();
    assert_eq!(app.tap(&[Key::Enter, Key::P, Key::D, Key::D, Key::Enter]), Some(MainMenu));
    assert_eq!(
        app.last_lines(3),
        ["Start: condition denied", "Pause: not in the table", "Start: condition denied"]
    );
}

#[test]
fn a_paused_game_waits_beneath_and_resumes_with_its_score() {
    let mut app = playing();
    app.wait(50);
    let (score, time) = (app.flow.score(), app.flow.time_in(Playing));
    assert!(score > 10.0);
    assert_eq!(app.tap(&[Key::P, Key::S]), Some(Settings));
    assert_eq!(app.flow.suspended_states().collect::<Vec<_>>(), [Playing, Paused]);
    app.wait(500);
    assert_eq!(app.tap(&[Key::Right, Key::Escape, Key::P]), Some(Playing));
    assert_eq!((app.flow.score(), app.flow.time_in(Playing), app.world.pace), (score, time, 1));
    assert_eq!(app.world.journal.history, [Paused, Settings, Paused, Playing]);
    assert_eq!(app.world.journal.lines.len(), 8);
}

#[test]
fn the_game_is_drawn_beneath_the_pause() {
    let paused_after = |frames| {
        let (mut app, mut canvas) = (playing(), Canvas::new(App::SIZE));
        app.wait(frames);
        app.tap(&[Key::P]);
        app.wait(20);
        app.draw(&mut canvas);
        canvas.pixels()[200 * App::SIZE.0..][..screens::WIDTH as usize].to_vec()
    };
    assert_ne!(paused_after(10), paused_after(100));
}

#[test]
fn leaving_from_the_pause_logs_the_score() {
    let mut app = playing();
    app.wait(52);
    assert_eq!(app.tap(&[Key::P, Key::M]), Some(MainMenu));
    assert_eq!(
        app.last_lines(4),
        ["exit Paused", "exit Playing", "final score 12", "enter MainMenu"]
    );
}

#[test]
fn a_crash_ends_the_game_and_a_retry_starts_from_zero() {
    let mut app = playing();
    assert_eq!(app.wait(250), Some(GameOver));
    assert_eq!(app.last_lines(2), [&format!("final score {}", app.world.best), "enter GameOver"]);
    assert_eq!((app.tap(&[Key::Enter]), app.flow.score()), (Some(Playing), 0.0));
    app.wait(250);
    assert_eq!(app.tap(&[Key::M]), Some(MainMenu));
    assert!(!app.has_quit());
    app.tap(&[Key::Q]);
    assert!(app.has_quit());
}

#[test]
fn the_rocks_can_be_jumped_at_every_pace() {
    for (pace, (_, speed)) in run::PACES.into_iter().enumerate() {
        let mut app = playing();
        app.world.pace = pace;
        for _ in 0..2_000 {
            let is_near =
                app.world.run.rocks_ahead().any(|ahead| (0.0..speed * 0.33).contains(&ahead));
            app.update(&if is_near { Input::press(Key::Space) } else { Input::default() }, FRAME);
        }
        assert_eq!(app.flow.active(), Some(Playing));
    }
}

#[test]
fn a_recording_replays() {
    let recording = crate::replay::record_and_replay(|path| {
        let mut app = App::new(Some(path));
        app.wait(70);
        assert_eq!(app.tap(&[Key::P, Key::Enter, Key::D, Key::Enter]), Some(Playing));
        app.wait(20);
        assert_eq!(app.tap(&[Key::P]), Some(Paused));
        app.wait(20);
        app.tap(&[Key::P]);
        assert_eq!(app.wait(600), Some(GameOver));
    });
    for line in [
        "hook update Loading send Loaded",
        "hook update Playing set score",
        "expect outcome condition-denied",
    ] {
        assert!(recording.contains(line), "{line}");
    }
}
