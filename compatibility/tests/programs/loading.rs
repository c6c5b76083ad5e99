//! Getting a chart, and looking into it.

use std::fmt::Debug;
use std::fs;
use std::hash::Hash;
use std::path::Path;

use kinestate::{
    ActionId, Chart, Code, Crowd, CrowdSnapshot, Diagnostic, Easing, Error, ErrorKind, Event,
    EventId, GuardId, Held, InputId, Instance, InstanceId, LoadError, Loader, Named, NotFinite,
    Outcome, Pointer, Property, PropertyId, Queued, Region, RegionId, Report, Save, SaveError,
    Severity, Snapshot, State, StateId, TriggerId,
};

use crate::{formats, knight, names};

#[test]
fn a_chart_comes_from_a_file_a_string_a_scene_or_an_asset_system() {
    let path = formats("machine-1/knight.fsm.json");
    let chart = Chart::load(&path).unwrap();
    assert_eq!((chart.name(), chart.warnings().len()), (Some("knight"), 0));

    let mut assets = Loader::new().files(|path: &Path| fs::read(path).ok());
    assert_eq!(assets.parse(&path, chart.to_json()).unwrap().name(), Some("knight"));

    let lamp = Loader::default().entity("Lamp").load(formats("esengine/level.esscene")).unwrap();
    assert_eq!(names(lamp.states()), ["dark", "lit"]);
    assert_eq!(names(Chart::load(formats("esengine/door.esprefab")).unwrap().states()), ["shut"]);
    assert_eq!("{states: {a: {}}}".parse::<Chart>().unwrap().name(), None);
}

#[test]
fn an_error_has_its_place_and_cause() {
    let error: LoadError =
        Loader::new().parse("m.json", "{\n stats: {}, states: {a: {}}}").unwrap_err();
    let found: &Diagnostic = &error.diagnostics()[0];
    assert_eq!((found.severity(), found.code()), (Severity::Error, Code::UnknownKey));
    assert_eq!((found.file(), found.line(), found.column()), (Path::new("m.json"), 2, 2));
    assert!(found.advice().unwrap().contains("states") && found.scenario().is_none());
    assert!(error.to_string().contains(found.message()) && found.to_string().contains("m.json"));
}

#[test]
fn codes_and_outcomes_keep_their_words() {
    use Code::*;
    let errors = [
        Syntax,
        UnknownKey,
        UnknownName,
        Duplicate,
        WrongType,
        BadValue,
        MissingFile,
        Limit,
        NotImported,
    ];
    assert_eq!(
        errors.map(Code::as_str).join(" "),
        "syntax unknown-key unknown-name duplicate wrong-type bad-value missing-file limit not-imported"
    );
    let warnings = [
        UnreachableState,
        ShadowedTransition,
        ImpossibleCondition,
        NeverTaken,
        Flicker,
        ChainOverflow,
        TriggerCanBeLost,
        ShortWindow,
        ExitTimeWithoutTimeline,
        EqualThresholds,
        StickyProperty,
        UnusedInput,
        UnusedEvent,
    ];
    assert_eq!(
        names(warnings).join(" "),
        "unreachable-state shadowed-transition impossible-condition never-taken flicker chain-overflow \
         trigger-can-be-lost short-window exit-time-without-timeline equal-thresholds sticky-property \
         unused-input unused-event"
    );
    assert_eq!([Severity::Error, Severity::Warning].map(Severity::as_str), ["error", "warning"]);

    use Outcome::*;
    let outcomes = [Taken, ConditionDenied, NotInTable, Unchanged, Refused];
    assert_eq!(names(outcomes), outcomes.map(Outcome::as_str));
    assert_eq!(names(outcomes).join(" "), "taken condition-denied not-in-table unchanged refused");
}

#[test]
fn a_chart_lists_its_parts_and_finds_them_by_name() -> Result<(), Error> {
    let chart: Chart = knight().chart().clone();
    let (video, options): (StateId, RegionId) =
        (chart.state("Flow/menu/Page/options/video")?, chart.region("Flow/menu/Page/options")?);
    let state: State<'_> = chart.states().find(|state| *state == video).unwrap();
    let region: Region<'_> = state.region();
    assert_eq!((state.id(), region.id()), (video, options));
    assert_eq!(state.parent().map(Named::name), Some("Flow/menu/Page/options"));
    assert_eq!(chart.states().nth(state.index()), Some(state));
    assert!(chart.regions().len() > 3 && chart.regions().any(|region| region == "Face"));

    let event: Event<'_> = chart.events().next().unwrap();
    assert_eq!(event.id(), chart.event("HIT")?);
    assert_eq!(chart.guards().next().unwrap(), chart.guard("vulnerable")?);
    assert_eq!(chart.actions().next().unwrap(), chart.action("grunt")?);
    let angle: Property<'_> = chart.properties().find(|property| *property == "Leg.angle").unwrap();
    assert_eq!(angle, chart.property("Leg.angle")?);
    Ok(())
}

/// Compiles only while each type has these traits.
const _: () = {
    const fn plain<T: Copy + Debug + Eq + Hash + Send + Sync + 'static>() {}
    const fn shared<T: Clone + Debug + Send + Sync + 'static>() {}
    const fn error<T: std::error::Error + Send + Sync + 'static>() {}
    plain::<(StateId, RegionId, EventId, GuardId, ActionId, PropertyId, TriggerId, InstanceId)>();
    plain::<(InputId<f32>, InputId<bool>, Outcome, Report, Queued, Pointer, Easing)>();
    plain::<(ErrorKind, Code, Severity)>();
    shared::<(Chart, Instance, Snapshot, Save, Held, Crowd, CrowdSnapshot, Diagnostic)>();
    error::<Error>();
    error::<LoadError>();
    error::<SaveError>();
    error::<NotFinite>();
};
