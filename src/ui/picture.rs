//! A scene as SVG elements.

use yew::prelude::*;
use yew::virtual_dom::VChild;

use super::app::View;
use super::dom::{Tag, tag};
use crate::player::Input;
use crate::scene::svg::number;
use crate::scene::{Form, Scene, Shape};

#[derive(Properties, PartialEq)]
struct ShapeProps {
    shape: Shape,
}

/// A component, so that a shape which has not moved costs one comparison.
#[function_component]
fn ShapeView(ShapeProps { shape }: &ShapeProps) -> Html {
    let element = shape
        .attributes()
        .iter()
        .fold(tag(shape.tag(), ""), |tag, (name, value)| tag.attr(name, value));
    if shape.form == Form::Text { element.text(&shape.text) } else { element }.into()
}

fn picture(scene: &Scene, description: &str) -> Tag {
    let mut svg = tag("svg", "picture")
        .attr("viewBox", &scene.view_box())
        .attr("role", "img")
        .attr("aria-label", description);
    for shape in &scene.shapes {
        svg = svg.node(VChild::<ShapeView>::new(ShapeProps { shape: shape.clone() }, None).into());
    }
    svg
}

pub fn stage(view: &View) -> Tag {
    let player = &view.player;
    let (motion, ms) = player.frame();
    let scene = motion.scene(ms, view.stage_width, &mut view.ends.borrow_mut());
    let picture = picture(&scene, &view.description);
    let targets = player.sandbox.as_ref().map(|sandbox| {
        // The desk's list of objects does the same for keyboards and screen readers.
        let mut layer =
            tag("svg", "targets").attr("viewBox", &scene.view_box()).state("aria-hidden", true);
        for (object, area) in &scene.targets {
            let selected = sandbox.selected.as_ref() == Some(object);
            let mut target = tag("rect", if selected { "selected" } else { "" })
                .attr("rx", "9")
                .attr("data-name", object.name());
            for (name, value) in
                [("x", area.x), ("y", area.y), ("width", area.w), ("height", area.h)]
            {
                target = target.attr(name, &number(value));
            }
            layer = layer
                .child(target.on_click(&view.link, Input::Select(Some(object.clone())).into()));
        }
        layer
    });
    tag("div", "stage").attr("part", "stage").child(picture).maybe(targets)
}
