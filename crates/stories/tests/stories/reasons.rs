//! Whatever a reader does in a challenge, its verdict is true of the cluster's states.

use model::cluster::{OUT_OF_SERVICE, Pod, Time};
use model::sim::{Action, Condition, Moment, State, Trace, What, simulate};
use proptest::prelude::{Just, prop, prop_oneof, proptest};
use stories::{Goal, Story, run};
use testing::any_action::{ROLL_OUT, any_action};
use testing::links::{any_query, settings_of};
use testing::seeded;

struct Attempt<'a> {
    story: &'a Story,
    goal: &'a Goal,
    trace: &'a Trace,
    moment: Moment,
}

fn is_up(state: &State, node: &str) -> bool {
    state.machine(node).unwrap().condition == Condition::Up
}

fn serves(state: &State, pod: &Pod) -> bool {
    pod.ready && !pod.terminating && is_up(state, &pod.node_name.unwrap())
}

fn ready_replicas(state: &State) -> usize {
    state.cluster.pods.iter().filter(|pod| serves(state, pod)).count()
}

fn writers(state: &State) -> impl Iterator<Item = &str> {
    let writing = state.machines.iter().filter(|m| m.pods.iter().any(|local| local.running));
    writing.map(|machine| &*machine.name)
}

impl Attempt<'_> {
    fn states(&self) -> impl Iterator<Item = &State> {
        self.trace.states[self.trace.at(Time::seconds(-1)).state..=self.moment.state].iter()
    }

    fn ever(&self, holds: impl Fn(&State, &State) -> bool) -> bool {
        self.states().zip(self.states().skip(1)).any(|(before, after)| holds(before, after))
    }

    /// The Pod that the goal is about, which in a rollout is the new version's.
    fn pod<'a>(&self, state: &'a State) -> Option<&'a Pod> {
        let is_rollout = self.story.id == "rollout";
        let mut pods = state.cluster.pods.iter().map(|pod| &**pod);
        pods.find(|pod| {
            pod.name.starts_with("web")
                && !pod.terminating
                && !pod.is_finished()
                && (pod.owner.is_none() || (*pod.spec.images[0] == *"web:2") == is_rollout)
        })
    }

    fn is_served(&self, state: &State) -> bool {
        self.pod(state).is_some_and(|pod| serves(state, pod))
    }

    fn deleted(&self, which: impl Fn(&Pod) -> bool) -> bool {
        self.ever(|before, after| {
            let mut pods = before.cluster.pods.iter().filter(|pod| which(pod));
            pods.any(|pod| after.cluster.pod(pod.uid).is_none_or(|pod| pod.terminating))
        })
    }

    fn had_an_outage(&self) -> bool {
        self.states().filter(|state| state.time >= Time::ZERO).any(|state| {
            let state = self.trace.state(self.trace.at(state.time));
            !state.cluster.pods.iter().any(|pod| pod.owner.is_some() && serves(state, pod))
        })
    }

    fn took_from_a_writer(&self) -> bool {
        self.ever(|before, after| {
            let detaching = |state: &State, node| {
                state.cluster.attachments.get_in("pv-web", node).is_some_and(|a| a.detaching)
            };
            writers(after).any(|node| detaching(after, node) && !detaching(before, node))
        })
    }

    fn had_two_writers(&self) -> bool {
        self.states().any(|state| writers(state).count() > 1)
    }

    fn node_1_was_lost(&self) -> bool {
        self.states().any(|state| !is_up(state, "node-1"))
    }

    /// For the story in which it fails at time zero.
    fn node_1_came_back(&self) -> bool {
        self.states().any(|state| state.time >= Time::ZERO && is_up(state, "node-1"))
    }

    fn used_the_taint(&self) -> bool {
        let mut changes = self.trace.changes.iter().take_while(|c| c.at.state <= self.moment.state);
        self.states()
            .any(|state| state.cluster.nodes.iter().any(|node| node.has_taint(OUT_OF_SERVICE)))
            || changes.any(|change| change.what == What::TaintedOutOfService)
    }

    fn deadline(&self) -> Option<Time> {
        let limits = [("within a minute", 60), ("within three minutes", 180)];
        let limit = limits.iter().find(|(words, _)| self.goal.title.contains(words));
        limit.map(|(_, seconds)| Time::seconds(*seconds))
    }

    /// The Node that the title asks for.
    fn node(&self) -> Option<&str> {
        ["node-1", "node-2"].into_iter().find(|node| self.goal.title.contains(node))
    }

    fn had_too_few_replicas(&self) -> bool {
        self.states().any(|state| ready_replicas(state) < 2)
    }

    fn has_replica_on(&self, node: &str) -> bool {
        self.trace.state(self.moment).cluster.pods.iter().any(|pod| pod.is_on(node))
    }

    /// Each condition is read from the goal's title.
    fn is_met(&self) -> bool {
        let now = self.trace.state(self.moment);
        if self.goal.title.contains("ready throughout") {
            let mut named =
                ["node-1", "node-2"].into_iter().filter(|it| self.goal.title.contains(it));
            return !self.had_too_few_replicas()
                && !named.any(|node| self.has_replica_on(node))
                && (!self.goal.title.contains("three Pods") || ready_replicas(now) == 3);
        }
        let keeps = |words, broken: bool| !(self.goal.title.contains(words) && broken);
        self.is_served(now)
            && self.deadline().is_none_or(|at| {
                self.is_served(self.trace.state(self.trace.at(at.min(self.moment.time))))
            })
            && self.node().is_none_or(|node| self.pod(now).unwrap().is_on(node))
            && keeps("delete no Pod", self.deleted(|_| true))
            && keeps(
                "leave db alone",
                self.deleted(|pod| *pod.name == *"db") || self.node_1_was_lost(),
            )
            && keeps("at every moment", self.had_an_outage())
            && keeps(
                "no risk",
                self.took_from_a_writer() || self.had_two_writers() || self.node_1_came_back(),
            )
            && keeps("no taint", self.used_the_taint())
    }

    fn reason_holds(&self, reason: &str) -> bool {
        let late = self.deadline().filter(|_| reason.starts_with("Time ran out"));
        let state = self.trace.state(late.map_or(self.moment, |at| self.trace.at(at)));
        let (pod, node) = (self.pod(state), self.pod(state).and_then(|pod| pod.node_name));
        let says = |words| reason.contains(words);
        late.is_none_or(|deadline| self.moment.time > deadline)
            && match () {
                () if says("Fewer than two") => self.had_too_few_replicas(),
                () if says("still on node-2") => self.has_replica_on("node-2"),
                () if says("is on node-1") => self.has_replica_on("node-1"),
                () if says("Only two") => ready_replicas(state) == 2,
                () if says("A bare Pod was deleted") => self.deleted(|pod| pod.owner.is_none()),
                () if says("A Pod was deleted") => self.deleted(|_| true),
                () if says("db was deleted") => self.deleted(|pod| *pod.name == *"db"),
                () if says("db lost its Node") => self.node_1_was_lost(),
                () if says("gone for good") => {
                    self.deleted(|pod| *pod.name == *"web" && pod.owner.is_none())
                }
                () if says("no new Pod") => pod.is_none(),
                () if says("no Node yet") || says("before the Pod had a Node") => {
                    pod.is_some() && node.is_none()
                }
                () if says("silent Node") => node.is_some_and(|node| !is_up(state, &node)),
                () if says("started") => node.is_some() && !pod.unwrap().ready,
                () if says("on another Node") => {
                    self.is_served(state) && node.as_deref() != self.node()
                }
                () if says("an outage") => self.had_an_outage(),
                () if says("live writer") => self.took_from_a_writer(),
                () if says("Two machines") => self.had_two_writers(),
                () if says("beyond repair") => self.node_1_came_back(),
                () if says("used the taint") => self.used_the_taint(),
                () => panic!("no check for {reason}"),
            }
    }
}

