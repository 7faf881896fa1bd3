//! Shapes as SVG elements. The player and the standalone pictures both draw from these attributes.

use super::{Form, Rect, Scene, Shape};

/// To at most two decimals, with no trailing zeros.
pub fn number(value: f32) -> String {
    path("#", &[value])
}

/// Puts a number in place of each `#`. A frame prints hundreds, so `format!` is too slow.
fn path(template: &str, numbers: &[f32]) -> String {
    let (mut path, mut numbers) = (String::with_capacity(template.len() * 8), numbers.iter());
    for letter in template.chars() {
        match if letter == '#' { numbers.next() } else { None } {
            Some(value) => push_number(&mut path, *value),
            None => path.push(letter),
        }
    }
    path
}

fn push_number(text: &mut String, value: f32) {
    let hundredths = (value.abs() * 100.0 + 0.5) as u32;
    if value < 0.0 && hundredths > 0 {
        text.push('-');
    }
    let mut place = 10u32.pow(hundredths.max(100).ilog10());
    while place >= 100 || (place > 0 && !hundredths.is_multiple_of(place * 10)) {
        if place == 10 {
            text.push('.');
        }
        text.push(char::from(b'0' + (hundredths / place % 10) as u8));
        place /= 10;
    }
}

impl Shape {
    pub fn tag(&self) -> &'static str {
        match self.form {
            Form::Text => "text",
            Form::Box => "rect",
            _ => "path",
        }
    }

    pub fn attributes(&self) -> Vec<(&'static str, String)> {
        let Rect { x, y, w, h } = self.rect;
        let mut all = vec![("class", String::from(self.tone.class()) + " " + self.style)];
        let mut add = |name, value| all.push((name, number(value)));
        if self.opacity < 1.0 {
            add("opacity", self.opacity);
        }
        match self.form {
            Form::Text => {
                add("x", x);
                // The baseline. `dominant-baseline` differs between renderers.
                add("y", y + super::text::size(self.style) * 0.35);
            }
            Form::Box => {
                let radius = self.amount.min(w / 2.0).min(h / 2.0);
                for (name, value) in
                    [("x", x), ("y", y), ("width", w), ("height", h), ("rx", radius)]
                {
                    add(name, if matches!(name, "x" | "y") { value } else { value.max(0.0) });
                }
            }
            _ => all.push(("d", self.outline())),
        }
        if self.form == Form::Ring && self.amount < 1.0 {
            let length = w * std::f32::consts::PI;
            all.push(("stroke-dasharray", path("# #", &[length * self.amount, length])));
        }
        all
    }

    fn outline(&self) -> String {
        let Rect { x, y, w, h } = self.rect;
        let (a, b, q) = (w / 2.0, h / 2.0, h / 4.0);
        match self.form {
            Form::Hexagon => path("M# #l# #v#l# #l# #v#z", &[x + a, y, a, q, b, -a, q, -a, -q, -b]),
            Form::Cylinder => {
                let (lid, side) = (w * 0.17, h - w * 0.34);
                let top = y + lid;
                path(
                    "M# #a# # 0 0 1 # 0v#a# # 0 0 1 # 0zm# 0a# # 0 0 1 # 0",
                    &[x, top, a, lid, w, side, a, lid, -w, w, a, lid, -w],
                )
            }
            Form::Ring => path("M# #a# # 0 0 1 0 #a# # 0 0 1 0 #", &[x + a, y, a, a, w, a, a, -w]),
            Form::Link => path("M# #c0 # # # # #", &[x, y, h * 0.9, w, h * 0.1, w, h]),
            Form::Hook => {
                let bend = w.abs().min(h).clamp(0.0, 26.0);
                let turn = bend.copysign(w);
                path("M# #v#q0 # # #h#", &[x, y, h - bend, bend, turn, bend, w - turn])
            }
            Form::Step => {
                let run = w.clamp(0.0, 14.0);
                path("M# #h#c# 0 0 # # #", &[x, y, w - run, run, h, run, h])
            }
            Form::Arrow => {
                let head = 4.0_f32.copysign(w);
                path("M# #h#m# -4l# 4l# 4", &[x, y, w, -head, head, -head])
            }
            Form::Crack => {
                let (zig, drop) = (w * 0.2, h / 5.0);
                let bends =
                    [-zig, drop, 1.5 * zig, drop, -1.5 * zig, drop, zig, drop, -zig / 2.0, drop];
                path("M# #", &[x + a + zig / 2.0, y]) + &path("l# #l# #l# #l# #l# #", &bends)
            }
            Form::Lock => {
                let (bow, top) = (w * 0.28, y + h * 0.42);
                path(
                    "M# #h#v#h#zm# 0v#a# # 0 0 1 # 0v#",
                    &[x, top, w, h * 0.58, -w, a - bow, -h * 0.16, bow, bow, 2.0 * bow, h * 0.16],
                )
            }
            Form::Tick => {
                path("M# #l# #L# #", &[x, y + h * 0.55, w * 0.35, h * 0.35, x + w, y + h * 0.1])
            }
            Form::Cross => path("M# #l# #m0 #l# #", &[x, y, w, h, -h, -w, h]),
            Form::Box | Form::Text => String::new(),
        }
    }
}

impl Scene {
    pub fn view_box(&self) -> String {
        path("0 0 # #", &[self.width, self.height])
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_keep_two_decimals_and_their_sign() {
        let printed = [12.0, 0.05, 1.5, -3.456, -0.001, 100.0, 1020.3].map(super::number);
        assert_eq!(printed, ["12", "0.05", "1.5", "-3.46", "0", "100", "1020.3"]);
    }
}
