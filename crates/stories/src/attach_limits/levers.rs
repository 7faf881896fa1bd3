//! Step 7: each change that one might try, run through the model with no Pod deleted.

use model::cluster::Time;
use model::phrases::plural;
use model::sim::{MachineType, Scenario, Trace, simulate};
use report::{Listing, slots};
use scene::{Count, Tally, Verdicts};

use super::narration::layout;
use super::setup::{self, CLAIMS, DELETE_AT, MAX_CEILING, NODES, REREGISTER_AT, Turns};
use crate::{Beat, Run, Settings, Writer};

/// One change to try.
struct Lever {
    label: &'static str,
    scenario: Scenario,
    /// The beat's words, up to where they say what becomes of web-0.
    opening: String,
}

pub fn write(w: &mut Writer, _: &Trace, settings: &Settings) {
    let base = settings.with(DELETE_AT, Vec::new()).with(REREGISTER_AT, None);
    let untouched = simulate(&setup::scenario(&base));
    let is_stuck = Turns::of(&untouched).running.is_none();
    w.listing = Listing::Pods;
    w.layout(layout(Count::Held, Verdicts::All));
    try_lever(w, "Try 1 of 4", fewer_claims(&base, &untouched, is_stuck), is_stuck);
    try_lever(w, "Try 2 of 4", another_node(&base), is_stuck);
    try_lever(w, "Try 3 of 4", more_slots(&base), is_stuck);
    let beat = try_lever(w, "Try 4 of 4", more_cpu(&base), is_stuck);
    let helps = Turns::of(&beat.run.trace).running.is_some();
    beat.ask("Instead, give every Node twice the CPU. Does web-0 run?", &[
        ("Yes, at once", "CPU is counted by another filter, which web-0 has passed all along."),
        ("Yes, after five minutes", "The scheduler does try again every five minutes, but it finds the same full slots."),
        ("No", "It does run in this cluster."),
    ], is_stuck.then_some(if helps { 0 } else { 2 }));
}

fn fewer_claims(base: &Settings, untouched: &Trace, is_stuck: bool) -> Lever {
    let claims = base.get(CLAIMS);
    let sums = slots(untouched, untouched.at(Time::seconds(-1)), None);
    let free = sums
        .iter()
        .map(|(_, sum)| sum.limit.map_or(claims, |limit| limit.saturating_sub(sum.held())));
    let fewer = free.max().unwrap_or(0).min(claims.saturating_sub(1));
    let count = if fewer == 0 { "no claim".into() } else { fewer.to_string() };
    let opening = match is_stuck {
        true => format!(
            "The cheapest fix is [fewer claims](Fewer claims): each takes a slot, unless its volume is on that Node already. With {count}"
        ),
        false => format!(
            "Left alone, web-0 is not stuck here, so it needs no fix. The cheapest would be [fewer claims](Fewer claims): with {count}"
        ),
    };
    Lever { label: "Fewer claims", scenario: setup::scenario(&base.with(CLAIMS, fewer)), opening }
}

fn another_node(base: &Settings) -> Lever {
    let (number, machine) = (base.get(NODES) + 1, setup::machine(base));
    let mut scenario = setup::scenario(base);
    scenario.at(Time::seconds(10), setup::add_node(number, &machine));
    let opening = format!(
        "[Another Node] brings {}, if it is in the volume's zone. With node-{number} added at 0:10",
        plural(machine.max_volumes, "more slot")
    );
    Lever { label: "Another Node", scenario, opening }
}

fn more_slots(base: &Settings) -> Lever {
    let machine = setup::machine(base);
    let ceiling = machine.max_volumes;
    let max_volumes = (ceiling * 2).max(ceiling + base.get(CLAIMS)).min(MAX_CEILING);
    let advice = match max_volumes > ceiling {
        true => {
            "Or pick a machine type with [more slots](More slots); a bigger size often has the same ceiling"
        }
        false => "No common machine type has [more slots](More slots) than these",
    };
    Lever {
        label: "More slots",
        scenario: setup::scenario_on(base, &MachineType { max_volumes, ..machine }),
        opening: format!("{advice}. With {max_volumes} on each Node"),
    }
}

fn more_cpu(base: &Settings) -> Lever {
    let machine = setup::machine(base);
    Lever {
        label: "More CPU",
        scenario: setup::scenario_on(base, &MachineType { cpus: machine.cpus * 2, ..machine }),
        opening: "[More CPU] changes nothing, because CPU was never short. With twice as much"
            .into(),
    }
}

/// Ends the sentence with what the model makes of the change. It earns a tick or a cross only
/// where web-0 is stuck without it.
fn try_lever<'a>(
    w: &'a mut Writer,
    caption: &'static str,
    lever: Lever,
    is_stuck: bool,
) -> &'a mut Beat {
    let Lever { label, scenario, opening } = lever;
    let run = Run::of(scenario);
    let turns = Turns::of(&run.trace);
    let start = run.trace.when(turns.refused.or(turns.created));
    let (end, outcome) = match turns.running {
        Some(running) => (running.at, format!("runs at {}", running.at.time)),
        None => (run.trace.at(Time::seconds(10)), "stays Pending".into()),
    };
    w.show(&run, caption);
    if is_stuck {
        w.say("lever", end, &format!("{opening}, [web-0] {outcome}.")).from(start);
        w.tally(Tally { label, outcome, works: Some(turns.running.is_some()) })
    } else {
        w.say("needless-lever", end, &format!("{opening}, [web-0] {outcome} as well.")).from(start);
        w.tally(Tally { label, outcome: "not needed".into(), works: None })
    }
}
