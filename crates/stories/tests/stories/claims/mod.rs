//! Each claim that a beat, a title, a remark or an outcome can make, checked against the cluster's states
//! rather than against the changes from which the narration was written.

mod attach_limits;
mod detach_on_node_failure;
mod drain;
mod filter_score_bind;
mod outcomes;
mod remarks;
mod rollout;
mod titles;
mod unbound_claim;
mod wrong_ceiling;
mod wrong_zone;

use model::cluster::{Cluster, Pod, Time};
use model::sim::{Moment, State, Trace, simulate};
use stories::{Script, Settings, Story, compare, words};

struct Case<'a> {
    story: &'a Story,
    claim: &'a str,
    text: String,
    settings: &'a Settings,
    trace: &'a Trace,
    main: &'a Trace,
    state: &'a State,
    cluster: &'a Cluster,
    moment: Moment,
    time: Time,
}

impl Case<'_> {
    fn says(&self, words: impl std::fmt::Display) -> bool {
        self.text.contains(&words.to_string())
    }

    fn pod(&self, name: &str) -> Option<&Pod> {
        pod(self.state, name)
    }

    /// The first state since time zero of which this is true.
    fn when(&self, holds: impl Fn(&State) -> bool) -> Option<&State> {
        self.trace.states.iter().find(|state| state.time >= Time::ZERO && holds(state))
    }

    /// Whether the words give the time at which this became true.
    fn times(&self, holds: impl Fn(&State) -> bool) -> bool {
        self.when(holds).is_some_and(|state| self.says(format!(" {}", state.time)))
    }

    fn ever(&self, holds: impl Fn(&State) -> bool) -> bool {
        self.when(holds).is_some()
    }

    /// The main run with these changes to the settings.
    fn run_with(&self, changes: &[(&str, &str)]) -> Trace {
        simulate(&(self.story.scenario)(&testing::links::changed(self.settings, changes)))
    }

    fn last(&self) -> &State {
        self.trace.states.last().unwrap()
    }

    fn warned(&self, words: &str) -> bool {
        self.trace.events.iter().any(|event| {
            event.warning && event.at.time <= self.time && event.message.contains(words)
        })
    }
}

fn pod<'a>(state: &'a State, name: &str) -> Option<&'a Pod> {
    state.cluster.pods.get_in("demo", name).map(|pod| &**pod)
}

fn beat_holds(case: &Case) -> bool {
    match case.story.id {
        "attach-limits" => attach_limits::holds(case),
        "detach-on-node-failure" => detach_on_node_failure::holds(case),
        "filter-score-bind" => filter_score_bind::holds(case),
        "drain" => drain::holds(case),
        "unbound-claim" => unbound_claim::holds(case),
        "wrong-zone" => wrong_zone::holds(case),
        "rollout" => rollout::holds(case),
        "wrong-ceiling" => wrong_ceiling::holds(case),
        other => panic!("{other} has no checks"),
    }
}

pub fn check(story: &Story, settings: &Settings, script: &Script) {
    let main = &*script.main.trace;
    let check = |holds: fn(&Case) -> bool, claim, text: &str, trace: &Trace, moment: Moment| {
        let (text, state, time) = (words::plain(text), trace.state(moment), moment.time);
        let case = Case {
            story,
            claim,
            text,
            settings,
            trace,
            main,
            state,
            cluster: &state.cluster,
            moment,
            time,
        };
        assert!(holds(&case), "{claim} is not true at {:?}: {}", settings.changed(), case.text);
    };
    for beat in &script.beats {
        check(beat_holds, beat.claim, &beat.text, &beat.shot.trace, beat.shot.moment);
    }
    for (step, title) in script.titles.iter().enumerate() {
        let opening = &script.beats[script.step(step).start].shot;
        check(titles::holds, title, title, &opening.trace, opening.moment);
    }
    for remark in &script.remarks {
        check(remarks::holds, remark.setting, &remark.text, main, main.end());
    }
    check(
        outcomes::holds,
        "the outcome",
        &compare(script.outcome.unwrap(), None),
        main,
        main.end(),
    );
}
