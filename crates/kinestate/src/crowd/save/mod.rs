//! Keeping a crowd: its save, its checksum, and moving it to an edited chart.

#[cfg(feature = "serde")]
mod encoding;

use kinestate_core::Digest;

use super::bits::LANES;
use super::packing::Moment;
use super::plan::CrowdPlan;
use super::{Crowd, InstanceId};
use crate::save::{Bits, current_path};
use crate::{Chart, Dropped, Instance, Save};

/// The whole state of a [`Crowd`]: a [`Save`] of each instance, with its id.
///
/// With the feature `serde` it prints as JSON, parses from it, and can be a field of a game's own save.
///
/// ```
/// use kinestate::{Chart, Crowd, CrowdSave};
///
/// let chart: Chart = r#"{"states": {"graze": {}, "flee": {}}}"#.parse()?;
/// let mut herd = Crowd::new(&chart);
/// let sheep = herd.spawn(&mut ());
/// herd.request(sheep, "flee", &mut ())?;
/// let text = CrowdSave::of(&herd).to_string();
///
/// let mut later = Crowd::new(&chart);
/// assert!(text.parse::<CrowdSave>()?.restore(&mut later).is_empty());
/// assert!(later.is_active(sheep, "flee")?);
/// assert_eq!(later.checksum(), herd.checksum());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct CrowdSave {
    ids: SavedIds,
    /// By slot, without the empty ones.
    instances: Vec<Save>,
}

/// What decides the ids and the seeds of a crowd's instances, now and later.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
struct SavedIds {
    seed: Bits,
    /// By slot. It is odd where the slot has an instance.
    generations: Vec<u32>,
    /// The empty slots. The last is used first.
    free: Vec<u32>,
}

impl SavedIds {
    fn of(crowd: &Crowd) -> Self {
        let heads = crowd.shards.iter().flat_map(|shard| &shard.heads);
        let generations = heads.map(|head| head.generation).collect();
        Self { seed: Bits(crowd.seed), generations, free: crowd.free.clone() }
    }

    fn digest(&self) -> Digest {
        let mut digest = Digest::EMPTY;
        digest.number(self.seed.0);
        digest.each(self.generations.iter().copied(), Digest::number);
        digest.each(self.free.iter().copied(), Digest::number);
        digest
    }

    /// A crowd with these ids. `make` turns a new instance into each one, by slot, and says what it dropped.
    fn build(
        &self,
        plan: CrowdPlan,
        mut make: impl FnMut(&mut Instance, InstanceId) -> Vec<Dropped>,
    ) -> (Crowd, Vec<(InstanceId, Dropped)>) {
        let (mut crowd, mut dropped) = (Crowd::with_plan(plan).with_seed(self.seed.0), Vec::new());
        for &generation in &self.generations {
            let slot = crowd.grow();
            let (shard, lane) = (slot / LANES, slot % LANES);
            crowd.shards[shard].heads[lane].generation = generation;
            if crowd.shards[shard].is_alive(lane) {
                let id = crowd.shards[shard].id(lane);
                let lost = crowd.fill(shard, lane, |instance| make(instance, id));
                dropped.extend(lost.into_iter().map(|it| (id, it)));
            }
        }
        crowd.free.clone_from(&self.free);
        (crowd, dropped)
    }
}

impl CrowdSave {
    /// The state of `crowd` now.
    pub fn of(crowd: &Crowd) -> Self {
        let mut instances = Vec::with_capacity(crowd.len());
        crowd.for_each_instance(|instance| instances.push(Save::of(instance)));
        Self { ids: SavedIds::of(crowd), instances }
    }

    /// Replaces every instance of `crowd` with the saved ones, under the ids that they had. Each is
    /// [restored](Save::restore) by name, and what an edit of the machine has changed is reported.
    pub fn restore(&self, crowd: &mut Crowd) -> Vec<(InstanceId, Dropped)> {
        let mut saves = self.instances.iter();
        let restore = |instance: &mut Instance, id: InstanceId| {
            let Some(save) = saves.next() else { return Vec::new() };
            let dropped = save.restore(instance);
            if !save.has_generator() {
                instance.seed(id.seed(self.ids.seed.0));
            }
            dropped
        };
        let dropped;
        (*crowd, dropped) = self.ids.build(crowd.plan_for(crowd.chart()), restore);
        dropped
    }
}

impl Crowd {
    /// A hash of every instance and id, for detecting a desync. It is the same on every platform, and
    /// does not depend on which instances are asleep. It reads every one, so it is no cheaper than an
    /// update in which all are awake.
    ///
    /// ```
    /// let mut herd = kinestate::Crowd::new(&r#"{"states": {"graze": {}}}"#.parse()?).with_seed(7);
    /// let (empty, snapshot) = (herd.checksum(), herd.snapshot());
    /// herd.spawn(&mut ());
    /// assert_ne!(herd.checksum(), empty);
    /// herd.restore(&snapshot);
    /// assert_eq!(herd.checksum(), empty);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn checksum(&self) -> u64 {
        let mut digest = SavedIds::of(self).digest();
        self.for_each_instance(|instance| digest.number(instance.checksum()));
        digest.0
    }

    /// [Moves](Instance::reload) every instance to an edited chart, and reports what the edit has
    /// changed. Ids stay valid. No hook runs, and [`changed`](Self::changed) gives every value again.
    ///
    /// ```
    /// use kinestate::Crowd;
    ///
    /// let mut herd = Crowd::new(&r#"{"states": {"idle": {}}}"#.parse()?);
    /// let sheep = herd.spawn(&mut ());
    /// herd.reload(&r#"{"states": {"flee": {}, "graze": {"formerly": ["idle"]}}}"#.parse()?);
    /// assert!(herd.is_active(sheep, "graze")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reload(&mut self, chart: &Chart) -> Vec<(InstanceId, Dropped)> {
        let reload = |instance: &mut Instance, id: InstanceId| {
            let Ok(old) = self.instance(id) else { return Vec::new() };
            let had_generator = old.machine().generator().is_some();
            *instance = old;
            let dropped = instance.reload(chart);
            if !had_generator {
                instance.seed(id.seed(self.seed));
            }
            dropped
        };
        let dropped;
        (*self, dropped) = SavedIds::of(self).build(self.plan_for(chart), reload);
        dropped
    }

    /// The plan for `chart`, with an `update` hook for the states that have one here.
    fn plan_for(&self, chart: &Chart) -> CrowdPlan {
        let (names, mut hooked) = (&chart.compiled().names, vec![false; chart.states().len()]);
        for state in self.chart().states().filter(|state| self.plan.update_hooks[state.index()]) {
            let former = || names.states.find(&current_path(chart.all_names(), state.name())?);
            if let Some(index) = names.states.find(state.name()).or_else(former) {
                hooked[index] = true;
            }
        }
        CrowdPlan::new(chart, hooked)
    }

    fn for_each_instance(&self, mut visit: impl FnMut(&Instance)) {
        let mut instance = Instance::new(self.chart());
        for id in self.ids() {
            let (shard, at) =
                (&self.shards[id.index() / LANES], Moment::between_updates(self.clock));
            shard.copy(id.index() % LANES, (&self.plan, &self.modes), at, &mut instance);
            visit(&instance);
        }
    }
}
