//! A JavaScript object as a host, and the contexts of its hooks.

use kinestate_binding::{
    Call, Callback, Callbacks, ContextToken, Hook, LentContext, queued_word, report,
};
use wasm_bindgen::prelude::*;

use crate::chart::RawId;
use crate::{CallResult, with_fields};

#[wasm_bindgen]
extern "C" {
    /// The wrapper's stand-in for a host. It keeps what the host throws, so it throws nothing.
    #[wasm_bindgen(
        typescript_type = "{call(hook: number, index: number, dt: number, token: number, cue?: string): boolean}"
    )]
    pub type Dispatcher;
    #[wasm_bindgen(method)]
    fn call(
        dispatcher: &Dispatcher,
        hook: u8,
        index: usize,
        dt: f64,
        token: f64,
        cue: Option<String>,
    ) -> bool;
}

pub(crate) struct JsHost<'a> {
    pub(crate) dispatcher: &'a Dispatcher,
    /// A bit for each hook that the host has.
    pub(crate) hooks: u8,
}

impl Callbacks for JsHost<'_> {
    fn wants(&self, hook: Hook) -> bool {
        self.hooks & (1 << hook as u8) != 0
    }

    fn call(&mut self, hook: Hook, callback: Callback<'_>, context: ContextToken) -> bool {
        let (index, dt, cue) = match callback {
            Callback::State(state) => (state.index(), 0.0, None),
            Callback::Update(state, dt) => (state.index(), dt, None),
            Callback::Guard(guard) => (guard.index(), 0.0, None),
            Callback::Action(action) => (action.index(), 0.0, None),
            Callback::Cue(cue, state) => (state.index(), 0.0, Some(report::cue(cue).to_string())),
        };
        self.dispatcher.call(hook as u8, index, dt, context.0 as f64, cue)
    }
}

pub(crate) fn with_context<R>(
    token: f64,
    work: impl FnOnce(&mut LentContext<'_, '_>) -> CallResult<R>,
) -> CallResult<R> {
    ContextToken(token as u64).with(work)
}

fn queue(token: f64, call: Call<'_>) -> CallResult<String> {
    with_context(token, |context| Ok(queued_word(context.queue(call)?).into()))
}

/// What only a context has. Each function takes its token.
#[wasm_bindgen]
pub struct RawContext;

#[wasm_bindgen]
#[allow(missing_docs, reason = "the wrapper documents them")]
impl RawContext {
    pub fn event(token: f64) -> CallResult<Option<usize>> {
        with_context(token, |context| Ok(context.get().event().map(|it| it.index())))
    }

    pub fn source(token: f64) -> CallResult<Option<usize>> {
        with_context(token, |context| Ok(context.get().source().map(|it| it.index())))
    }

    pub fn target(token: f64) -> CallResult<Option<usize>> {
        with_context(token, |context| Ok(context.get().target().map(|it| it.index())))
    }

    pub fn field(token: f64, name: &str) -> CallResult<Option<f32>> {
        with_context(token, |context| Ok(context.get().field(name)))
    }

    pub fn send(
        token: f64,
        event: &RawId,
        names: Vec<String>,
        values: &[f32],
    ) -> CallResult<String> {
        with_fields(&names, values, |fields| queue(token, Call::Send(event.key(), fields)))
    }

    pub fn request(token: f64, state: &RawId) -> CallResult<String> {
        queue(token, Call::Request(state.key()))
    }

    pub fn restart(token: f64, state: &RawId) -> CallResult<String> {
        queue(token, Call::Restart(state.key()))
    }
}
