//! Why each transition did or did not fire in the last call. It needs the feature `why`.
//!
//! Only a machine that is wrapped in an [`Explainer`] pays for this. The verdicts are those that the
//! engine reported: no condition is evaluated again.
//!
//! ```
//! use std::time::Duration;
//! use kinestate::why::{Explainer, Verdict};
//!
//! kinestate::machine! {
//!     Hero { inputs { speed: f32 } Walk { when speed > 3 => Run; after 1s => Rest; } Run {} Rest {} }
//! }
//!
//! let mut hero = Explainer::new(Hero::new());
//! hero.start(&mut ());
//! hero.set_speed(2.5)?;
//! hero.update(Duration::from_millis(400), &mut ());
//! assert_eq!(hero.why().to_string(), "\
//! update pass: no state changed
//!   Walk → Run: speed > 3: speed is 2.5
//!   Walk → Rest: after 1s: 600ms to go
//! ");
//!
//! let rounds = hero.why().rounds();
//! let first = &rounds[0].transitions[0];
//! assert_eq!((first.transition.to_string(), first.verdict), ("Walk → Run".into(), Verdict::Failed));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod describe;
mod explained;
mod explainer;
mod round;
mod trace;

#[doc(hidden)]
pub use describe::{Describer, Evidence};
pub use explained::{ExplainedRound, ExplainedTransition, RoundCause, Verdict};
pub use explainer::Explainer;
#[doc(hidden)]
pub use trace::CallTrace;
pub use trace::Explanation;
