//! Which run each beat showed in the first release. A link with moves names its run by its beat,
//! unless it has `from-run`, so this keeps such a link on that run however a step is retold.

/// For each step, the run of each beat that it had, numbered from 1 as `Script::run_of` orders
/// them today. The last number stands for any later beat too.
type Runs = [&'static [usize]; 7];

const RUNS: [(&str, Runs); 5] = [
    ("filter-score-bind", [&[1], &[1], &[1, 2], &[1], &[1], &[1, 1, 2], &[1, 2, 3]]),
    ("attach-limits", [&[1], &[1], &[1], &[1], &[1], &[1], &[1, 2, 3, 4]]),
    ("wrong-ceiling", [&[1], &[1], &[1], &[1], &[1, 2], &[1], &[1, 2, 3]]),
    ("rollout", [&[1, 2], &[1], &[1], &[1], &[1, 2], &[1], &[1, 1, 2]]),
    ("detach-on-node-failure", [&[1, 1, 2, 3], &[1, 2, 1], &[1], &[1, 2], &[1], &[1], &[1]]),
];

/// All from 0. `None` for a story that has not been retold since links to it were released.
pub fn released_run(story: &str, step: usize, beat: usize) -> Option<usize> {
    let beats = RUNS.iter().find(|(id, _)| *id == story)?.1.get(step)?;
    beats.get(beat).or(beats.last()).map(|number| number - 1)
}
