//! How commands are refused, and how they end.

use model::sim::{Change, CommandKind, EVICTION_RETRY, Invocation, Shortfall, What};

use super::instant::Instant;
use super::objects::{NO_SCALE, budget_count};
use super::prose::{THE_DRAIN, clip, text};
use super::sentence::Statement;
use crate::Assertion;

const MOST_ERRORS: usize = 3;

/// Names a command as the picture's tile for it.
pub fn mention(command: &Invocation) -> String {
    match command.kind {
        CommandKind::Drain => THE_DRAIN.into(),
        CommandKind::Delete => "[the delete](command)".into(),
        CommandKind::Immediate => "[the command](command)".into(),
    }
}

impl Instant<'_> {
    pub(super) fn command(&mut self, change: &Change) {
        let Some(index) = change.about.command else { return };
        let command = &self.trace.commands[index];
        match change.what {
            What::EvictionRefused => self.eviction_refused(change, command),
            What::CommandEnded if !command.errors.is_empty() => self.failed(change, index),
            What::CommandEnded if command.kind == CommandKind::Drain => {
                let mut pods = self.cluster(self.end()).pods.iter();
                let is_early = pods.any(|pod| !pod.ready && pod.created_at >= command.started.time);
                let template = if is_early {
                    "@ is done: it does not wait for new Pods."
                } else {
                    "@ is done."
                };
                self.say(change, Statement::new(template, mention(command)));
            }
            _ => {}
        }
    }

    fn failed(&mut self, change: &Change, index: usize) {
        let command = &self.trace.commands[index];
        let failure = Statement::new("@ <fails|fail>.", mention(command));
        self.say(change, failure.asserting(change.at, Assertion::CommandFailed(index)));
        for (number, error) in command.errors.iter().take(MOST_ERRORS).enumerate() {
            let lead = if number == 0 { "It says" } else { "And" };
            let cause = text(&clip(error.cause().trim_end_matches('.')));
            self.say(change, Statement::new(format!("{lead}: “{cause}”."), String::new()));
        }
    }

    fn eviction_refused(&mut self, change: &Change, drain: &Invocation) {
        let Some(pod) = &change.about.pod else { return };
        let mut refusals = drain.budget_refusals.iter();
        let Some(refusal) = refusals.rfind(|it| it.at == change.at && it.pod == pod.uid) else {
            return;
        };
        let (budget, shortfall) = (refusal.budget, refusal.shortfall);
        let object = self.cluster(change.at).budgets.get_in(&budget.namespace, &budget.name);
        let why = match (shortfall, object) {
            (Shortfall::NoneToSpare { healthy, desired }, Some(object)) => {
                budget_count(object, healthy, desired)
            }
            _ => NO_SCALE.into(),
        };
        let retry = EVICTION_RETRY.spoken();
        let template = format!(
            "$ {why}, so it refuses to let @ go. [The drain](command) asks again every {retry}."
        );
        let statement = Statement::new(template, self.names.pod(pod)).by(self.names.object(budget));
        self.say(
            change,
            statement.asserting(change.at, Assertion::BudgetRefuses { budget, shortfall }),
        );
    }
}