/// Checks the verdict after every change and long after the last, and returns that final one.
fn play(query: &str, goal: usize, moves: &[(i32, Action)]) -> Result<(), &'static str> {
    let (story, settings) = settings_of(query);
    let goal = &story.goals[goal];
    let mut scenario = (story.scenario)(&(goal.settings)(&settings));
    scenario.drop_after(Time::ZERO);
    scenario.reactions =
        moves.iter().map(|(at, action)| (Time::seconds(*at), action.clone())).collect();
    let trace = &simulate(&scenario);
    let end = trace.end().time + Time::seconds(600);
    let mut times: Vec<_> =
        trace.states.iter().map(|state| state.time.max(Time::ZERO)).chain([end]).collect();
    times.dedup();
    for moment in times.into_iter().map(|time| trace.at(time)) {
        let attempt = Attempt { story, goal, trace, moment };
        let verdict = (goal.check)(trace, moment);
        let context = format!("{} at {}: {verdict:?}", goal.title, moment.time);
        assert_eq!(verdict.is_ok(), attempt.is_met(), "{context}");
        assert!(verdict.err().is_none_or(|reason| attempt.reason_holds(reason)), "{context}");
    }
    (goal.check)(trace, trace.at(end))
}

fn delete(pod: &str) -> Action {
    run(&format!("kubectl delete pod {pod}"))
}

