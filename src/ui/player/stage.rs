//! A scene as SVG, and the layers over it where a reader picks an object or presses a handle.

use std::cell::RefCell;
use std::rc::Rc;

use player::{Input, Player};
use report::Object;
use scene::svg::number;
use scene::{Ends, Form, Motion, Shape, Size};
use yew::prelude::{Callback, Html, Properties, classes, component, html, use_memo};
use yew::virtual_dom::VTag;

use super::handles::Handles;
use super::on_click;
use crate::ui::class::class_if;
use crate::ui::same::Same;

/// `is_live` is whether time is passing in view, and so whether heartbeats and writes flow.
pub fn layers(player: &Player, size: Size, is_live: bool, on_input: &Callback<Input>) -> Html {
    let (motion, ms) = player.frame();
    let motion = Same(motion.clone());
    let script = Same(player.script.clone());
    html! {
        <>
            <Picture motion={motion.clone()} {ms} {size} {is_live} />
            if let Some(sandbox) = &player.sandbox {
                <Targets {motion} {size} selected={sandbox.selected.clone()} {on_input} />
            } else if !player.current().effects.is_empty() {
                <Handles {script} beat={player.beat} {size} {on_input} />
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct PictureProps {
    motion: Same<Rc<Motion>>,
    ms: i32,
    size: Size,
    is_live: bool,
}

#[component]
fn Picture(PictureProps { motion, ms, size, is_live }: &PictureProps) -> Html {
    let prepared = use_memo((motion.clone(), *size), |(motion, _)| {
        (motion.shot.description(), RefCell::new(Ends::default()))
    });
    let (description, ends) = &*prepared;
    let scene = motion.scene(*ms, size.to_fill(), &mut ends.borrow_mut());
    // The height that it asks for. The screen may give it less, or more.
    let natural = Size::natural(size.width);
    let height = natural.height * size.width / natural.width;
    let view_box = scene.view_box();
    let shapes = scene.shapes.into_iter().filter(|shape| shape.opacity > 0.0).map(|shape| {
        // With keys, a shape that comes or goes leaves the elements of the others as they are.
        let key = u64::from(shape.id) << 32 | u64::from(shape.look());
        html! { <ShapeView {key} {shape} /> }
    });
    html! {
        <svg class={classes!("picture", class_if(*is_live, "live"))} viewBox={view_box}
            height={number(height)} role="img" aria-label={description.clone()}>
            { for shapes }
        </svg>
    }
}

#[derive(PartialEq, Properties)]
struct ShapeProps {
    shape: Shape,
}

/// A component of its own, so that a frame touches only the shapes that have changed.
#[component]
fn ShapeView(ShapeProps { shape }: &ShapeProps) -> Html {
    let mut element = VTag::new(shape.tag());
    for (name, value) in shape.attributes() {
        element.add_attribute(name, value);
    }
    if shape.form == Form::Text {
        element.add_child(shape.text.as_str().into());
    }
    element.into()
}

#[derive(PartialEq, Properties)]
struct TargetsProps {
    motion: Same<Rc<Motion>>,
    size: Size,
    selected: Option<Object>,
    on_input: Callback<Input>,
}

/// For a pointer. The desk's list of objects does the same for keyboards and screen readers.
#[component]
fn Targets(TargetsProps { motion, size, selected, on_input }: &TargetsProps) -> Html {
    let scene = motion.shot.scene_in(size.to_fill());
    html! {
        <svg class="targets" viewBox={scene.view_box()} aria-hidden="true">
            for (object, area) in &scene.targets {
                <rect
                    class={class_if(selected.as_ref() == Some(object), "selected")}
                    data-name={object.name().to_string()}
                    x={number(area.x)} y={number(area.y)}
                    width={number(area.w)} height={number(area.h)} rx="9"
                    onclick={on_click(on_input, Input::Select(Some(object.clone())))}
                />
            }
        </svg>
    }
}
