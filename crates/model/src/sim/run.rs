//! The loop that gives the actors their turns, and a scenario's actions theirs.

use super::repetition::Repetition;
use super::scheduling::schedule_one;
use super::{ACTORS, Action, Actor, Ending, Moment, PlayedStep, Scenario, Trace, Wait, World};
use crate::cluster::Time;

struct Run<'a> {
    world: World,
    scenario: &'a Scenario,
    /// What is still to come of the scenario's.
    actions: &'a [(Time, Action)],
    reactions: &'a [(Time, Action)],
    repetition: Repetition,
}

/// How far to let time run.
#[derive(Clone, Copy, PartialEq)]
enum Until {
    Time(Time),
    /// Nothing more would change by itself, though a deadline that changes nothing may be left.
    Rest,
    /// No action and no deadline is left.
    End,
}

/// Runs until nothing more can happen, or it is plain that the same will happen for ever.
pub fn simulate(scenario: &Scenario) -> Trace {
    let mut run = Run {
        world: World::new(scenario),
        scenario,
        actions: scenario.actions(),
        reactions: &[],
        repetition: Repetition::default(),
    };
    let (Ok(ending) | Err(ending)) = run.play();
    Trace { ending, ..run.world.trace }
}

impl Run<'_> {
    /// An error is an ending at a limit.
    fn play(&mut self) -> Result<Ending, Ending> {
        for batch in &self.scenario.setup {
            self.act(batch)?;
            self.advance(Until::Rest, Time::ZERO)?;
        }
        let horizon = self.scenario.limits.horizon;
        for (index, step) in self.scenario.steps.iter().enumerate() {
            match step.at {
                Some(at) => self.advance(Until::Time(at), horizon)?,
                None if index == 0 => self.advance(Until::Time(Time::ZERO), horizon)?,
                None => self.advance(Until::Rest, horizon)?,
            };
            let before = self.present();
            self.world.trace.steps.push(PlayedStep { before, rested: None });
            self.act(&step.actions)?;
        }
        self.reactions = &self.scenario.reactions;
        self.advance(Until::End, horizon)
    }

    fn present(&self) -> Moment {
        Moment { state: self.world.trace.states.len() - 1, time: self.world.now }
    }

    fn act(&mut self, actions: &[Action]) -> Result<(), Ending> {
        self.repetition = Repetition::default();
        self.world.run(Actor::User, |world| actions.iter().for_each(|action| action.apply(world)));
        match self.world.cluster.pods_wanted() > self.scenario.limits.pods {
            true => Err(Ending::TooManyPods),
            false => Ok(()),
        }
    }

    /// Lets every actor do what is due at the present time.
    fn settle(&mut self) -> Result<(), Ending> {
        while self.world.work <= self.scenario.limits.work {
            if ACTORS.iter().any(|&(actor, pass, watch)| self.world.offer(actor, pass, watch)) {
                continue;
            }
            let due = self.reactions.split_first().filter(|((at, _), _)| *at <= self.world.now);
            let Some(((_, reaction), later)) = due else { return Ok(()) };
            self.react(reaction)?;
            self.reactions = later;
        }
        Err(Ending::TooMuchWork)
    }

    fn react(&mut self, reaction: &Action) -> Result<(), Ending> {
        let world = &mut self.world;
        let before = (world.cluster.clone(), world.machines.clone(), world.commands.len());
        let acted = world.run(Actor::User, |world| reaction.apply(world));
        // A command always leaves a record, even if it only prints an error.
        let only_printed = matches!(reaction, Action::Run(_))
            && before == (world.cluster.clone(), world.machines.clone(), world.commands.len());
        let is_too_many = world.cluster.pods_wanted() > self.scenario.limits.pods;
        if !acted || only_printed || is_too_many {
            let index = self.scenario.reactions.len() - self.reactions.len();
            world.trace.idle_reaction.get_or_insert(index);
        }
        if is_too_many { Err(Ending::TooManyPods) } else { Ok(()) }
    }

    /// Every turn of the loop moves time on and does work, of which there is only so much.
    fn advance(&mut self, until: Until, horizon: Time) -> Result<Ending, Ending> {
        loop {
            self.settle()?;
            let planned = self.actions.first().into_iter().chain(self.reactions.first());
            let planned = planned.map(|(at, _)| *at).min();
            let rest = if planned.is_none() { self.rest() } else { None };
            let (present, next) = (self.present(), self.world.next_deadline());
            if let Some(step) = self.world.trace.steps.last_mut().filter(|_| rest.is_some()) {
                step.rested.get_or_insert(present);
            }
            let next = planned.into_iter().chain(next).min();
            match (until, rest, next) {
                (Until::Time(at), ..) if next.is_none_or(|next| next > at) => {
                    self.world.now = self.world.now.max(at);
                    return Ok(Ending::Rest);
                }
                (Until::Rest, Some(ending), _)
                | (Until::End, Some(ending @ Ending::Repeats), _) => {
                    return Ok(ending);
                }
                (.., None) => return Ok(Ending::Rest),
                (_, Some(Ending::Rest), Some(next)) if next > horizon => return Ok(Ending::Rest),
                (.., Some(next)) if next > horizon => return Err(Ending::OutOfTime),
                (.., Some(next)) => self.jump_to(next),
            }
        }
    }

    fn jump_to(&mut self, time: Time) {
        self.world.now = time;
        let due;
        (due, self.actions) =
            self.actions.split_at(self.actions.partition_point(|(at, _)| *at <= time));
        if !due.is_empty() {
            self.world.run(Actor::User, |world| due.iter().for_each(|(_, act)| act.apply(world)));
        }
    }

    /// Whether nothing new is to come unless someone acts. A progress deadline changes nothing, and
    /// nor does a retry that would fail again.
    fn rest(&mut self) -> Option<Ending> {
        let world = &self.world;
        if world.pending_clocks().any(|clock| !clock.wait.is_routine()) {
            return self.repetition.notices(world).then_some(Ending::Repeats);
        }
        let mut retried = world.pending_clocks().filter(|clock| clock.wait == Wait::Retry);
        // Stories have no steps, and so no use for this costly answer.
        let helps = !self.scenario.steps.is_empty()
            && retried.next().is_some()
            && schedule_one::would_place_any(world);
        (!helps).then_some(Ending::Rest)
    }
}
