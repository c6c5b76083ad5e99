//! `kinestate graph`.
