//! How runs are cut into batches.

use lehr_engine::threads::{BatchSizes, batches};
use std::ops::Range;

const GROUPS: BatchSizes = BatchSizes { least: 256, most: 512, aligned: true };

fn ends(runs: Range<u32>, threads: usize, sizes: BatchSizes) -> Vec<u32> {
    let batches: Vec<_> = batches(runs.clone(), threads, |_| sizes).collect();
    assert!(batches.iter().cloned().flatten().eq(runs));
    batches.iter().map(|batch| batch.end).collect()
}

#[test]
fn batches_are_as_large_as_leaves_every_thread_some_work() {
    assert_eq!(ends(0..512, 1, GROUPS), [512]);
    assert_eq!(ends(0..512, 2, GROUPS), [256, 512]);
    assert_eq!(ends(0..1024, 2, GROUPS), [512, 1024]);
    assert_eq!(ends(0..1536, 2, GROUPS), [512, 1024, 1280, 1536]);
    assert_eq!(ends(0..200, 8, GROUPS), [200]);
}

#[test]
fn batches_of_shared_noise_lie_between_groups() {
    assert_eq!(ends(300..1400, 1, GROUPS), [768, 1280, 1400]);
    assert_eq!(ends(300..900, 1, BatchSizes::fixed(256)), [556, 812, 900]);
    assert_eq!(ends(u32::MAX - 600..u32::MAX, 1, GROUPS), [u32::MAX - 255, u32::MAX]);
}
