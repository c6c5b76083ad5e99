//! Timing subjects fairly, and holding them to one result.

use std::hint::black_box;
use std::time::Instant;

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
}

/// The size of what `make` gives, with all that it keeps on the heap.
pub(crate) fn bytes_of<T>(make: impl FnOnce() -> T) -> usize {
    let mut kept = None;
    let heap = allocation_counter::measure(|| kept = Some(black_box(make()))).bytes_current;
    size_of::<T>() + heap as usize
}

/// Takes the subjects in turn, so that a slow moment of the machine falls on all of them alike.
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
            times.push(start.elapsed());
            let (first, expected) = *agreed.get_or_insert((subject.name, checksum));
            if checksum != expected {
                return Err(format!("{} does not give what {first} gives", subject.name));
            }
        }
    }
    let figure = |(subject, mut times): (&Subject, Vec<_>)| {
        times.sort_unstable();
        let median: std::time::Duration = times[samples / 2];
        Figure {
            subject: subject.name,
            ns: median.as_nanos() as f64 / operations as f64,
            bytes: subject.bytes,
        }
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
