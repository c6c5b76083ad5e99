//! Timing subjects fairly, and checking that their results agree.

use std::alloc::System;
use std::hint::black_box;
use std::time::Instant;

use cap::Cap;

/// One implementation of a workload.
pub(crate) struct Subject {
    pub(crate) name: &'static str,
    /// All the memory of one instance.
    pub(crate) bytes: usize,
    /// Does the whole workload from the start, and gives a checksum of its outputs.
    pub(crate) run: Box<dyn FnMut() -> u64>,
}

pub(crate) struct Figure {
    pub(crate) subject: &'static str,
    /// The median time of one operation.
    pub(crate) ns: f64,
    pub(crate) bytes: usize,
    /// For a crowd, the median time of a whole frame.
    pub(crate) frame_ns: Option<f64>,
}

/// It counts on every thread, which a parallel crowd needs.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// The result of `work`, and the bytes by which the heap grew.
pub(crate) fn heap_growth<T>(work: impl FnOnce() -> T) -> (T, isize) {
    let before = HEAP.allocated();
    let result = black_box(work());
    (result, HEAP.allocated() as isize - before as isize)
}

/// The size of the result of `make`, including its heap memory.
pub(crate) fn bytes_of<T>(make: impl FnOnce() -> T) -> usize {
    size_of::<T>().saturating_add_signed(heap_growth(make).1)
}

pub(crate) fn median(samples: &mut [f64]) -> f64 {
    samples.sort_unstable_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Interleaves the subjects, so that a slowdown of the computer affects all of them alike.
pub(crate) fn measure(
    subjects: &mut [Subject],
    operations: usize,
    samples: usize,
) -> Result<Vec<Figure>, String> {
    let mut times = vec![Vec::new(); subjects.len()];
    let mut agreed = None;
    for _ in 0..samples {
        for (subject, times) in subjects.iter_mut().zip(&mut times) {
            let start = Instant::now();
            let checksum = black_box((subject.run)());
            times.push(start.elapsed().as_nanos() as f64);
            let (first, expected) = *agreed.get_or_insert((subject.name, checksum));
            if checksum != expected {
                return Err(format!("{} does not give what {first} gives", subject.name));
            }
        }
    }
    let figure = |(subject, mut times): (&Subject, Vec<_>)| Figure {
        subject: subject.name,
        ns: median(&mut times) / operations as f64,
        bytes: subject.bytes,
        frame_ns: None,
    };
    Ok(subjects.iter().zip(times).map(figure).collect())
}

#[test]
fn subjects_that_disagree_fail_the_run() {
    let mut subjects = [("a", 1), ("b", 2)].map(|(name, checksum)| Subject {
        name,
        bytes: 0,
        run: Box::new(move || checksum),
    });
    assert_eq!(measure(&mut subjects, 1, 1).err().as_deref(), Some("b does not give what a gives"));
}
