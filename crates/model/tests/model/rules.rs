//! These test one rule at a time, with the exact times that the recordings can only bound.

use model::cluster::{Time, Uid};
use model::sim::{Action, Config, Key, MachineType, Moment, Scenario, Trace, What, simulate};
use report::{Listing, Object, Situation, chain, state_of};
use stories::web_app::{HOME_ZONE, add_node};
use stories::{Settings, compare, story};
use testing::links::open;

fn run(story: &str, settings: &str) -> std::rc::Rc<Trace> {
    open(&format!("story={story}&{settings}")).script.main.trace.clone()
}

fn failure(settings: &str) -> std::rc::Rc<Trace> {
    run("detach-on-node-failure", &format!("force-delete-at=never&{settings}"))
}

fn limits(settings: &str) -> std::rc::Rc<Trace> {
    run("attach-limits", settings)
}

fn times(trace: &Trace, what: What) -> Vec<i32> {
    let changes =
        trace.changes.iter().filter(|change| change.what == what && change.at.time >= Time::ZERO);
    changes.map(|change| change.at.time.as_seconds()).collect()
}

/// Every Node is in one zone, and the first `down` of them fall silent.
fn outage(nodes: usize, down: usize) -> Trace {
    let mut scenario = Scenario::new(Config::default());
    for number in 1..=nodes {
        scenario.at(Time::seconds(-10), add_node(&format!("node-{number}"), HOME_ZONE));
    }
    for number in 1..=down {
        scenario.at(Time::ZERO, stories::run(&format!("cut-off node-{number}")));
    }
    simulate(&scenario)
}

fn waits(trace: &Trace, moment: Moment) -> Vec<String> {
    let situation = Situation::at(trace, moment);
    situation.diagnose_pods().iter().map(|diagnosis| situation.sentence(diagnosis)).collect()
}

#[test]
fn the_grace_period_depends_on_the_release() {
    assert_eq!(times(&failure(""), What::NodeNotReady), [53]);
    assert_eq!(times(&failure("kubernetes=1.31"), What::NodeNotReady), [43]);
}

#[test]
fn tainting_is_rate_limited_and_stops_in_a_mass_failure() {
    assert_eq!(times(&outage(5, 2), What::TaintedUnreachable), [53, 63]);
    assert_eq!(times(&outage(6, 3), What::TaintedUnreachable), [53, 63, 73]);
    assert_eq!(times(&outage(5, 3), What::TaintedUnreachable), [0; 0]);
    assert_eq!(times(&outage(2, 2), What::TaintedUnreachable), [0; 0]);
}

#[test]
fn a_toleration_delays_eviction_until_the_taint_comes_off() {
    assert_eq!(times(&failure("toleration=30"), What::PodTerminating), [83]);
    assert_eq!(times(&failure("recover-at=200"), What::PodTerminating), [0; 0]);
    assert_eq!(times(&failure("node-delete-at=340"), What::PodTerminating), [353]);
}

#[test]
fn pod_gc_needs_a_node_that_is_not_ready_or_long_gone() {
    assert_eq!(times(&failure("taint-at=20"), What::PodGone), [70]);
    assert_eq!(times(&failure("taint-at=100"), What::PodGone), [110]);
    assert_eq!(times(&failure("node-delete-at=100"), What::PodGone), [150]);
}

#[test]
fn a_replica_set_replaces_at_once_and_a_stateful_set_waits_for_the_name() {
    assert_eq!(times(&failure("force-delete-at=420"), What::PodCreated), [353]);
    assert_eq!(
        times(&failure("force-delete-at=420&workload=statefulset"), What::PodCreated),
        [420]
    );
}

#[test]
fn a_stateful_sets_new_pod_escapes_a_late_force_delete() {
    let trace = failure("workload=statefulset&taint-at=100&force-delete-at=420");
    assert_eq!(times(&trace, What::PodGone), [110]);
    assert!(trace.state(trace.end()).cluster.pod(Uid(2)).unwrap().ready);
}

#[test]
fn the_six_minutes_run_from_the_pods_removal() {
    assert_eq!(times(&failure("force-delete-at=20"), What::DetachForcedByTimeout), [380]);
    assert_eq!(times(&failure(""), What::DetachForcedByTimeout), [0; 0]);
    assert_eq!(times(&failure("force-delete-at=20&force-detach=off"), What::Detached), [0; 0]);
}

#[test]
fn only_a_live_writer_puts_the_data_at_risk() {
    for way in ["force-delete-at=420", "taint-at=100"] {
        assert_eq!(times(&failure(way), What::DataAtRisk).len(), 1, "{way}");
        assert_eq!(
            times(&failure(&format!("{way}&lost=power")), What::DataAtRisk),
            [0; 0],
            "{way}"
        );
    }
    assert_eq!(times(&failure("recover-at=420"), What::DataAtRisk), [0; 0]);
}

#[test]
fn a_slot_is_held_by_its_attachment_from_1_32() {
    assert_eq!(times(&limits("detach-takes=40"), What::PodBound), [72]);
    assert_eq!(times(&limits("detach-takes=40&kubernetes=1.31"), What::PodBound), [32]);
}

