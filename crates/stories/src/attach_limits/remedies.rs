//! Step 7: each change that one might try, run through the model with no Pod deleted.
//!
//! `script::words` explains the markup in the text, such as `[words](subject)`.

use model::cluster::Time;
use model::phrases::plural;
use model::sim::{MachineType, Scenario, Trace, simulate};
use report::{Listing, slots};
use scene::{Card, SchedulerView, SlotsView, Tally};
use script::QuestionChoice;

use super::frames::{scheduling, show_slot_of_web, whole_cluster};
use super::setup::{self, CLAIMS, MAX_CEILING, NODES, TurningPoints};
use crate::moments::before_trouble;
use crate::web_app::NODE_1;
use crate::writer::Answer;
use crate::{Run, Settings, Writer};

const NODE_ADDED_AT: Time = Time::seconds(10);
/// The Pod whose claims are merged has more of them than any Node has free slots.
const MANY_CLAIMS: u32 = 4;
const FEW_FREE_SLOTS: u32 = 2;

struct Remedy {
    label: &'static str,
    supposing: &'static str,
    run: Run,
    card: Card,
    /// These are the beat's words, up to where they say what becomes of web-0.
    opening: String,
}

pub fn narrate(writer: &mut Writer, _: &Trace, settings: &Settings) {
    let base = setup::left_alone(settings);
    let untouched = simulate(&setup::scenario(&base));
    let is_stuck = TurningPoints::of(&untouched).running.is_none();
    let remedies = [another_node(&base), more_slots(&base), more_cpu(&base)];
    writer.listing = Listing::Pods;
    writer.layout = whole_cluster(Card::Slots);
    writer.keep_for_links(with_fewer_claims(&base, &untouched), "web-0 has fewer claims");
    for remedy in &remedies {
        writer.number(&remedy.run);
    }

    merge_claims(writer, &base);
    let mut cpu_helps = false;
    for remedy in remedies {
        cpu_helps = try_remedy(writer, remedy, is_stuck);
    }
    if is_stuck {
        ask_whether_cpu_helps(writer, cpu_helps);
    }
}

fn merge_claims(writer: &mut Writer, base: &Settings) {
    let nearly_full = setup::nearly_full(base, FEW_FREE_SLOTS);
    let many = setup::scenario(&nearly_full.with(CLAIMS, MANY_CLAIMS));
    let trace = &writer.show_side_run(many, "web-0 has four claims");
    scheduling(writer, trace, SchedulerView::Count(NODE_1.into()), SlotsView::AllTried);
    let text = "Four claims take [four slots](new disk), all on one Node. So [web-0] is stuck even \
        where every Node has a slot free.";
    writer.say("four-claims", trace.when(TurningPoints::of(trace).refused), text);

    let one = setup::scenario(&nearly_full.with(CLAIMS, 1));
    let trace = &writer.show_side_run(one, "its claims are merged");
    let points = TurningPoints::of(trace);
    let running = trace.when(points.running);
    show_slot_of_web(writer, trace, running);
    let text = format!(
        "[Merge them](Merge claims) into one claim, with a folder for each use. That takes one \
         slot, and [web-0] runs at {}.",
        running.time
    );
    writer.say("merged", running, &text).from(trace.when(points.created));
    writer.tally(Tally { label: "Merge claims", works: true });
}

fn ask_whether_cpu_helps(writer: &mut Writer, helps: bool) {
    let prompt = "Instead, give every Node twice the CPU. Does web-0 run?";
    let choices = &[
        QuestionChoice {
            label: "Yes, at once",
            if_wrong: "CPU is counted by another filter, which web-0 has passed all along.",
        },
        QuestionChoice {
            label: "Yes, after five minutes",
            if_wrong: "The scheduler does try again every five minutes, but it finds the same full \
                       slots.",
        },
        QuestionChoice { label: "No", if_wrong: "It does run in this cluster." },
    ];
    writer.ask(prompt, choices, if helps { Answer::First } else { Answer::Third });
}

fn with_fewer_claims(base: &Settings, untouched: &Trace) -> Scenario {
    let claims = base.get(CLAIMS);
    let mut most_free = 0;
    for (_, slots) in slots(untouched, before_trouble(untouched), None) {
        let free = slots.limit.map_or(claims, |limit| limit.saturating_sub(slots.held()));
        most_free = most_free.max(free);
    }
    setup::scenario(&base.with(CLAIMS, most_free.min(claims.saturating_sub(1))))
}

fn another_node(base: &Settings) -> Remedy {
    let number = base.get(NODES) + 1;
    let machine = setup::machine(base);
    let mut scenario = setup::scenario(base);
    scenario.at(NODE_ADDED_AT, setup::add_node(number, &machine));
    let slots = plural(machine.max_volumes, "more slot");
    Remedy {
        label: "A Node",
        supposing: "you add a Node",
        run: Run::of(scenario),
        card: Card::Slots,
        opening: format!(
            "Another Node brings {slots}, if it is in the disk's zone. With node-{number} added at \
             {NODE_ADDED_AT}"
        ),
    }
}

fn more_slots(base: &Settings) -> Remedy {
    let machine = setup::machine(base);
    let ceiling = machine.max_volumes;
    let max_volumes = (ceiling * 2).max(ceiling + base.get(CLAIMS)).min(MAX_CEILING);
    let advice = if max_volumes > ceiling {
        "Or pick a machine type with a higher ceiling, which a bigger size does not always have"
    } else {
        "No common machine type has a higher ceiling than this"
    };
    Remedy {
        label: "Higher ceiling",
        supposing: "the ceiling is higher",
        run: Run::of(setup::scenario_on(base, &MachineType { max_volumes, ..machine })),
        card: Card::Slots,
        opening: format!("{advice}. With [{max_volumes} on each Node](slots)"),
    }
}

fn more_cpu(base: &Settings) -> Remedy {
    let machine = setup::machine(base);
    Remedy {
        label: "More CPU",
        supposing: "you double the CPU",
        run: Run::of(setup::scenario_on(base, &MachineType { cpus: machine.cpus * 2, ..machine })),
        card: Card::Gauges,
        opening:
            "[More CPU](gauges) changes nothing, because CPU was never short. With twice as much"
                .into(),
    }
}

/// Ends the sentence with what the model makes of the remedy, and returns whether web-0 runs. A
/// remedy earns a tick or a cross only where web-0 is stuck without it.
fn try_remedy(writer: &mut Writer, remedy: Remedy, is_stuck: bool) -> bool {
    let Remedy { label, supposing, run, card, opening } = remedy;
    writer.show(&run, supposing);
    writer.layout = whole_cluster(card);
    let points = TurningPoints::of(&run.trace);
    let runs = points.running.is_some();
    let (end, outcome) = match points.running {
        Some(running) => (running.at, format!("runs at {}", running.at.time)),
        None => (run.trace.at(NODE_ADDED_AT), "stays Pending".into()),
    };
    let start = run.trace.when(points.created);
    if is_stuck {
        writer.say("lever", end, &format!("{opening}, [web-0] {outcome}.")).from(start);
        writer.tally(Tally { label, works: runs });
    } else {
        let text = format!("{opening}, [web-0] {outcome}, as it does with no change.");
        writer.say("needless-lever", end, &text).from(start);
    }
    runs
}
