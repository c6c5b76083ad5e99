//! Searching what a machine really does, by running the engine on copies of an instance.

mod budget;
mod draws;
mod explore;
mod focus;
mod planner;
mod simulation;
mod solver;
mod space;
mod times;
mod trail;
mod values;

pub(crate) use budget::Budget;
pub(crate) use explore::{Novelty, Search, SearchedCall};
pub(crate) use focus::{Focus, LayerDependencies};
pub(crate) use planner::Planner;
pub(crate) use simulation::{Simulation, Stimulus};
pub(crate) use space::SearchSpace;
pub(crate) use times::FRAME;
