//! The pet for `--link`. A recorder is larger than the whole world, so only this variant has one.

use std::time::Duration;

use kinestate::{Outcome, Recorder};

use super::{Pet, PetEvent};

/// The pet, or the recorder that shares it.
pub(super) trait PetMachine {
    fn pet(&self) -> Pet;

    fn pass(&mut self, dt: Duration);

    fn tell(&mut self, event: PetEvent) -> Outcome;
}

macro_rules! kept {
    ($($kept:ty),*) => {$(
        impl PetMachine for $kept {
            fn pet(&self) -> Pet {
                let pet: &Pet = self;
                *pet
            }

            fn pass(&mut self, dt: Duration) {
                self.update(dt, &mut ());
            }

            fn tell(&mut self, event: PetEvent) -> Outcome {
                self.send(event, &mut ()).outcome
            }
        }
    )*};
}

kept!(Pet, Recorder<Pet>);
