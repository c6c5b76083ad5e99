//! Loading a chart, and reading its definition.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;
use std::path::Path;
use std::sync::Arc;

use kinestate::{Chart, Diagnostic, LoadError, Loader, Severity};
use kinestate_binding::{Id, Kind, report};

use crate::arguments::{array, c_string, kinestate_name, optional_text, output, owned_text, text};
use crate::handles::Table;
use crate::names::Names;
use crate::status::{CallResult, Failure, guarded, kinestate_status};

/// A machine that has been checked and compiled. Any number of instances share it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct kinestate_chart {
    bits: u64,
}

/// What a name is the name of.
#[repr(C)]
#[expect(dead_code, reason = "C passes it as a number, which is then checked")]
pub enum kinestate_kind {
    /// Its name is its whole path, such as `Action/attack`.
    KinestateState,
    /// A layer or the inside of a state. A root with no layers has the name "".
    KinestateRegion,
    KinestateEvent,
    KinestateInput,
    KinestateProperty,
    KinestateGuard,
    KinestateAction,
}

/// How to load. Any field may be null.
#[repr(C)]
pub struct kinestate_load_options {
    /// Which entity's machine to take from a scene that holds several.
    entity: *const c_char,
    /// Takes the disk's place. It returns false if there is no file at `path`. Otherwise it gives the
    /// file's bytes, which must last until it is called again or loading ends.
    read_file: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            path: *const c_char,
            bytes: *mut *const c_void,
            length: *mut usize,
        ) -> bool,
    >,
    /// It is passed to `read_file`.
    user: *mut c_void,
}

/// An error or a warning about a file.
#[repr(C)]
pub struct kinestate_diagnostic {
    is_error: bool,
    /// Such as `unknown-name`.
    code: *const c_char,
    message: *const c_char,
    /// Empty if there is none.
    advice: *const c_char,
    file: *const c_char,
    /// From 1, or 0 if it is about the whole file.
    line: usize,
    column: usize,
}

static CHARTS: Table<Arc<Names>> = Table::new(1, "a chart");

thread_local! {
    /// Those of the last load, each with its four texts.
    static DIAGNOSTICS: RefCell<Vec<(Diagnostic, [CString; 4])>> = const { RefCell::new(Vec::new()) };
}

impl kinestate_chart {
    pub(crate) fn names(self) -> CallResult<Arc<Names>> {
        CHARTS.with(self.bits, |names| Ok(names.clone()))
    }
}

fn kind_of(kind: u32) -> CallResult<Kind> {
    Kind::LISTED
        .get(kind as usize)
        .copied()
        .ok_or_else(|| Failure::bad_value("this is no kinestate_kind"))
}

unsafe fn load(
    options: Option<&kinestate_load_options>,
    compile: impl FnOnce(&mut Loader<'_>) -> Result<Chart, LoadError>,
) -> CallResult<kinestate_chart> {
    // SAFETY: The caller of the exported function promises text.
    let entity = options.map_or(Ok(None), |options| unsafe { optional_text(options.entity) })?;
    let mut loader = entity.into_iter().fold(Loader::new(), Loader::entity);
    if let Some(&kinestate_load_options { read_file: Some(read_file), user, .. }) = options {
        loader = loader.files(move |path: &Path| {
            let (path, mut bytes, mut length) =
                (c_string(&path.to_string_lossy().replace('\\', "/")), std::ptr::null(), 0);
            // SAFETY: The caller promises such a function, and that the bytes which it gives last until now.
            unsafe {
                read_file(user, path.as_ptr(), &raw mut bytes, &raw mut length)
                    .then(|| array(bytes.cast::<u8>(), length).ok())?
            }
            .map(Vec::from)
        });
    }
    let loaded = compile(&mut loader);
    let with_texts = |it: &Diagnostic| {
        let texts = [
            it.code().as_str(),
            it.message(),
            it.advice().unwrap_or_default(),
            &it.file().to_string_lossy(),
        ]
        .map(c_string);
        (it.clone(), texts)
    };
    DIAGNOSTICS.set(
        loaded
            .as_ref()
            .map_or_else(LoadError::diagnostics, Chart::warnings)
            .iter()
            .map(with_texts)
            .collect(),
    );
    let chart =
        loaded.map_err(|error| Failure::new(kinestate_status::KinestateLoadFailed, error))?;
    Ok(kinestate_chart { bits: CHARTS.insert(Arc::new(Names::new(chart))) })
}

/// Loads the machine at `path`, with the files that it names. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_chart_load(
    path: *const c_char,
    options: Option<&kinestate_load_options>,
    chart: Option<&mut MaybeUninit<kinestate_chart>>,
) -> kinestate_status {
    guarded(|| {
        // SAFETY: As for this function.
        output(chart, || unsafe {
            text(path).and_then(|path| load(options, |loader| loader.load(path)))
        })
    })
}

