//! `stuckpod render`.

use player::parse_step_among;
use scene::MIN_WIDTH;
use still::{Still, Theme};

use crate::error::{AnyError, CommandError};
use crate::story::{InputArgs, LoadedScript, catalogue};
use crate::terminal;
use crate::timeline::Answer;

const EXAMPLE: &str = "Examples:\n  \
    stuckpod render attach-limits --step 4 --set ceiling=16 > step-4.svg\n  \
    stuckpod render drain.yaml --step 2 > drain.svg";
const MOST_PIXELS: i64 = 8000;

/// Print one step of a story or a scenario as a standalone SVG
#[derive(clap::Args)]
#[command(after_help = EXAMPLE, after_long_help = format!("{EXAMPLE}\n\n{}", catalogue()))]
pub struct RenderArgs {
    #[command(flatten)]
    inputs: InputArgs,
    /// The step, from 1. The picture shows where it ends
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    step: String,
    /// Show this beat of the step instead, from 1, as the player does
    #[arg(long, value_name = "N")]
    beat: Option<usize>,
    #[command(flatten)]
    picture: PictureArgs,
}

#[derive(clap::Args)]
pub struct PictureArgs {
    /// The colours
    #[arg(long, default_value = "light", value_parser = ["light", "dark"])]
    theme: String,
    /// The width in pixels. Below 680 the picture has the layout for phones
    #[arg(long, value_name = "PX", default_value_t = 800, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(MIN_WIDTH as i64..=MOST_PIXELS))]
    width: u16,
}

impl PictureArgs {
    pub fn draw(&self, still: &Still) -> String {
        let theme = if self.theme == "dark" { Theme::Dark } else { Theme::Light };
        still.standalone(self.width.into(), theme)
    }
}

pub fn run(args: &RenderArgs) -> Result<Answer, AnyError> {
    let LoadedScript { script, unmet, .. } = args.inputs.load_script()?;
    let step = parse_step_among(&args.step, script.titles.len())?;
    if !unmet.is_empty() {
        return Ok(Answer { lines: Vec::new(), unmet });
    }
    let beats = script.step(step);
    let count = beats.len();
    let still = match args.beat {
        None => Still::of_step(&script, step),
        Some(beat) if (1..=count).contains(&beat) => {
            Still::of_beat(&script, beats.start + beat - 1)
        }
        Some(beat) => return Err(CommandError::NoSuchBeat { beat, step: step + 1, count }.into()),
    };
    Ok(Answer::of(terminal::lines(&args.picture.draw(&still))))
}
