//! `check`, `reach` and `why`, on machines made to try them and on random ones.

mod check;
mod random;
mod reach;
mod support;
mod why;
