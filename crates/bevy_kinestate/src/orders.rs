//! What a game has asked of a machine since its last step.

use std::collections::VecDeque;

use kinestate::Pointer;
use kinestate_core::Reading;

use crate::kind::Cause;
use crate::{Kind, Label};

/// The most that waits for a machine which does not step, such as one whose file is missing.
const MOST: usize = 1024;

#[derive(Clone)]
pub(crate) enum Order<K: Kind> {
    Set(Label, Reading),
    Pointer(Pointer),
    Send(Cause<K>),
    Request(K::State),
    Restart(K::State),
}

impl<K: Kind> Order<K> {
    pub(crate) fn makes_rounds(&self) -> bool {
        !matches!(self, Self::Set(..) | Self::Pointer(_))
    }
}

#[derive(Clone)]
pub(crate) struct Orders<K: Kind> {
    waiting: VecDeque<Order<K>>,
    /// Whether some have been turned away.
    pub(crate) overflowed: bool,
}

impl<K: Kind> Default for Orders<K> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), overflowed: false }
    }
}

impl<K: Kind> Orders<K> {
    pub(crate) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.waiting.len()
    }

    pub(crate) fn push(&mut self, order: Order<K>) {
        // A game that sets an input on every frame of a long load needs just its last value.
        if let Order::Set(name, _) = &order {
            let mut latest = self
                .waiting
                .iter_mut()
                .rev()
                .take_while(|earlier| matches!(earlier, Order::Set(..)));
            if let Some(earlier) =
                latest.find(|earlier| matches!(earlier, Order::Set(other, _) if other == name))
            {
                return *earlier = order;
            }
        }
        self.overflowed |= self.waiting.len() == MOST;
        self.waiting.extend((self.waiting.len() < MOST).then_some(order));
    }

    /// The orders for one step. What the pointer does after a press or a release waits for the next,
    /// so that an update sees each however quickly they follow each other.
    pub(crate) fn take_for_a_step(&mut self) -> VecDeque<Order<K>> {
        let mut pointers =
            self.waiting.iter().enumerate().filter(|(_, order)| matches!(order, Order::Pointer(_)));
        pointers.find(|(_, order)| matches!(order, Order::Pointer(Pointer::Down | Pointer::Up)));
        let end = pointers.next().map_or(self.waiting.len(), |(index, _)| index);
        self.waiting.drain(..end).collect()
    }
}
