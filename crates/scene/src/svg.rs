//! Shapes as SVG elements. The player and the standalone pictures both draw from these attributes.

use std::f32::consts::PI;

use crate::metrics::{FOLD_SIZE, LID_SHARE};
use crate::{Form, Rect, Scene, Shape};

/// Text has its baseline this far under its middle. `dominant-baseline` would spare us the sum,
/// but it differs between renderers.
const BASELINE_EMS: f32 = 0.35;

/// These reserve enough that a frame seldom has to grow a list or a string.
const MOST_ATTRIBUTES: usize = 7;
const CLASS_BYTES: usize = 32;
const BYTES_PER_TEMPLATE_BYTE: usize = 8;

/// Returns the number to at most two decimals, with no trailing zeros.
pub fn number(value: f32) -> String {
    let mut text = String::new();
    push_number(&mut text, value);
    text
}

/// Puts a number in place of each `#`. A frame prints hundreds, so `format!` is too slow.
fn fill_in(template: &str, numbers: &[f32]) -> String {
    let mut text = String::with_capacity(template.len() * BYTES_PER_TEMPLATE_BYTE);
    let mut numbers = numbers.iter();
    for letter in template.chars() {
        if letter == '#'
            && let Some(value) = numbers.next()
        {
            push_number(&mut text, *value);
        } else {
            text.push(letter);
        }
    }
    text
}

fn push_number(text: &mut String, value: f32) {
    let hundredths = (value.abs() * 100.0 + 0.5) as u32;
    if value < 0.0 && hundredths > 0 {
        text.push('-');
    }
    push_digits(text, hundredths / 100);
    let first_decimal = hundredths / 10 % 10;
    let second_decimal = hundredths % 10;
    if first_decimal > 0 || second_decimal > 0 {
        text.push('.');
        push_digits(text, first_decimal);
    }
    if second_decimal > 0 {
        push_digits(text, second_decimal);
    }
}

fn push_digits(text: &mut String, whole: u32) {
    if whole >= 10 {
        push_digits(text, whole / 10);
    }
    text.push(char::from(b'0' + (whole % 10) as u8));
}

impl Scene {
    pub fn view_box(&self) -> String {
        fill_in("0 0 # #", &[self.width, self.height])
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

    /// Returns the shape's classes of `static/picture.css`.
    pub fn classes(&self) -> Vec<&'static str> {
        let mut classes = vec![self.tone.class()];
        classes.extend(self.style.classes());
        classes.retain(|class| !class.is_empty());
        classes
    }

    /// Joins the same classes without making a list, as a frame does this for many shapes.
    fn class_attribute(&self) -> String {
        let mut attribute = String::with_capacity(CLASS_BYTES);
        attribute.push_str(self.tone.class());
        for class in self.style.classes() {
            if !class.is_empty() {
                attribute.push(' ');
                attribute.push_str(class);
            }
        }
        attribute
    }

    pub fn attributes(&self) -> Vec<(&'static str, String)> {
        let Rect { x, y, w, h } = self.rect;
        let mut attributes = Vec::with_capacity(MOST_ATTRIBUTES);
        attributes.push(("class", self.class_attribute()));
        if self.opacity < 1.0 {
            attributes.push(("opacity", number(self.opacity)));
        }
        if let Some(font) = self.font() {
            attributes.push(("x", number(x)));
            attributes.push(("y", number(y + font.size() * BASELINE_EMS)));
        } else if self.form == Form::Box {
            let radius = self.amount.min(w / 2.0).min(h / 2.0);
            attributes.push(("x", number(x)));
            attributes.push(("y", number(y)));
            attributes.push(("width", number(w.max(0.0))));
            attributes.push(("height", number(h.max(0.0))));
            attributes.push(("rx", number(radius.max(0.0))));
        } else {
            attributes.push(("d", path(self.form, self.rect, self.amount)));
        }
        if self.form == Form::Ring && self.amount < 1.0 {
            let circumference = w * PI;
            let dashes = fill_in("# #", &[circumference * self.amount, circumference]);
            attributes.push(("stroke-dasharray", dashes));
        }
        attributes
    }
}

fn path(form: Form, area: Rect, amount: f32) -> String {
    match form {
        Form::Hexagon => hexagon(area),
        Form::Cylinder => cylinder(area),
        Form::Boxes => row(area, amount, square),
        Form::Cylinders => row(area, amount, cylinder),
        Form::Lids => row(area, amount, lid),
        Form::Lid => lid(area),
        Form::Paper => paper(area),
        Form::Ring => ring(area),
        Form::Link => link(area),
        Form::Hook => hook(area),
        Form::Step => step(area),
        Form::Detour => fill_in("M# #v#h#v#", &[area.x, area.y, amount, area.w, area.h - amount]),
        Form::Straight => fill_in("M# #l# #", &[area.x, area.y, area.w, area.h]),
        Form::Arrow => arrow(area),
        Form::Crack => crack(area),
        Form::Tick => tick(area),
        Form::Cross => cross(area),
        Form::Box | Form::Text => String::new(),
    }
}

fn hexagon(Rect { x, y, w, h }: Rect) -> String {
    let across = w / 2.0;
    let side = h / 2.0;
    let slope = side / 2.0;
    let numbers = [x + across, y, across, slope, side, -across, slope, -across, -slope, -side];
    fill_in("M# #l# #v#l# #l# #v#z", &numbers)
}

