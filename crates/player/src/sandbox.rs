//! The reader's own run: the story up to the moment of taking over, and then their moves.

use std::rc::Rc;

use model::cluster::{Name, Time};
use model::sim::{Moment, Scenario, Trace};
use report::Object;
use scene::{Motion, Shot};
use stories::{Beat, Goal, Run, Story};

use super::link::Takeover;
use super::replay::{Impossible, Refusal, Replay};
use super::{Exchange, Move, Pace, TimedMove, Verb};

pub const MAX_TIME: Time = Time::seconds(3 * 3600);
/// How far time runs when nothing is due.
const IDLE_STRETCH: Time = Time::seconds(60);
/// The rest at each event while time runs.
const REST_MS: i32 = 1500;

#[derive(Clone)]
pub struct Sandbox {
    pub selected: Option<Object>,
    /// To the last command that was typed, if that was no move.
    pub(super) reply: Option<Exchange>,
    story: Option<&'static Story>,
    /// Without the story's actions after `from`: the reader is in charge now.
    base: Rc<Scenario>,
    from: Time,
    goal: Option<usize>,
    moves: Vec<TimedMove>,
    /// Taken back by Undo. The last is the first to be made again.
    undone: Vec<TimedMove>,
    /// Ends on the present moment.
    motion: Rc<Motion>,
    elapsed_ms: i32,
    running: bool,
}

fn whole_seconds(time: Time) -> Time {
    Time::seconds(time.as_seconds())
}

impl Sandbox {
    pub(super) fn start(
        story: Option<&'static Story>,
        beat: &Beat,
        time: Time,
        goal: Option<usize>,
    ) -> Self {
        let from = whole_seconds(time).clamp(Time::ZERO, MAX_TIME);
        let mut base = match story.zip(goal) {
            Some((story, goal)) => {
                (story.scenario)(&(story.goals[goal].settings)(&story.defaults()))
            }
            None => Scenario::clone(&beat.run.scenario),
        };
        base.drop_after(from);
        base.keep_steps(&beat.run.trace.steps, Moment { time: from, ..beat.shot.moment });
        let mut run = Run::of(base);
        // A file has its own limit.
        if story.is_some() {
            Replay::limit_pods(Rc::make_mut(&mut run.scenario), &run.trace);
        }
        let shot = Shot {
            moment: run.trace.at(from),
            ..Shot::new(&run.trace, beat.shot.layout.in_full())
        };
        let motion = Rc::new(Motion::still(shot));
        Self {
            selected: None,
            reply: None,
            story,
            base: run.scenario,
            from,
            goal,
            moves: Vec::new(),
            undone: Vec::new(),
            motion,
            elapsed_ms: 0,
            running: false,
        }
    }

    /// Replays a link's moves, and names the first that can't be made.
    pub(super) fn resume(
        story: Option<&'static Story>,
        beat: &Beat,
        takeover: &Takeover,
    ) -> Result<Self, Impossible> {
        let mut sandbox = Self::start(story, beat, takeover.from, takeover.goal);
        sandbox.replace_moves(takeover.moves.clone(), takeover.at)?;
        Ok(sandbox)
    }

    /// Inherits what a link does not hold from the run that it replaces.
    pub(super) fn succeeding(self, old: Self) -> Self {
        Self { selected: old.selected, undone: old.undone, ..self }
    }

    /// Shows the run with these moves at this time. If one can't be made, nothing changes.
    fn replace_moves(&mut self, moves: Vec<TimedMove>, time: Time) -> Result<(), Impossible> {
        let trace = self.simulate(&moves)?;
        (self.moves, self.reply) = (moves, None);
        self.show(&trace, time);
        Ok(())
    }

    pub(super) fn takeover(&self) -> Takeover {
        Takeover { from: self.from, moves: self.moves.clone(), at: self.now(), goal: self.goal }
    }

    pub fn trace(&self) -> &Rc<Trace> {
        &self.motion.shot.trace
    }

    pub fn moment(&self) -> Moment {
        self.motion.moment(self.elapsed_ms)
    }

    pub fn now(&self) -> Time {
        whole_seconds(self.moment().time)
    }

    /// The times that the scrubber offers.
    pub fn span(&self) -> (Time, Time) {
        let end = self.trace().end().time.max(self.from) + IDLE_STRETCH;
        (self.from, end.max(self.motion.shot.moment.time).min(MAX_TIME))
    }

