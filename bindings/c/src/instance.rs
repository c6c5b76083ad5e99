//! Making an instance, and reaching it through its handle or that of a context.

use std::collections::HashMap;
use std::ffi::CString;
use std::mem::MaybeUninit;
use std::sync::Arc;

use kinestate_binding::{ContextToken, Error, LentContext, Machine, Reader, Writer};

use crate::arguments::output;
use crate::chart::kinestate_chart;
use crate::handles::{TAG_SHIFT, Table};
use crate::names::Names;
use crate::status::{CallResult, guarded, kinestate_status};

/// One running copy of a chart.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct kinestate_instance {
    /// With no tag, it is the token of a context.
    pub(crate) bits: u64,
}

pub(crate) struct Running {
    pub(crate) machine: Machine,
    pub(crate) names: Arc<Names>,
    /// The held strings that the chart lacks, as C text.
    pub(crate) own_texts: HashMap<Arc<str>, CString>,
}

static INSTANCES: Table<Running> = Table::new(2, "an instance");

impl kinestate_instance {
    fn is_context(self) -> bool {
        self.bits != 0 && self.bits >> TAG_SHIFT == 0
    }

    pub(crate) fn with<R>(self, work: impl FnOnce(&mut Running) -> CallResult<R>) -> CallResult<R> {
        if self.is_context() {
            return self.with_context(|_, _| Err(Error::Busy.into()));
        }
        INSTANCES.with_unless_busy(self.bits, work)
    }

    pub(crate) fn with_context<R>(
        self,
        work: impl FnOnce(&mut LentContext<'_, '_>, &Names) -> CallResult<R>,
    ) -> CallResult<R> {
        ContextToken(self.bits).with(|context| {
            let names = context.attachment.downcast_ref().ok_or(Error::StaleContext)?;
            work(context, names)
        })
    }

    pub(crate) fn read<R>(
        self,
        work: impl FnOnce(Reader<'_, '_>, &Names) -> CallResult<R>,
    ) -> CallResult<R> {
        match self.is_context() {
            true => self.with_context(|context, names| work(context.reader(), names)),
            false => self.with(|it| work(Reader::Instance(it.machine.instance()), &it.names)),
        }
    }

    pub(crate) fn write(
        self,
        work: impl FnOnce(Writer<'_, '_>, &Names) -> CallResult,
    ) -> CallResult {
        match self.is_context() {
            true => self.with_context(|context, names| work(context.writer()?, names)),
            false => self.with(|it| work(Writer::Instance(it.machine.instance_mut()), &it.names)),
        }
    }
}

/// Makes an instance that has not started, with its inputs at their defaults. It allocates.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_instance_new(
    chart: kinestate_chart,
    instance: Option<&mut MaybeUninit<kinestate_instance>>,
) -> kinestate_status {
    guarded(|| {
        output(instance, || {
            let names = chart.names()?;
            let running =
                Running { machine: Machine::new(&names.chart), names, own_texts: HashMap::new() };
            Ok(kinestate_instance { bits: INSTANCES.insert(running) })
        })
    })
}

/// Frees an instance, with no hooks. It is refused during one of its own calls.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_instance_free(instance: kinestate_instance) -> kinestate_status {
    guarded(|| INSTANCES.remove(instance.bits, false))
}
