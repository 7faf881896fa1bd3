//! Progress while the cases run, and the count of those that agree.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use model::cluster::Time;
use serde_json::Value;
use tokio::time::{Instant, sleep};

use crate::api::text;

const PROGRESS_PERIOD: Duration = Duration::from_secs(30);

pub struct Report {
    pub version: String,
    pub timelines: Tally,
    pub scheduling: Tally,
    pub commands: Tally,
    pub scenarios: Tally,
    pub started: Instant,
}

#[derive(Default)]
pub struct Tally {
    pub total: usize,
    /// What the real control plane did, in the recordings' format.
    pub recorded: RefCell<Vec<Value>>,
    pub different: Cell<usize>,
}

impl Tally {
    pub fn of(total: usize) -> Self {
        Self { total, ..Self::default() }
    }

    pub fn add(&self, real: Value, differences: &[String]) {
        let verdict = if differences.is_empty() { "agrees " } else { "DIFFERS" };
        println!("{verdict} {}", text(&real["name"]));
        differences.iter().for_each(|difference| println!("        {difference}"));
        self.different.set(self.different.get() + usize::from(!differences.is_empty()));
        self.recorded.borrow_mut().push(real);
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (done, different) = (self.recorded.borrow().len(), self.different.get());
        write!(f, "{done} of {} done, {} agree, {different} differ", self.total, done - different)
    }
}

impl Report {
    pub fn summary(&self) -> String {
        let elapsed = Time::seconds(self.started.elapsed().as_secs() as i32);
        let tallies = self.tallies().into_iter().filter(|(_, tally)| tally.total > 0);
        let tallies: String = tallies.map(|(label, tally)| format!(" {label}: {tally}.")).collect();
        format!("[{elapsed}] {}.{tallies}", self.version)
    }

    fn tallies(&self) -> [(&str, &Tally); 4] {
        [
            ("Commands", &self.commands),
            ("Timelines", &self.timelines),
            ("Scheduling", &self.scheduling),
            ("Scenarios", &self.scenarios),
        ]
    }

    pub fn all_agree(&self) -> bool {
        self.tallies().iter().all(|(_, tally)| tally.different.get() == 0)
    }

    pub async fn show_progress(&self) -> std::convert::Infallible {
        loop {
            eprintln!("{}", self.summary());
            sleep(PROGRESS_PERIOD).await;
        }
    }
}
