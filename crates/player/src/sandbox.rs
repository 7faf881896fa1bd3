//! The reader's own run: the story up to the moment of taking over, and then their moves.

use std::ops::RangeInclusive;
use std::rc::Rc;

use model::cluster::{Name, Time};
use model::sim::{Moment, Scenario, Trace};
use report::Object;
use scene::{Banner, Motion, Shot};
use stories::{Beat, Goal, Run, Story};

use super::link::Takeover;
use super::replay::{Impossible, Refusal, Replay};
use super::{Exchange, Move, Pace, TimedMove, Verb};

pub const MAX_TIME: Time = Time::seconds(3 * 3600);
/// Time runs on this far when nothing is due.
const IDLE_STRETCH: Time = Time::seconds(60);
/// While time runs, the picture rests this long at each event.
const REST_MS: i32 = 1500;

#[derive(Clone)]
pub struct Sandbox {
    pub selected: Option<Object>,
    /// This is the reply to the last command that was typed, if that command was not a move.
    pub(super) reply: Option<Exchange>,
    story: Option<&'static Story>,
    /// This lacks the story's actions after `from`, because the reader is in charge from then on.
    base: Rc<Scenario>,
    from: Time,
    /// In a challenge, this is the index of its goal among the story's goals.
    goal_index: Option<usize>,
    moves: Vec<TimedMove>,
    /// Undo took these back. Redo makes the last of them first.
    undone: Vec<TimedMove>,
    /// The motion ends on the present moment.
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
        goal_index: Option<usize>,
    ) -> Self {
        let from = whole_seconds(time).clamp(Time::ZERO, MAX_TIME);
        let mut base = if let Some(story) = story
            && let Some(index) = goal_index
        {
            let settings = (story.goals[index].settings)(&story.defaults());
            (story.scenario)(&settings)
        } else {
            Scenario::clone(&beat.run.scenario)
        };
        base.drop_after(from);
        base.keep_steps(&beat.run.trace.steps, Moment { time: from, ..beat.shot.moment });
        let mut run = Run::of(base);
        // A scenario file has its own limit on Pods.
        if story.is_some() {
            Replay::limit_pods(Rc::make_mut(&mut run.scenario), &run.trace);
        }
        let shot = Shot {
            moment: run.trace.at(from),
            banner: beat.shot.banner.filter(|banner| matches!(banner, Banner::Supposing(_))),
            ..Shot::new(&run.trace, beat.shot.layout.in_full(&run.trace))
        };
        let motion = Rc::new(Motion::still(shot));
        Self {
            selected: None,
            reply: None,
            story,
            base: run.scenario,
            from,
            goal_index,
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
        let mut sandbox = Self::start(story, beat, takeover.from, takeover.goal_index);
        sandbox.replace_moves(takeover.moves.clone(), takeover.at)?;
        Ok(sandbox)
    }

    /// A link holds neither the selection nor the undone moves. So a run that was rebuilt from a
    /// link takes both from `old`, the run that it replaces.
    pub(super) fn inherit_from(self, old: Self) -> Self {
        Self { selected: old.selected, undone: old.undone, ..self }
    }

    /// Shows the run with these moves at this time. If one can't be made, nothing changes.
    fn replace_moves(&mut self, moves: Vec<TimedMove>, time: Time) -> Result<(), Impossible> {
        let trace = self.simulate(&moves)?;
        self.moves = moves;
        self.reply = None;
        self.show(&trace, time);
        Ok(())
    }

    pub(super) fn takeover(&self) -> Takeover {
        Takeover {
            from: self.from,
            moves: self.moves.clone(),
            at: self.now(),
            goal_index: self.goal_index,
        }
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

    /// Returns the times that the scrubber offers.
    pub fn span(&self) -> RangeInclusive<Time> {
        let end = self.trace().end().time.max(self.from) + IDLE_STRETCH;
        let shown = self.motion.shot.moment.time;
        self.from..=end.max(shown).min(MAX_TIME)
    }

    /// Returns the goal of the challenge that the reader has taken up, if any.
    pub fn goal(&self) -> Option<&'static Goal> {
        self.story?.goals.get(self.goal_index?)
    }

    /// Returns the goal, with `Ok` if it is met now, or else the reason why it is not.
    pub fn goal_progress(&self) -> Option<(&'static Goal, Result<(), &'static str>)> {
        let goal = self.goal()?;
        let progress = (goal.check)(self.trace(), self.moment());
        Some((goal, progress))
    }

    pub fn moves(&self) -> &[TimedMove] {
        &self.moves
    }

    pub fn undone(&self) -> &[TimedMove] {
        &self.undone
    }

    /// Returns the moves up to now. After scrubbing back, the later ones are still to come.
    fn past_moves(&self) -> &[TimedMove] {
        let count = self.moves.partition_point(|timed_move| timed_move.time <= self.now());
        &self.moves[..count]
    }

    pub fn namespace(&self) -> Name {
        self.base.namespace
    }

    /// Only a story knows what a new Pod of its cluster is like.
    pub fn offers(&self, action: &Move) -> bool {
        self.story.is_some() || action.verb != Verb::CreatePod
    }

    /// Returns the limit that this move would break if it were made now.
    pub fn refusal(&self, action: &Move) -> Option<Refusal> {
        let mut replay = Replay::of(self.story, &self.base, self.past_moves()).ok()?;
        replay.push(&TimedMove { time: self.now(), action: action.clone() }).err()
    }

    fn simulate(&self, moves: &[TimedMove]) -> Result<Rc<Trace>, Impossible> {
        let replay = Replay::of(self.story, &self.base, moves)?;
        match replay.run() {
            Ok(trace) => Ok(Rc::new(trace)),
            Err((index, why)) => Err(Impossible { index, refused: moves[index].clone(), why }),
        }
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
        self.motion = Rc::new(Motion::still(shot));
        self.elapsed_ms = 0;
        self.running = false;
    }

    pub(super) fn seek(&mut self, time: Time) {
        self.show(&self.trace().clone(), time);
    }

    /// A motion can be anywhere within a second, but moves and links are timed in whole seconds.
    fn stop_at_whole_second(&mut self) {
        self.seek(self.now());
    }

    pub(super) fn pause(&mut self) {
        self.stop_at_whole_second();
    }

    pub(super) fn run(&mut self) {
        self.stop_at_whole_second();
        self.skip();
        self.running = true;
    }

    fn next_event(&self) -> Option<Time> {
        let here = self.motion.shot.moment.time;
        let mut times = self.trace().states.iter().map(|state| state.time);
        times.find(|time| *time > here && *time <= MAX_TIME)
    }

    /// Goes to the next thing that happens.
    pub(super) fn skip(&mut self) {
        let here = self.motion.shot.moment;
        let time = self.next_event().unwrap_or((here.time + IDLE_STRETCH).min(MAX_TIME));
        self.motion = Rc::new(Motion::new(None, Some(here), self.shot_at(self.trace(), time)));
        self.elapsed_ms = 0;
    }

    pub(super) fn skip_back(&mut self) {
        let mut times = self.trace().states.iter().map(|state| state.time);
        let earlier = times.rfind(|time| *time < self.now());
        self.seek(earlier.unwrap_or(self.from));
    }

    pub(super) fn tick(&mut self, ms: i32) {
        self.elapsed_ms += ms;
        if self.running && self.elapsed_ms >= self.motion.length_ms() + REST_MS {
            if self.next_event().is_some() {
                self.skip();
            } else {
                self.pause();
            }
        }
    }

    /// Returns how many later moves were dropped, because acting in the past drops the old future.
    pub(super) fn act(&mut self, action: Move) -> Result<usize, Refusal> {
        self.stop_at_whole_second();
        let before = self.motion.shot.moment;
        let mut moves = self.past_moves().to_vec();
        let dropped = self.moves.len() - moves.len();
        moves.push(TimedMove { time: before.time, action });
        let trace = self.simulate(&moves).map_err(|error| error.why)?;
        self.moves = moves;
        self.reply = None;
        self.undone.clear();
        self.motion = Rc::new(Motion::new(None, Some(before), self.shot_at(&trace, before.time)));
        Ok(dropped)
    }

    /// Takes back the last move, and returns it.
    pub(super) fn undo(&mut self) -> Option<TimedMove> {
        let mut moves = self.moves.clone();
        let last = moves.pop()?;
        self.replace_moves(moves, last.time.min(self.now())).ok()?;
        self.undone.push(last.clone());
        Some(last)
    }

    pub(super) fn redo(&mut self) -> Result<(), Impossible> {
        let Some(redone) = self.undone.last() else { return Ok(()) };
        let time = redone.time.max(self.now());
        let mut moves = self.moves.clone();
        moves.push(redone.clone());
        self.replace_moves(moves, time)?;
        self.undone.pop();
        Ok(())
    }
}
