//! The methods that an instance shares with the context of a hook.

/// Expects a field `chart`, a method `machine` to read through, and `set_flag`, `set_number` and `set_position`.
macro_rules! states_and_inputs {
    () => {
        /// The chart that it runs.
        #[inline]
        pub fn chart(&self) -> &$crate::Chart {
            &self.chart
        }

        /// Whether `state` is active. A suspended state is not.
        #[inline]
        pub fn is_active(
            &self,
            state: impl $crate::Key<$crate::StateId>,
        ) -> Result<bool, $crate::Error> {
            Ok(self.machine().is_active(self.chart.resolve(state)?))
        }

        /// The time in `state`, or `None` if it is neither active nor suspended.
        #[inline]
        pub fn time_in(
            &self,
            state: impl $crate::Key<$crate::StateId>,
        ) -> Result<Option<std::time::Duration>, $crate::Error> {
            Ok(self
                .machine()
                .time_in(self.chart.resolve(state)?)
                .map(std::time::Duration::from_micros))
        }

        /// How far into its timeline `state` is, if it has one and is active or suspended. In a
        /// blend that is the heaviest entry's timeline.
        pub fn play_position(
            &self,
            state: impl $crate::Key<$crate::StateId>,
        ) -> Result<Option<std::time::Duration>, $crate::Error> {
            let position = self.machine().play_position(self.chart.resolve(state)?);
            Ok(position.map(std::time::Duration::from_micros))
        }

        /// How long the `cooldown` of `state` will still keep transitions out of it.
        pub fn cooldown_left(
            &self,
            state: impl $crate::Key<$crate::StateId>,
        ) -> Result<std::time::Duration, $crate::Error> {
            let left = self.machine().cooldown_of(self.chart.resolve(state)?);
            Ok(std::time::Duration::from_micros(left))
        }

        /// The active state of `region`, or `None` if it has finished or its owner is not active.
        #[inline]
        pub fn active(
            &self,
            region: impl $crate::Key<$crate::RegionId>,
        ) -> Result<Option<$crate::State<'_>>, $crate::Error> {
            let state = self.machine().active(self.chart.resolve(region)?);
            Ok(state.map(|state| $crate::State::new(&self.chart, state)))
        }

        /// The state that `region` left last. After a restart, that is the active state itself.
        #[inline]
        pub fn previous(
            &self,
            region: impl $crate::Key<$crate::RegionId>,
        ) -> Result<Option<$crate::State<'_>>, $crate::Error> {
            let state = self.machine().previous(self.chart.resolve(region)?);
            Ok(state.map(|state| $crate::State::new(&self.chart, state)))
        }

        /// Every active state in entry order: outer before inner, earlier layer before later.
        pub fn active_states(&self) -> impl Iterator<Item = $crate::State<'_>> {
            self.machine().active_states().map(|state| $crate::State::new(&self.chart, state))
        }

        /// Every suspended state, bottom first, and each before those inside it: the order to draw them.
        pub fn suspended_states(&self) -> impl Iterator<Item = $crate::State<'_>> {
            self.machine().suspended_states().map(|state| $crate::State::new(&self.chart, state))
        }

        /// How many chains have overflowed, up to 255. A reset keeps the count.
        #[inline]
        pub fn overflows(&self) -> u8 {
            self.machine().overflows()
        }

        /// The value of an input. A trigger reads as a `bool`.
        #[inline]
        pub fn get<V: $crate::InputValue>(
            &self,
            input: impl $crate::Key<$crate::InputId<V>>,
        ) -> Result<V, $crate::Error> {
            let (input, machine) = (self.chart.resolve(input)?, self.machine());
            Ok(V::read(|| machine.flag(input), || machine.number(input)))
        }

        /// Sets an input. NaN and the infinities are refused. On a trigger, `false` drops it.
        #[inline]
        pub fn set<V: $crate::InputValue>(
            &mut self,
            input: impl $crate::Key<$crate::InputId<V>>,
            value: V,
        ) -> Result<(), $crate::Error> {
            use kinestate_core::tables::TableIndex;
            use $crate::chart::id::{InputScalar, NameKind};
            use $crate::error::Cause;

            let input = self.chart.resolve(input)?;
            match value.scalar() {
                InputScalar::Flag(flag) => self.set_flag(input, flag),
                InputScalar::Number(number) => {
                    if self.set_number(input, number).is_err() {
                        return Err($crate::Error::new(
                            Cause::NotFinite,
                            self.chart.names(NameKind::Inputs).name(input.index()),
                        ));
                    }
                }
            }
            Ok(())
        }

        /// The name of the value that an enum input has.
        pub fn get_enum(
            &self,
            input: impl $crate::Key<$crate::EnumId>,
        ) -> Result<&str, $crate::Error> {
            let input = self.chart.resolve(input)?;
            Ok(self.chart.all_names().enum_value(input, self.machine().enum_value(input)))
        }

        /// Sets an enum input to the value with this name.
        ///
        /// ```
        /// let chart: kinestate::Chart =
        ///     r#"{"inputs": [{"name": "weapon", "type": "enum", "values": ["fists", "bow"]}]}"#.parse()?;
        /// let mut hero = kinestate::Instance::new(&chart);
        /// assert_eq!(hero.get_enum("weapon"), Ok("fists"));
        /// hero.set_enum("weapon", "bow")?;
        /// assert!(hero.set_enum("weapon", "axe").is_err());
        /// assert_eq!(hero.get_enum("weapon"), Ok("bow"));
        /// # Ok::<(), Box<dyn std::error::Error>>(())
        /// ```
        pub fn set_enum(
            &mut self,
            input: impl $crate::Key<$crate::EnumId>,
            value: &str,
        ) -> Result<(), $crate::Error> {
            let (input, position) = self.chart.resolve_enum(input, value)?;
            self.set_position(input, position);
            Ok(())
        }

        /// Fires a trigger. It is true up to and including the next update's pass, or until it is used.
        #[inline]
        pub fn fire(
            &mut self,
            trigger: impl $crate::Key<$crate::TriggerId>,
        ) -> Result<(), $crate::Error> {
            let trigger = self.chart.resolve(trigger)?;
            self.set_flag(trigger, true);
            Ok(())
        }
    };
}

pub(crate) use states_and_inputs;