#[test]
fn a_driver_that_answers_zero_sets_no_ceiling() {
    let mut scenario = Scenario::new(Config::default());
    let machine = MachineType { max_volumes: 0, ..MachineType::default() };
    scenario.at(Time::ZERO, Action::AddNode { name: "node-1".into(), zone: HOME_ZONE, machine });
    let trace = simulate(&scenario);
    let entry = &trace.state(trace.end()).cluster.csi_nodes[0].drivers[0];
    assert_eq!(entry.count, None);
}

#[test]
fn the_load_stays_as_nodes_and_slots_are_added() {
    for more in ["nodes=4", "ceiling=9", "ceiling=m5.large"] {
        assert_eq!(times(&limits(more), What::PodBound), [0], "{more}");
    }
}

#[test]
fn an_m5_takes_26_volumes_whatever_the_scheduler_believes() {
    let m5 = |settings| run("wrong-ceiling", settings);
    let trace = m5("reported=39&claims=27");
    assert_eq!(times(&trace, What::Attached).len(), 26);
    assert_eq!(
        trace.first(&[What::AttachFailed], Key::Any).unwrap().about.volume.as_deref(),
        Some("pv-web-27")
    );
    assert_eq!(times(&m5("reported=25&claims=25"), What::PodRunning), [5]);
    assert_eq!(times(&m5("reported=25&claims=26"), What::PodBound), [0; 0]);
}

#[test]
fn a_failed_attach_backs_off_and_its_pod_is_never_moved() {
    let trace = run("wrong-ceiling", "attach-takes=0");
    assert_eq!(times(&trace, What::AttachFailed), [0, 1, 3, 7, 15, 31, 63, 127, 255, 511]);
    assert_eq!(times(&trace, What::PodBound), [0]);
}

#[test]
fn the_refresh_corrects_the_count_and_from_1_34_fails_the_pod() {
    let refreshed = |version| {
        run(
            "wrong-ceiling",
            &format!("reported=26&load=24&claims=2&interfaces=1&refresh=on&kubernetes={version}"),
        )
    };
    let outcome = |version| {
        [What::CsiNodeWritten, What::PodFailed, What::PodRunning]
            .map(|what| times(&refreshed(version), what))
    };
    assert!(outcome("1.32").iter().all(Vec::is_empty));
    assert_eq!(outcome("1.33"), [vec![30], vec![], vec![]]);
    assert_eq!(outcome("1.34"), [vec![30], vec![123], vec![138]]);
}

#[test]
fn kubectl_prints_the_models_objects() {
    let trace = failure("");
    let print = |listing: Listing| listing.print(&trace, trace.at(Time::seconds(400)));
    assert_eq!(
        print(Listing::Pods),
        [
            "NAME    READY   STATUS              RESTARTS   AGE",
            "web-a   1/1     Terminating         0          16m",
            "web-b   0/1     ContainerCreating   0          47s",
        ]
    );
    assert!(print(Listing::Nodes)[1].starts_with("node-1   NotReady"));
    assert!(print(Listing::VolumeAttachments)[1].ends_with("pv-web   node-1   true       16m"));
    assert!(print(Listing::Events).last().unwrap().ends_with("already used by pod(s) web-a"));
}

#[test]
fn a_wait_names_what_it_waits_for_and_its_clock() {
    let trace = failure("force-delete-at=420");
    let first = |seconds| {
        let moment = trace.at(Time::seconds(seconds));
        waits(&trace, moment)[0].replace('\u{a0}', " ")
    };
    assert_eq!(
        first(100),
        "web-a is bound to node-1, which is silent. The toleration runs out in 4 min 13 s."
    );
    assert_eq!(
        first(400),
        "web-b waits for pv-web, which web-a still holds on node-1. No clock will end this."
    );
    assert_eq!(
        first(480),
        "web-b waits for pv-web, whose unmount node-1 has not confirmed. \
         The force-detach clock ends in 5 min."
    );
}

#[test]
fn causes_lead_back_to_the_failure() {
    let trace = failure("");
    let chain = chain(&trace, trace.end(), &Object::Pod("web-a".into()));
    assert_eq!(
        chain.iter().map(|(_, words)| words).collect::<Vec<_>>(),
        [
            "node-1 was cut off from the network",
            "The grace period ended, so node-1 became NotReady",
            "node-1 was tainted unreachable",
            "The taint evicted web-a",
        ]
    );
}

#[test]
fn a_deleted_bare_pod_is_said_to_be_gone_for_good() {
    let trace = limits("");
    let stopping = trace.at(Time::seconds(31));
    let is_foreseen =
        waits(&trace, stopping).iter().any(|sentence| sentence.contains("gone for good"));
    assert!(
        is_foreseen
            && state_of(&trace, trace.end(), &Object::Pod("db-24".into()))
                .starts_with("gone for good")
    );
    let replaced = failure("taint-at=100");
    assert_eq!(
        state_of(&replaced, replaced.end(), &Object::Pod("web-a".into())),
        "gone from the API"
    );
}

#[test]
fn the_outcome_stands_beside_the_defaults() {
    let story = story("detach-on-node-failure").unwrap();
    let outcome = |settings: Settings| (story.outcome)(&simulate(&(story.scenario)(&settings)));
    let beside = |change| {
        compare(
            outcome(testing::links::changed(&story.defaults(), &[change])),
            Some(outcome(story.defaults())),
        )
    };
    assert_eq!(beside(("taint-at", "100")), "Running after 2:05, not 13:15.");
    assert!(
        beside(("force-detach", "off"))
            .starts_with("Never: nothing is left that would free the disk.")
    );
}
