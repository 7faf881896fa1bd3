//! A scene as SVG elements.

use super::dom::{At, Tag, tag};
use super::memo::{Part, memo};
use super::view::View;
use crate::player::Input;
use crate::scene::svg::number;
use crate::scene::{Form, Shape};

pub fn element(shape: &Shape) -> Tag {
    let mut element = tag(shape.tag(), "");
    for (name, value) in &shape.attributes() {
        element = element.attr_named(name, value);
    }
    if shape.form == Form::Text { element.text(&shape.text) } else { element }
}

pub fn stage(view: &View) -> Tag {
    let player = &view.player;
    let (motion, ms) = player.frame();
    let scene = motion.scene(ms, view.stage_width, &mut view.ends.borrow_mut());
    let view_box = scene.view_box();
    let mut picture = tag("svg", "picture")
        .attr(At::ViewBox, &view_box)
        .attr(At::Role, "img")
        .attr(At::AriaLabel, &view.description);
    for shape in scene.shapes.into_iter().filter(|shape| shape.opacity > 0.0) {
        picture = picture.node(memo(Part::Shape(shape)));
    }
    let targets = player.sandbox.as_ref().map(|sandbox| {
        // The desk's list of objects does the same for keyboards and screen readers.
        let mut layer =
            tag("svg", "targets").attr(At::ViewBox, &view_box).state(At::AriaHidden, true);
        for (object, area) in &scene.targets {
            let selected = sandbox.selected.as_ref() == Some(object);
            let mut target = tag("rect", if selected { "selected" } else { "" })
                .attr(At::Rx, "9")
                .attr(At::DataName, object.name());
            for (name, value) in
                [(At::X, area.x), (At::Y, area.y), (At::Width, area.w), (At::Height, area.h)]
            {
                target = target.attr(name, &number(value));
            }
            layer = layer.child(target.on_click(&view.link, Input::Select(Some(object.clone()))));
        }
        layer
    });
    tag("div", "stage").attr(At::Part, "stage").child(picture).maybe(targets)
}