fn cylinder(Rect { x, y, w, h }: Rect) -> String {
    let radius = w / 2.0;
    let lid = w.min(h) * LID_SHARE;
    let side = h - 2.0 * lid;
    let body = [x, y + lid, radius, lid, w, side, radius, lid, -w];
    let rim = [w, radius, lid, -w];
    fill_in("M# #a# # 0 0 1 # 0v#a# # 0 0 1 # 0z", &body) + &fill_in("m# 0a# # 0 0 1 # 0", &rim)
}

/// While a row grows, its count is not whole, and the last of it is not drawn yet.
fn row(area: Rect, count: f32, draw: fn(Rect) -> String) -> String {
    const GAP_SHARE: f32 = 0.2;
    const MAX_GAP: f32 = 4.0;
    let pitch = area.w / count;
    let first = area.with_width(pitch - (pitch * GAP_SHARE).min(MAX_GAP));
    (0..count as usize)
        .map(|index| draw(Rect { x: area.x + index as f32 * pitch, ..first }))
        .collect()
}

fn square(Rect { x, y, w, h }: Rect) -> String {
    fill_in("M# #h#v#h#z", &[x, y, w, h, -w])
}

fn lid(Rect { x, y, w, h }: Rect) -> String {
    let radius = w / 2.0;
    let depth = w.min(h) * LID_SHARE;
    fill_in(
        "M# #a# # 0 0 1 # 0a# # 0 0 1 # 0",
        &[x, y + depth, radius, depth, w, radius, depth, -w],
    )
}

fn paper(Rect { x, y, w, h }: Rect) -> String {
    let fold = FOLD_SIZE;
    let sheet = [x, y, w - fold, fold, fold, h - fold, -w];
    fill_in("M# #h#l# #v#h#z", &sheet) + &fill_in("m# #h#v#", &[w, fold, -fold, -fold])
}

fn ring(Rect { x, y, w, .. }: Rect) -> String {
    let radius = w / 2.0;
    let numbers = [x + radius, y, radius, radius, w, radius, radius, -w];
    fill_in("M# #a# # 0 0 1 0 #a# # 0 0 1 0 #", &numbers)
}

fn link(Rect { x, y, w, h }: Rect) -> String {
    const FIRST_HANDLE_SHARE: f32 = 0.9;
    const SECOND_HANDLE_SHARE: f32 = 0.1;
    fill_in("M# #c0 # # # # #", &[x, y, h * FIRST_HANDLE_SHARE, w, h * SECOND_HANDLE_SHARE, w, h])
}

fn hook(Rect { x, y, w, h }: Rect) -> String {
    const MAX_BEND: f32 = 26.0;
    let bend = w.abs().min(h).clamp(0.0, MAX_BEND);
    let turn = bend.copysign(w);
    fill_in("M# #v#q0 # # #h#", &[x, y, h - bend, bend, turn, bend, w - turn])
}

fn step(Rect { x, y, w, h }: Rect) -> String {
    const MAX_CURVE_WIDTH: f32 = 14.0;
    let curve = w.clamp(0.0, MAX_CURVE_WIDTH);
    fill_in("M# #h#c# 0 0 # # #", &[x, y, w - curve, curve, h, curve, h])
}

fn arrow(Rect { x, y, w, h }: Rect) -> String {
    const HEAD: f32 = 4.5;
    let length = (w * w + h * h).sqrt().max(1.0);
    let across = w / length * HEAD;
    let down = h / length * HEAD;
    let to_first_barb = [-across - down, across - down];
    let head = [across + down, down - across, down - across, -across - down];
    fill_in("M# #l# #", &[x, y, w, h])
        + &fill_in("m# #", &to_first_barb)
        + &fill_in("l# #l# #", &head)
}

fn crack(area: Rect) -> String {
    const SWING_SHARE: f32 = 0.2;
    const SWINGS: [f32; 5] = [-1.0, 1.5, -1.5, 1.0, -0.5];
    let swing = area.w * SWING_SHARE;
    let drop = area.h / SWINGS.len() as f32;
    let mut path = fill_in("M# #", &[area.cx() + swing / 2.0, area.y]);
    for swings in SWINGS {
        path += &fill_in("l# #", &[swings * swing, drop]);
    }
    path
}

fn tick(Rect { x, y, w, h }: Rect) -> String {
    const START_SHARE: f32 = 0.55;
    const DIP_SHARE: f32 = 0.35;
    const END_SHARE: f32 = 0.1;
    let numbers = [x, y + h * START_SHARE, w * DIP_SHARE, h * DIP_SHARE, x + w, y + h * END_SHARE];
    fill_in("M# #l# #L# #", &numbers)
}

fn cross(Rect { x, y, w, h }: Rect) -> String {
    fill_in("M# #l# #m0 #l# #", &[x, y, w, h, -h, -w, h])
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_keep_two_decimals_and_their_sign() {
        let printed = [12.0, 0.05, 1.5, -3.456, -0.001, 100.0, 1020.3].map(super::number);
        assert_eq!(printed, ["12", "0.05", "1.5", "-3.46", "0", "100", "1020.3"]);
    }
}