const TAINT: &str =
    "kubectl taint node node-1 node.kubernetes.io/out-of-service=nodeshutdown:NoExecute";
const FAILURE: &str = "story=detach-on-node-failure";

#[test]
fn the_deadline_hides_no_better_reason() {
    let taint = run(TAINT);
    assert!(play(FAILURE, 0, &[(0, taint)]).unwrap_err().contains("live writer"));
    let force = run("kubectl delete pod web-a --force");
    let slow = [(0, run("power-off node-1")), (0, force)];
    assert!(play(FAILURE, 0, &slow).unwrap_err().contains("before the Pod started"));
}

#[test]
fn only_node_1_is_beyond_repair() {
    let moves = [
        (5, run("cut-off node-2")),
        (10, run("bring-back node-2")),
        (60, run("power-off node-1")),
        (60, run(TAINT)),
    ];
    assert_eq!(play(FAILURE, 0, &moves), Ok(()));
}

#[test]
fn db_is_not_left_alone_with_its_machine_off() {
    let moves =
        [(0, run("kubectl cordon node-1")), (0, delete("web-a")), (40, run("power-off node-1"))];
    assert_eq!(play("story=wrong-ceiling", 0, &moves[..2]), Ok(()));
    assert!(play("story=wrong-ceiling", 0, &moves).unwrap_err().contains("db lost its Node"));
}

#[test]
fn a_bare_pod_is_gone_for_good() {
    for (story, goal, pod) in
        [("filter-score-bind", 1, "web"), ("attach-limits", 0, "db-1"), ("wrong-ceiling", 0, "db")]
    {
        let reason = play(&format!("story={story}"), goal, &[(5, delete(pod))]).unwrap_err();
        assert!(reason.contains("gone for good"), "{reason}");
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_verdict_is_true_after_any_moves(
        query in any_query(),
        at_defaults in proptest::bool::ANY,
        goal in 0..2_usize,
        mut moves in prop::collection::vec((prop_oneof![Just(0), 0..70, 0..400], any_action()), 0..6),
    ) {
        moves.retain(|(_, action)| *action != run(ROLL_OUT));
        moves.sort_by_key(|(at, _)| *at);
        let query = if at_defaults { query.split('&').next().unwrap() } else { &query };
        let _ = play(query, goal, &moves);
    }
}
