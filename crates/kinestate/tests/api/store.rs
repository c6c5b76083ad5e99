//! No field of the store can be forgotten: each is used by the random machines, changes the
//! checksum, and survives a save.

use std::collections::HashMap;

use kinestate::__private::{Field, FieldRole, Inspect};
use kinestate::{Instance, Save};
use kinestate_random::Style;

use crate::invariants::for_each_case;

/// The bytes of each field that is part of the machine's state.
fn fields(machine: &Instance) -> Vec<(Field, Vec<u8>)> {
    let (tables, _, store) = machine.__parts();
    let is_state =
        |field: &&Field| !matches!(field.role(), FieldRole::Scratch | FieldRole::Reported);
    let bytes = |&field: &Field| (field, store[tables.layout.range(field)].to_vec());
    Field::ALL.iter().filter(is_state).map(bytes).collect()
}

#[test]
fn every_field_is_used_and_is_in_the_checksum_and_in_a_save() {
    let mut unused = Field::ALL.to_vec();
    unused.retain(|field| !matches!(field.role(), FieldRole::Scratch | FieldRole::Reported));
    for_each_case(&[Style::Ordinary], |_, chart, calls| {
        let (mut machine, mut by_checksum) = (Instance::new(chart), HashMap::new());
        for call in calls {
            call.make(&mut machine, &mut ());
            let mut now = fields(&machine);
            unused.retain(|field| {
                !now.iter().any(|(it, bytes)| it == field && bytes.iter().any(|&byte| byte != 0))
            });

            let mut restored = Instance::new(chart);
            Save::of(&machine).restore(&mut restored);
            let mut saved = fields(&restored);
            // The status also has a hint that something may be fading, and a held string is stored
            // as the place that it happens to have.
            let has_own_text = !machine.__parts().0.animation.text_properties.is_empty();
            for fields in [&mut now, &mut saved] {
                fields.retain(|(field, _)| *field != Field::Status);
                fields.retain(|(field, _)| {
                    !(has_own_text && matches!(field, Field::Held | Field::FadeFrom))
                });
            }
            assert_eq!(saved, now, "a save lost something");
            assert_eq!(
                by_checksum.entry(machine.checksum()).or_insert(now.clone()),
                &now,
                "the checksum missed something"
            );
        }
    });
    assert_eq!(unused, [], "the random machines must use every field");
}
