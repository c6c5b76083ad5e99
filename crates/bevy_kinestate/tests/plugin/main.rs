//! The plugin in an app with no window.

// `derive(Reflect)` names an operating system that this compiler does not know.
#![allow(unexpected_cfgs)]

mod assets;
mod game_code;
mod link;
mod properties;
mod support;
mod timing;