    pub fn challenge(&self) -> Option<&'static Goal> {
        self.story?.goals.get(self.goal?)
    }

    /// The challenge, and how it stands now.
    pub fn goal(&self) -> Option<(&'static Goal, Result<(), &'static str>)> {
        self.challenge().map(|goal| (goal, (goal.check)(self.trace(), self.moment())))
    }

    pub fn moves(&self) -> &[TimedMove] {
        &self.moves
    }

    pub fn undone(&self) -> &[TimedMove] {
        &self.undone
    }

    /// The moves up to now. After scrubbing back, the later ones are still to come.
    fn past_moves(&self) -> &[TimedMove] {
        &self.moves[..self.moves.partition_point(|made| made.time <= self.now())]
    }

    pub fn namespace(&self) -> Name {
        self.base.namespace
    }

    /// Only a story knows what a new Pod of its cluster is like.
    pub fn offers(&self, action: &Move) -> bool {
        self.story.is_some() || action.verb != Verb::CreatePod
    }

    /// The limit that this move would break if it were made now.
    pub fn refusal(&self, action: &Move) -> Option<Refusal> {
        let mut replay = Replay::of(self.story, &self.base, self.past_moves()).ok()?;
        replay.push(&TimedMove { time: self.now(), action: action.clone() }).err()
    }

    fn simulate(&self, moves: &[TimedMove]) -> Result<Rc<Trace>, Impossible> {
        let refuse =
            |(index, why)| Impossible { index, refused: TimedMove::clone(&moves[index]), why };
        Replay::of(self.story, &self.base, moves)?.run().map(Rc::new).map_err(refuse)
    }

    pub(super) fn frame(&self) -> (&Rc<Motion>, i32) {
        (&self.motion, self.elapsed_ms.min(self.motion.length_ms()))
    }

    pub(super) fn is_running(&self) -> bool {
        self.running
    }

    pub(super) fn pace(&self) -> Pace {
        if self.elapsed_ms < self.motion.length_ms() {
            Pace::Moving
        } else if self.running {
            Pace::Reading
        } else {
            Pace::Still
        }
    }

    pub(super) fn finish_motion(&mut self) {
        self.elapsed_ms = self.elapsed_ms.max(self.motion.length_ms());
    }

    fn shot_at(&self, trace: &Rc<Trace>, time: Time) -> Shot {
        Shot { trace: trace.clone(), moment: trace.at(time), ..self.motion.shot.clone() }
    }

    fn show(&mut self, trace: &Rc<Trace>, time: Time) {
        let shot = self.shot_at(trace, time.clamp(self.from, MAX_TIME));
        (self.motion, self.elapsed_ms, self.running) = (Rc::new(Motion::still(shot)), 0, false);
    }

    pub(super) fn seek(&mut self, time: Time) {
        self.show(&self.trace().clone(), time);
    }

    pub(super) fn pause(&mut self) {
        self.seek(self.now());
    }

    pub(super) fn run(&mut self) {
        self.pause();
        self.skip();
        self.running = true;
    }

    fn next_event(&self) -> Option<Time> {
        let here = self.motion.shot.moment.time;
        self.trace()
            .states
            .iter()
            .map(|state| state.time)
            .find(|time| *time > here && *time <= MAX_TIME)
    }

    /// Goes to the next thing that happens.
    pub(super) fn skip(&mut self) {
        let here = self.motion.shot.moment;
        let time = self.next_event().unwrap_or((here.time + IDLE_STRETCH).min(MAX_TIME));
        self.motion = Rc::new(Motion::new(None, Some(here), self.shot_at(self.trace(), time)));
        self.elapsed_ms = 0;
    }

    pub(super) fn skip_back(&mut self) {
        let earlier =
            self.trace().states.iter().map(|state| state.time).rfind(|time| *time < self.now());
        self.seek(earlier.unwrap_or(self.from));
    }

    pub(super) fn tick(&mut self, ms: i32) {
        self.elapsed_ms += ms;
        if self.running && self.elapsed_ms >= self.motion.length_ms() + REST_MS {
            if self.next_event().is_some() { self.skip() } else { self.pause() }
        }
    }

    /// Acting in the past drops the old future. Returns how many moves that held.
    pub(super) fn act(&mut self, action: Move) -> Result<usize, Refusal> {
        self.pause();
        let before = self.motion.shot.moment;
        let moves = [self.past_moves(), &[TimedMove { time: before.time, action }]].concat();
        let trace = self.simulate(&moves).map_err(|error| error.why)?;
        let dropped = self.moves.len() + 1 - moves.len();
        (self.moves, self.reply) = (moves, None);
        self.undone.clear();
        self.motion = Rc::new(Motion::new(None, Some(before), self.shot_at(&trace, before.time)));
        Ok(dropped)
    }

    /// Takes back the last move, and returns it.
    pub(super) fn undo(&mut self) -> Option<TimedMove> {
        let (last, earlier) = self.moves.split_last()?;
        let last = last.clone();
        self.replace_moves(earlier.to_vec(), last.time.min(self.now())).ok()?;
        self.undone.push(last.clone());
        Some(last)
    }

    pub(super) fn redo(&mut self) -> Result<(), Impossible> {
        if let Some(again) = self.undone.last() {
            let time = again.time.max(self.now());
            self.replace_moves(self.moves.iter().chain([again]).cloned().collect(), time)?;
            self.undone.pop();
        }
        Ok(())
    }
}
