//! These test what must never happen, whatever the manifests and the commands.

use model::cluster::{Pod, Time};
use model::scheduler::Snapshot;
use model::scheduler::node_volume_limits::Slots;
use model::sim::{Actor, DRIVER, Ending, Trace, What};
use proptest::prelude::proptest;
use report::{Situation, timeline};
use testing::any_file::any_file;
use testing::manifests::try_play;
use testing::seeded;

/// This counts the Pods themselves, and not the status that the eviction API goes by.
fn no_eviction_passes_a_budget(trace: &Trace) {
    let is_healthy = |pod: &Pod| pod.ready && !pod.terminating;
    for change in trace.changes.iter().filter(|change| change.what == What::PodEvicted) {
        let evicted = change.about.pod.as_ref().unwrap();
        let cluster = &trace.state(change.at).cluster;
        for budget in cluster.budgets.iter() {
            let counts = |pod: &Pod| is_healthy(pod) && budget.selects(pod.namespace, &pod.labels);
            if counts(evicted) {
                let healthy = cluster.pods.iter().filter(|pod| counts(pod)).count() as u32;
                let at = change.at.time;
                assert!(healthy >= budget.status.desired, "{} went at {at}", evicted.name);
            }
        }
    }
}

/// For a Pod with a claim that has no volume yet, the choice is made when it is assumed.
fn no_binding_passes_the_slots(trace: &Trace) {
    let is_choice = |what| matches!(what, What::PodBound | What::PodAssumed);
    let mut chosen = std::collections::BTreeSet::new();
    for change in
        trace.changes.iter().filter(|it| it.actor == Actor::Scheduler && is_choice(it.what))
    {
        let pod = change.about.pod.as_ref().unwrap();
        let node = change.about.node.unwrap();
        if !chosen.insert((pod.uid, node)) {
            continue;
        }
        let mut cluster = trace.state(change.at).cluster.clone();
        // The scheduler saw neither this Pod, nor those that it bound later in the same pass.
        let pass = trace.changes.iter().filter(|it| it.at == change.at && is_choice(it.what));
        for later in pass.skip_while(|it| !std::ptr::eq(*it, change)).flat_map(|it| &it.about.pod) {
            cluster.pods.remove(&later.namespace, &later.name);
        }
        let snapshot = Snapshot::new(&cluster, trace.config.version);
        let info = snapshot.nodes.iter().find(|info| info.node.name == node).unwrap();
        let slots = Slots::count(&snapshot, info, DRIVER, Some(pod));
        assert!(!slots.exceeded(), "{} on {node} at {}: {slots:?}", pod.name, change.at.time);
    }
}

fn no_read_write_once_volume_is_on_two_nodes(trace: &Trace) {
    for state in &trace.states {
        let pairs = state.cluster.attachments.windows(2);
        assert!(
            pairs.into_iter().all(|pair| pair[0].volume != pair[1].volume),
            "at {}",
            state.time
        );
    }
}

fn it_ends_and_says_why(trace: &Trace) {
    assert!(matches!(trace.ending, Ending::Rest | Ending::Repeats), "{:?}", trace.ending);
    assert!(trace.states.is_sorted_by_key(|state| state.time));
    assert!(timeline(trace, trace.end()).iter().all(|(at, _)| at.time >= Time::ZERO));
    let situation = Situation::at(trace, trace.end());
    for pod in situation.cluster().pods.iter().filter(|pod| !pod.ready || pod.terminating) {
        assert!(situation.diagnose(pod).is_some(), "{} has no reason", pod.name);
    }
    for deadline in situation.diagnose_all().iter().filter_map(|diagnosis| diagnosis.deadline) {
        assert!(trace.ending == Ending::Repeats || deadline.at <= trace.end().time);
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_manifests_and_commands_keep_the_invariants(text in any_file()) {
        let trace = try_play(&text).unwrap();
        no_eviction_passes_a_budget(&trace);
        no_binding_passes_the_slots(&trace);
        no_read_write_once_volume_is_on_two_nodes(&trace);
        it_ends_and_says_why(&trace);
        assert!(trace == try_play(&text).unwrap(), "the same file gave another trace");
        testing::drawn::check_run(trace, 3, &text);
    }
}
