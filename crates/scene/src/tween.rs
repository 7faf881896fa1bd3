//! The pictures between two scenes.

use super::{Form, Scene, Shape, rect};

fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// Rises from 0 to 1 as `share` goes from `start` to `end`.
fn ramp(share: f32, start: f32, end: f32) -> f32 {
    ((share - start) / (end - start)).clamp(0.0, 1.0)
}

fn faded(shape: &Shape, share: f32) -> Shape {
    Shape { opacity: shape.opacity * share, ..shape.clone() }
}

/// Shapes with the same id travel, and the others fade.
pub fn tween(from: &Scene, to: &Scene, progress: f32) -> Scene {
    let share = progress * progress * (3.0 - 2.0 * progress);
    let leave = |old: &Shape| faded(old, 1.0 - ramp(share, 0.0, 0.45));
    let stays = |old: &Shape| to.shapes.iter().any(|new| new.id == old.id);
    // A shape that leaves keeps its depth, by being drawn after the same shape as before.
    let leaving =
        |start: usize| from.shapes[start..].iter().take_while(|old| !stays(old)).map(leave);
    let mut shapes: Vec<Shape> = leaving(0).collect();
    for new in &to.shapes {
        let Some(index) = from.shapes.iter().position(|old| old.id == new.id) else {
            let start = 0.35 + new.lag * 0.5;
            shapes.push(faded(
                new,
                ramp(share, start, start + if new.lag > 0.0 { 0.15 } else { 0.65 }),
            ));
            continue;
        };
        let old = &from.shapes[index];
        if old.text != new.text {
            shapes.extend([leave(old), faded(new, ramp(share, 0.45, 1.0))]);
        } else if (old.tone, old.style) == (new.tone, new.style) {
            shapes.push(moved(old, new, share));
        } else {
            let both = moved(old, new, share);
            // The old look stays whole until the new one covers it, or the shape would blink.
            let late = if new.form == Form::Text { 0.0 } else { 0.5 };
            let under = Shape { tone: old.tone, style: old.style, ..both.clone() };
            shapes.extend([faded(&under, 1.0 - ramp(share, late, 1.0)), faded(&both, share)]);
        }
        shapes.extend(leaving(index + 1));
    }
    // Opacity moves in steps too small to see, so that most frames need not redraw a fading shape.
    shapes.iter_mut().for_each(|shape| shape.opacity = (shape.opacity * 20.0).round() / 20.0);
    Scene { shapes, width: to.width, height: to.height, ..Scene::default() }
}

fn moved(old: &Shape, new: &Shape, share: f32) -> Shape {
    let (a, b) = (old.rect, new.rect);
    Shape {
        rect: rect(
            mix(a.x, b.x, share),
            mix(a.y, b.y, share),
            mix(a.w, b.w, share),
            mix(a.h, b.h, share),
        ),
        amount: mix(old.amount, new.amount, share),
        opacity: mix(old.opacity, new.opacity, share),
        ..new.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Tone;

    fn scene(shapes: &[(u32, f32)]) -> Scene {
        let shape = |&(id, x)| Shape {
            id,
            form: Form::Box,
            rect: rect(x, 0.0, 10.0, 10.0),
            amount: 0.0,
            tone: Tone::Ink,
            style: "",
            text: String::new(),
            opacity: 1.0,
            lag: 0.0,
        };
        Scene { shapes: shapes.iter().map(shape).collect(), ..Scene::default() }
    }

    #[test]
    fn what_stays_travels_and_the_rest_fades() {
        let (from, to) = (scene(&[(1, 0.0), (2, 0.0)]), scene(&[(1, 100.0), (3, 0.0)]));
        let at = |progress| -> Vec<_> {
            tween(&from, &to, progress).shapes.iter().map(|s| (s.id, s.rect.x, s.opacity)).collect()
        };
        assert_eq!(at(0.0), [(1, 0.0, 1.0), (2, 0.0, 1.0), (3, 0.0, 0.0)]);
        assert_eq!(at(0.5)[0], (1, 50.0, 1.0));
        assert_eq!(at(1.0), [(1, 100.0, 1.0), (2, 0.0, 0.0), (3, 0.0, 1.0)]);
    }
}
