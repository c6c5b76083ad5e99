//! Setting an input of several instances of a crowd.

use kinestate::{Chart, Crowd, Error, ErrorKind};

#[test]
fn some_instances_get_values_of_their_own() -> Result<(), Error> {
    let inputs =
        r#"{"inputs": [{"name": "armed", "type": "bool"}, {"name": "hp", "type": "number"}]}"#;
    let chart: Chart = inputs.parse().unwrap();
    let mut crowd = Crowd::new(&chart);
    let [orc, troll] = [(); 2].map(|()| crowd.spawn(&mut ()));
    crowd.set_each(chart.number("hp")?, vec![(troll, 80.0), (orc, 30.0)])?;
    crowd.set_each("armed", std::iter::once((troll, true)))?;
    assert_eq!((crowd.get(orc, "hp")?, crowd.get(orc, "armed")?), (30.0, false));
    assert_eq!((crowd.get(troll, "hp")?, crowd.get(troll, "armed")?), (80.0, true));

    crowd.despawn(orc);
    assert_eq!(crowd.set_each("hp", [(orc, 1.0)]).unwrap_err().kind(), ErrorKind::Despawned);
    Ok(())
}
