//! The id of an instance in a crowd.

/// Identifies an instance of a [`Crowd`](crate::Crowd). After a despawn it is refused, even if the
/// slot is reused.
///
/// It stays valid through a snapshot, a save and a reload. To store it, use
/// [`to_bits`](Self::to_bits), or serde.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceId {
    pub(super) slot: u32,
    /// Always odd, as a slot's is while it has an instance.
    pub(super) generation: u32,
}

impl InstanceId {
    /// The seed of this instance in a crowd that has `crowd_seed`.
    pub(super) fn seed(self, crowd_seed: u64) -> u64 {
        kinestate_core::derive_seed(crowd_seed, self.to_bits())
    }

    /// Its slot, from 0: an index into the crowd's columns, which a game can use for its own too.
    #[inline]
    pub fn index(self) -> usize {
        self.slot as usize
    }

    /// The id as one integer, which is the same on every platform and in every release.
    ///
    /// ```
    /// use kinestate::{Crowd, InstanceId};
    ///
    /// let id = Crowd::new(&"{}".parse()?).spawn(&mut ());
    /// assert_eq!(InstanceId::from_bits(id.to_bits()), Some(id));
    /// assert_eq!(InstanceId::from_bits(0), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.slot as u64
    }

    /// The id that [`to_bits`](Self::to_bits) gave. `None` for a number that no id gives, such as 0.
    pub const fn from_bits(bits: u64) -> Option<Self> {
        let (slot, generation) = (bits as u32, (bits >> 32) as u32);
        if generation % 2 == 1 { Some(Self { slot, generation }) } else { None }
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for InstanceId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.to_bits())
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for InstanceId {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_bits(u64::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("this number is not the id of an instance"))
    }
}
