//! Step 7: each change that one might try, run through the model with no Pod deleted.
//!
//! `script::words` explains the markup in the text, such as `[words](subject)`.

use model::cluster::Time;
use model::phrases::plural;
use model::sim::{MachineType, Scenario, Trace, simulate};
use report::{Listing, slots};
use scene::{Count, Tally, Verdicts};
use script::QuestionChoice;

use super::narration::layout;
use super::setup::{self, CLAIMS, DELETE_AT, MAX_CEILING, NODES, REREGISTER_AT, TurningPoints};
use crate::moments::before_trouble;
use crate::writer::Answer;
use crate::{Settings, Writer};

const NODE_ADDED_AT: Time = Time::seconds(10);

struct Remedy {
    label: &'static str,
    scenario: Scenario,
    /// These are the beat's words, up to where they say what becomes of web-0.
    opening: String,
}

pub fn narrate(writer: &mut Writer, _: &Trace, settings: &Settings) {
    let base = settings.with(DELETE_AT, Vec::new()).with(REREGISTER_AT, None);
    let untouched = simulate(&setup::scenario(&base));
    let is_stuck = TurningPoints::of(&untouched).running.is_none();
    writer.listing = Listing::Pods;
    writer.layout = layout(Count::Held, Verdicts::All);
    try_remedy(writer, "Try 1 of 4", fewer_claims(&base, &untouched, is_stuck), is_stuck);
    try_remedy(writer, "Try 2 of 4", another_node(&base), is_stuck);
    try_remedy(writer, "Try 3 of 4", more_slots(&base), is_stuck);
    let cpu_helps = try_remedy(writer, "Try 4 of 4", more_cpu(&base), is_stuck);
    if is_stuck {
        ask_whether_cpu_helps(writer, cpu_helps);
    }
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

fn fewer_claims(base: &Settings, untouched: &Trace, is_stuck: bool) -> Remedy {
    let claims = base.get(CLAIMS);
    let mut most_free = 0;
    for (_, slots) in slots(untouched, before_trouble(untouched), None) {
        let free = slots.limit.map_or(claims, |limit| limit.saturating_sub(slots.held()));
        most_free = most_free.max(free);
    }
    let fewer = most_free.min(claims.saturating_sub(1));
    let count = if fewer == 0 { "no claim".into() } else { fewer.to_string() };
    let opening = if is_stuck {
        format!(
            "The cheapest fix is [fewer claims](Fewer claims): each takes a slot, unless its \
             volume is on that Node already. With {count}"
        )
    } else {
        format!(
            "Left alone, web-0 is not stuck here, so it needs no fix. The cheapest would be [fewer \
             claims](Fewer claims): with {count}"
        )
    };
    Remedy { label: "Fewer claims", scenario: setup::scenario(&base.with(CLAIMS, fewer)), opening }
}

fn another_node(base: &Settings) -> Remedy {
    let number = base.get(NODES) + 1;
    let machine = setup::machine(base);
    let mut scenario = setup::scenario(base);
    scenario.at(NODE_ADDED_AT, setup::add_node(number, &machine));
    let slots = plural(machine.max_volumes, "more slot");
    let opening = format!(
        "[Another Node] brings {slots}, if it is in the volume's zone. With node-{number} added at \
         {NODE_ADDED_AT}"
    );
    Remedy { label: "Another Node", scenario, opening }
}

fn more_slots(base: &Settings) -> Remedy {
    let machine = setup::machine(base);
    let ceiling = machine.max_volumes;
    let max_volumes = (ceiling * 2).max(ceiling + base.get(CLAIMS)).min(MAX_CEILING);
    let advice = if max_volumes > ceiling {
        "Or pick a machine type with [more slots](More slots); a bigger size often has the same \
         ceiling"
    } else {
        "No common machine type has [more slots](More slots) than these"
    };
    Remedy {
        label: "More slots",
        scenario: setup::scenario_on(base, &MachineType { max_volumes, ..machine }),
        opening: format!("{advice}. With {max_volumes} on each Node"),
    }
}

fn more_cpu(base: &Settings) -> Remedy {
    let machine = setup::machine(base);
    let opening = "[More CPU] changes nothing, because CPU was never short. With twice as much";
    Remedy {
        label: "More CPU",
        scenario: setup::scenario_on(base, &MachineType { cpus: machine.cpus * 2, ..machine }),
        opening: opening.into(),
    }
}

/// Ends the sentence with what the model makes of the remedy, and returns whether web-0 runs. A
/// remedy earns a tick or a cross only where web-0 is stuck without it.
fn try_remedy(writer: &mut Writer, caption: &'static str, remedy: Remedy, is_stuck: bool) -> bool {
    let Remedy { label, scenario, opening } = remedy;
    let trace = writer.show_side_run(scenario, caption);
    let points = TurningPoints::of(&trace);
    let runs = points.running.is_some();
    let start = trace.when(points.refused.or(points.created));
    let (end, outcome) = match points.running {
        Some(running) => (running.at, format!("runs at {}", running.at.time)),
        None => (trace.at(NODE_ADDED_AT), "stays Pending".into()),
    };
    if is_stuck {
        writer.say("lever", end, &format!("{opening}, [web-0] {outcome}.")).from(start);
        let outcome = if runs { "runs".into() } else { outcome };
        let time = points.running.map(|running| running.at.time);
        writer.tally(Tally { label, outcome, time, works: Some(runs) });
    } else {
        let text = format!("{opening}, [web-0] {outcome} as well.");
        writer.say("needless-lever", end, &text).from(start);
        writer.tally(Tally { label, outcome: "not needed".into(), time: None, works: None });
    }
    runs
}