/// Compiles a machine from the bytes of its file. `path` names it in messages and locates its
/// timelines. That and `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_chart_parse(
    bytes: *const c_void,
    length: usize,
    path: *const c_char,
    options: Option<&kinestate_load_options>,
    chart: Option<&mut MaybeUninit<kinestate_chart>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    let parse = || unsafe {
        let (bytes, path) =
            (array(bytes.cast::<u8>(), length)?, optional_text(path)?.unwrap_or("<string>"));
        load(options, |loader| loader.parse(path, bytes))
    };
    guarded(|| output(chart, parse))
}

/// One of the errors or warnings of this thread's last load. It returns false past the last of them.
/// Its texts last until the next load.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_load_diagnostic(
    index: usize,
    diagnostic: Option<&mut MaybeUninit<kinestate_diagnostic>>,
) -> bool {
    let write = |all: &RefCell<Vec<(Diagnostic, [CString; 4])>>| {
        let all = all.borrow();
        let (found, texts) = all.get(index)?;
        let [code, message, advice, file] = texts.each_ref().map(|text| text.as_ptr());
        let (is_error, line, column) =
            (found.severity() == Severity::Error, found.line(), found.column());
        diagnostic?.write(kinestate_diagnostic {
            is_error,
            code,
            message,
            advice,
            file,
            line,
            column,
        });
        Some(())
    };
    DIAGNOSTICS.try_with(write) == Ok(Some(()))
}

/// Frees a handle. Its instances go on working.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_chart_free(chart: kinestate_chart) -> kinestate_status {
    guarded(|| CHARTS.remove(chart.bits, true))
}

/// Looks a name up once, which finds a typo early. `kind` is a `kinestate_kind`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_chart_id(
    chart: kinestate_chart,
    kind: u32,
    name: *const c_char,
    id: Option<&mut MaybeUninit<kinestate_name>>,
) -> kinestate_status {
    guarded(|| {
        output(id, || {
            // SAFETY: As for this function.
            let (names, kind, name) = (chart.names()?, kind_of(kind)?, unsafe { text(name) }?);
            Ok(names.of(Id::look_up(&names.chart, kind, name)?.name()))
        })
    })
}

/// How many names of a `kinestate_kind` the chart has.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_chart_count(
    chart: kinestate_chart,
    kind: u32,
    count: Option<&mut MaybeUninit<usize>>,
) -> kinestate_status {
    guarded(|| output(count, || Ok(chart.names()?.count(kind_of(kind)?))))
}

/// The name of a `kinestate_kind` with this index.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_chart_name(
    chart: kinestate_chart,
    kind: u32,
    index: usize,
    name: Option<&mut MaybeUninit<kinestate_name>>,
) -> kinestate_status {
    guarded(|| {
        output(name, || match (chart.names()?, kind_of(kind)?) {
            (names, kind) if index < names.count(kind) => Ok(names.at(kind, index)),
            _ => Err(Failure::bad_value("the index is past the last name of this kind")),
        })
    })
}

/// All that the definition says, as JSON. Free it with `kinestate_text_free`.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_chart_view(
    chart: kinestate_chart,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> kinestate_status {
    guarded(|| output(json, || Ok(owned_text(report::view(&chart.names()?.chart)))))
}

/// The machine as a machine file. Free it with `kinestate_text_free`.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_chart_to_json(
    chart: kinestate_chart,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> kinestate_status {
    guarded(|| output(json, || Ok(owned_text(chart.names()?.chart.to_json()))))
}
