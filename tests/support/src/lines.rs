//! Where the lines of a scene run, worked out from the paths that a browser is given.

use scene::{Form, Point, Shape, point};

const POINTS_PER_SEGMENT: usize = 120;

/// Returns points that lie close together along a line, and none for any other shape.
pub fn points_along(shape: &Shape) -> Vec<Point> {
    if !matches!(
        shape.form,
        Form::Link | Form::Hook | Form::Step | Form::Detour | Form::Straight | Form::Arrow
    ) {
        return Vec::new();
    }
    let attributes = shape.attributes();
    let (_, path) = attributes.iter().find(|(name, _)| *name == "d").unwrap();
    let letters = path.matches(char::is_alphabetic);
    let arguments = path.split(char::is_alphabetic).skip(1);

    let mut points = Vec::new();
    let mut pen = point(0.0, 0.0);
    for (letter, arguments) in letters.zip(arguments) {
        let numbers: Vec<f32> = arguments.split(' ').map(|it| it.parse().unwrap()).collect();
        let offsets = match letter {
            "h" => vec![numbers[0], 0.0],
            "v" => vec![0.0, numbers[0]],
            _ => numbers,
        };
        let mut controls = vec![pen];
        controls
            .extend(offsets.chunks(2).map(|offset| point(pen.x + offset[0], pen.y + offset[1])));
        pen = controls[controls.len() - 1];
        if !letter.eq_ignore_ascii_case("m") {
            let shares = (0..=POINTS_PER_SEGMENT).map(|it| it as f32 / POINTS_PER_SEGMENT as f32);
            points.extend(shares.map(|share| on_curve(&controls, share)));
        }
    }
    points
}

/// This is de Casteljau's construction, which serves for straight lines too.
fn on_curve(controls: &[Point], share: f32) -> Point {
    let mut points = [point(0.0, 0.0); 4];
    points[..controls.len()].copy_from_slice(controls);
    for count in (1..controls.len()).rev() {
        for index in 0..count {
            let (a, b) = (points[index], points[index + 1]);
            points[index] = point(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share);
        }
    }
    points[0]
}
