//! One frame's keys and mouse, as plain data that a test can write.

use std::sync::mpsc::{Receiver, Sender, channel};

pub(crate) use minifb::Key;
use minifb::{InputCallback, MouseButton, MouseMode, Window};

#[derive(Default)]
pub(crate) struct Input {
    /// The keys that are down.
    pub(crate) held: Vec<Key>,
    /// The keys that went down since the last frame.
    pub(crate) pressed: Vec<Key>,
    /// Where the mouse is on the canvas.
    pub(crate) pointer: Option<(i32, i32)>,
    /// Whether the left button went down since the last frame.
    pub(crate) clicked: bool,
    /// The same for the right button.
    pub(crate) right_clicked: bool,
}

impl Input {
    pub(crate) fn is_held(&self, key: Key) -> bool {
        self.held.contains(&key)
    }

    pub(crate) fn was_pressed(&self, key: Key) -> bool {
        self.pressed.contains(&key)
    }

    /// A frame in which `key` goes down.
    #[cfg(test)]
    pub(crate) fn press(key: Key) -> Self {
        Self { held: vec![key], pressed: vec![key], ..Self::default() }
    }
}

/// Follows a window's key events, so that a tap shorter than a frame is not lost.
pub(super) struct Keyboard {
    events: Receiver<(Key, bool)>,
    buttons: [bool; 2],
    input: Input,
}

struct Listener(Sender<(Key, bool)>);

impl InputCallback for Listener {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: Key, down: bool) {
        _ = self.0.send((key, down));
    }
}

impl Keyboard {
    pub(super) fn of(window: &mut Window) -> Self {
        let (sender, events) = channel();
        window.set_input_callback(Box::new(Listener(sender)));
        Self { events, buttons: [false; 2], input: Input::default() }
    }

    pub(super) fn read(&mut self, window: &Window, scale: usize) -> &Input {
        let input = &mut self.input;
        input.pressed.clear();
        for (key, down) in self.events.try_iter() {
            // A key that repeats was down in the last frame already.
            if down && !input.is_held(key) {
                input.pressed.push(key);
            }
        }
        input.held = window.get_keys();
        let buttons =
            [MouseButton::Left, MouseButton::Right].map(|button| window.get_mouse_down(button));
        [input.clicked, input.right_clicked] =
            [0, 1].map(|button| buttons[button] && !self.buttons[button]);
        self.buttons = buttons;
        input.pointer = window
            .get_mouse_pos(MouseMode::Discard)
            .map(|(x, y)| (x as i32 / scale as i32, y as i32 / scale as i32));
        input
    }
}
