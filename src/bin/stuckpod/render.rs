use stuckpod::player::parse_step;
use stuckpod::scene::MIN_WIDTH;
use stuckpod::still::{Still, Theme};
use stuckpod::stories::Script;

use crate::story::{Story, catalogue};
use crate::terminal;

const EXAMPLE: &str =
    "Example:\n  stuckpod render attach-limits --step 4 --set ceiling=16 > step-4.svg";
const MOST_PIXELS: i64 = 8000;

/// Print one step of a story as a standalone SVG
#[derive(clap::Args)]
#[command(after_help = EXAMPLE, after_long_help = format!("{EXAMPLE}\n\n{}", catalogue()))]
pub struct Options {
    #[command(flatten)]
    story: Story,
    /// The step, from 1 to 7. The picture shows where it ends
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

pub fn run(options: &Options) -> Result<Vec<String>, String> {
    let (story, settings) = options.story.resolve()?;
    let step = parse_step(&options.step)?;
    let script = Script::new(story, &settings);
    let beats = script.step(step);
    let still = match options.beat {
        None => Still::of_step(story, &script, step),
        Some(beat) if (1..=beats.len()).contains(&beat) => {
            Still::of_beat(story, &script, beats.start + beat - 1)
        }
        Some(beat) => {
            let (step, most) = (step + 1, beats.len());
            return Err(format!("There is no beat {beat}. Step {step} has beats 1 to {most}."));
        }
    };
    Ok(terminal::lines(&options.look.draw(&still)))
}
