//! The prompt of a reader who has taken over: what they type, and what is printed back.

use model::cluster::Time;
use model::sim::{Inquiry, Invocation, Moment, is_kubectl_verb};
use report::answer;

use super::{Move, Player, Refusal, Sandbox};

/// A command, and what it has printed so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Exchange {
    pub command: String,
    pub lines: Vec<String>,
    /// This is `None` while it runs.
    pub succeeded: Option<bool>,
    /// It last printed at this moment.
    at: Moment,
}

impl Exchange {
    fn of(run: &Invocation, moment: Moment) -> Self {
        let printed = run.output.iter().filter(|(at, _)| at.state <= moment.state);
        let ended = run.ended.filter(|(at, _)| at.state <= moment.state);
        Self {
            command: run.text.clone(),
            at: printed.clone().next_back().map_or(run.started, |(at, _)| *at),
            lines: printed.map(|(_, line)| line.clone()).collect(),
            succeeded: ended.map(|(_, status)| status == 0),
        }
    }
}

/// Undoes what a phone's keyboard does to dashes and quotes, and supplies a missing `kubectl`.
fn tidy(typed: &str) -> String {
    let text = typed.replace(['—', '–'], "--").replace(['‘', '’'], "'").replace(['“', '”'], "\"");
    let mut words: Vec<_> = text.trim().trim_start_matches('$').split_whitespace().collect();
    match words.first().copied() {
        Some("k" | "Kubectl") => words[0] = "kubectl",
        Some(word) if is_kubectl_verb(word) => words.insert(0, "kubectl"),
        _ => {}
    }
    words.join(" ")
}

impl Sandbox {
    /// Lists the run's commands up to now and the last reply, in the order in which they printed.
    pub fn exchanges(&self) -> Vec<Exchange> {
        let moment = self.moment();
        let started = self
            .trace()
            .commands
            .iter()
            .filter(|run| run.started.state <= moment.state && run.started.time >= Time::ZERO);
        let mut all: Vec<_> = started.map(|run| Exchange::of(run, moment)).collect();
        all.extend(self.reply.clone().filter(|reply| reply.at.time <= moment.time));
        all.sort_by_key(|exchange| (exchange.at.time, exchange.at.state));
        all
    }
}

impl Player {
    /// A command that changes the cluster is a move. Any other only gets a reply, and one that
    /// fails stays in the prompt to be mended.
    pub(super) fn submit(&mut self) {
        let command = tidy(&self.draft);
        if command.is_empty() {
            return;
        }
        let Some(sandbox) = &mut self.sandbox else { return };
        sandbox.pause();
        let at = sandbox.moment();
        let (lines, succeeded) = match Inquiry::parse(&command, sandbox.namespace()) {
            Some(Ok(inquiry)) => match answer(&inquiry, sandbox.trace(), at) {
                Ok(lines) => (lines, true),
                Err(error) => (vec![error.to_string()], false),
            },
            Some(Err(why)) => (vec![format!("error: {why}")], false),
            None => match self.act(Move::typed(&command)) {
                Ok(()) => {
                    self.draft.clear();
                    return;
                }
                Err(Refusal::OnlyPrinted { lines, succeeded }) => (lines, succeeded),
                Err(why) => (vec![format!("error: {why}")], false),
            },
        };
        if succeeded {
            self.draft.clear();
        }
        if let Some(sandbox) = &mut self.sandbox {
            sandbox.reply = Some(Exchange { command, lines, succeeded: Some(succeeded), at });
        }
    }
}
