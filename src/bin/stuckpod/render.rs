use player::parse_step_among;
use scene::MIN_WIDTH;
use still::{Still, Theme};

use crate::story::{Inputs, Told, catalogue};
use crate::terminal;
use crate::timeline::Answer;

const EXAMPLE: &str = "Examples:\n  stuckpod render attach-limits --step 4 --set ceiling=16 > step-4.svg\n  \
    stuckpod render drain.yaml --step 2 > drain.svg";
const MOST_PIXELS: i64 = 8000;

/// Print one step of a story or a scenario as a standalone SVG
#[derive(clap::Args)]
#[command(after_help = EXAMPLE, after_long_help = format!("{EXAMPLE}\n\n{}", catalogue()))]
pub struct Options {
    #[command(flatten)]
    inputs: Inputs,
    /// The step, from 1. The picture shows where it ends
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    step: String,
    /// Show this beat of the step instead, from 1, as the player does
    #[arg(long, value_name = "N")]
    beat: Option<usize>,
    #[command(flatten)]
    look: Look,
}

#[derive(clap::Args)]
pub struct Look {
    /// The colours
    #[arg(long, default_value = "light", value_parser = ["light", "dark"])]
    theme: String,
    /// The width in pixels. Below 680 the picture has the layout for phones
    #[arg(long, value_name = "PX", default_value_t = 800, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(MIN_WIDTH as i64..=MOST_PIXELS))]
    width: u16,
}

impl Look {
    pub fn draw(&self, still: &Still) -> String {
        let theme = if self.theme == "dark" { Theme::Dark } else { Theme::Light };
        still.standalone(self.width.into(), theme)
    }
}

pub fn run(options: &Options) -> Result<Answer, String> {
    let Told { script, unmet, .. } = options.inputs.tell()?;
    let step = parse_step_among(&options.step, script.titles.len())?;
    if !unmet.is_empty() {
        return Ok(Answer { lines: Vec::new(), unmet });
    }
    let beats = script.step(step);
    let still = match options.beat {
        None => Still::of_step(&script, step),
        Some(beat) if (1..=beats.len()).contains(&beat) => {
            Still::of_beat(&script, beats.start + beat - 1)
        }
        Some(beat) => {
            let (step, most) = (step + 1, beats.len());
            return Err(format!("There is no beat {beat}. Step {step} has beats 1 to {most}."));
        }
    };
    Ok(Answer { lines: terminal::lines(&options.look.draw(&still)), unmet })
}
