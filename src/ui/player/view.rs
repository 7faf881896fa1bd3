//! Where each part of the player stands. `static/layout.css` fits that to the screen.

use std::rc::Rc;

use player::{Input, Pace};
use web_sys::{HtmlElement, KeyboardEvent};
use yew::prelude::{
    AttrValue, Callback, Classes, Html, MouseEvent, NodeRef, Properties, classes, component, html,
    use_callback, use_effect_with, use_node_ref,
};

use super::controls::Controls;
use super::glossary::Meaning;
use super::kubectl::kubectl;
use super::notices::Notices;
use super::openers::{Openers, share_button};
use super::panels::Panels;
use super::prompt::prompt;
use super::recap::closing_recap;
use super::stage::layers;
use super::transcript::Transcript;
use super::words::Words;
use crate::ui::browser::{copy, focus_in_place};
use crate::ui::hooks::{use_size, use_ticks};
use crate::ui::host::{HostEvent, Viewport};
use crate::ui::keys;
use crate::ui::same::Same;
use crate::ui::state::{Action, Panel, Session, SharedLink};

/// From this width the panels stand beside the picture. `static/stuckpod.js` has the same figure.
const TWO_COLUMNS_FROM: f32 = 1000.0;

#[derive(PartialEq, Properties)]
pub struct PlayerViewProps {
    pub session: Same<Rc<Session>>,
    pub viewport: Viewport,
    pub compact: bool,
    pub site: Option<AttrValue>,
    pub dispatch: Callback<Action>,
    pub on_host: Callback<HostEvent>,
}

impl PlayerViewProps {
    fn two_columns(&self) -> bool {
        self.viewport.width >= TWO_COLUMNS_FROM && !self.compact && !self.viewport.fullscreen
    }

    fn has_sheet(&self) -> bool {
        !self.two_columns() && self.session.panel.is_some()
    }

    fn offers_more(&self) -> bool {
        let player = &self.session.player;
        !self.compact && !player.options.unattended && player.story.is_some()
    }

    fn shows_recap(&self) -> bool {
        self.offers_more() && self.session.player.has_told_all()
    }

    fn classes(&self) -> Classes {
        classes!(
            "player",
            self.two_columns().then_some("two-columns"),
            self.viewport.fullscreen.then_some("fullscreen"),
            self.has_sheet().then_some("has-sheet"),
            (self.session.panel == Some(Panel::Prompt)).then_some("prompting"),
            self.session.player.sandbox.as_ref().map(|_| "in-charge"),
            self.session.player.asking.map(|_| "asking"),
            self.shows_recap().then_some("recapping"),
        )
    }
}

#[component]
pub fn PlayerView(props: &PlayerViewProps) -> Html {
    let PlayerViewProps { session, viewport, compact, site, dispatch, on_host } = props;
    let (player, story) = (&session.player, session.player.story.map(Same));
    let (root, stage) = (use_node_ref(), use_node_ref());
    let stage_size = use_size(&stage);
    let on_input = use_callback((dispatch.clone(), root.clone()), |input, (dispatch, root)| {
        send(input, dispatch, root);
    });
    let on_fullscreen = use_callback(on_host.clone(), |(), on_host| {
        on_host.emit(HostEvent::ToggleFullscreen);
    });
    let on_term = use_callback(dispatch.clone(), |term, dispatch| {
        dispatch.emit(Action::Define(term));
    });
    let is_watched = viewport.visible && session.term.is_none();
    let pace = if is_watched { player.pace() } else { Pace::Still };
    use_ticks(pace, &on_input);
    // The page hears nothing until there is a picture.
    use_effect_with(
        (stage_size.map(|_| session.status()), on_host.clone()),
        |(status, on_host)| {
            if let Some(status) = status {
                on_host.emit(HostEvent::Status(status.clone()));
            }
        },
    );
    let panels = |beside: bool| {
        let with_kubectl = viewport.fullscreen;
        let (session, on_input) = (session.clone(), &on_input);
        html! { <Panels {session} {beside} {compact} {with_kubectl} {on_input} /> }
    };
    html! {
        <div ref={root} class={props.classes()} role="group" tabindex="0" aria-label={player.script.title.clone()}
            onkeydown={on_key(props)}>
            if !compact {
                <div class="header" part="header">
                    <strong>{ &player.script.title }</strong>
                    <p>{ &player.script.lead }</p>
                </div>
            }
            <div class="card main">
                <div class="screen">
                    if let Some(warning) = &player.script.warning {
                        <p class="warning" part="warning" role="status" tabindex="0">{ warning }</p>
                    }
                    <div ref={stage} class="stage" part="stage">
                        { stage_size.map(|size| layers(player, size, pace != Pace::Still, &on_input)) }
                        if let Some(story) = story.filter(|_| props.shows_recap()) {
                            { closing_recap(&story.recap) }
                        }
                        if let Some(term) = session.term {
                            <Meaning {term} on_term={&on_term} />
                        }
                    </div>
                    <Words
                        session={session.clone()}
                        width={stage_size.map_or(viewport.width, |size| size.width)}
                        offers_more={props.offers_more()}
                        on_term={&on_term}
                        {site}
                        on_input={&on_input}
                    />
                    <Notices
                        notice={player.notice.clone()}
                        newest_set_aside={player.set_aside.len().checked_sub(1)}
                        shared={session.shared.clone()}
                        {dispatch}
                    />
                    <div class="bar">
                        <Controls
                            session={session.clone()}
                            on_input={&on_input}
                            on_fullscreen={viewport.fullscreen_allowed.then_some(on_fullscreen)}
                        />
                        if !compact || player.sandbox.is_some() { { openers(props) } }
                    </div>
                    if props.two_columns() { { prompt(player, &on_input) } } else { { panels(false) } }
                </div>
                if !compact && !viewport.fullscreen { { kubectl(player, &on_input) } }
            </div>
            if props.two_columns() { { panels(true) } }
            // A compact player has it only for print.
            <Transcript {story} script={Same(player.script.clone())} {site} />
        </div>
    }
}

fn openers(props: &PlayerViewProps) -> Html {
    html! {
        <div class="openers">
            <Openers
                open={props.session.panel}
                moves={props.session.player.sandbox.as_ref().map(|run| run.moves().len())}
                has_settings={props.session.player.story.is_some()}
                two_columns={props.two_columns()}
                compact={props.compact}
                with_kubectl={props.viewport.fullscreen}
                dispatch={&props.dispatch}
            />
            { props.site.as_ref().map(|site| share_button(on_share(props, site))) }
        </div>
    }
}

fn send(input: Input, dispatch: &Callback<Action>, root: &NodeRef) {
    // If the step's button kept the focus, Space would start the step again instead of pausing.
    if let (Input::PlayFrom(_), Some(root)) = (&input, root.cast::<HtmlElement>()) {
        focus_in_place(&root);
    }
    dispatch.emit(Action::Input(input));
}

/// A key that is taken has its default prevented, and `static/mounted.js` keeps it from the page.
fn on_key(props: &PlayerViewProps) -> Callback<KeyboardEvent> {
    let (dispatch, on_host) = (props.dispatch.clone(), props.on_host.clone());
    let (is_asking, has_sheet) = (props.session.player.asking.is_some(), props.has_sheet());
    let has_term = props.session.term.is_some();
    Callback::from(move |event: KeyboardEvent| {
        match event.key().as_str() {
            "Escape" if has_term => dispatch.emit(Action::Define(None)),
            "Escape" if has_sheet => dispatch.emit(Action::Show(None)),
            _ if !keys::is_free(&event) => return,
            "f" | "F" => on_host.emit(HostEvent::ToggleFullscreen),
            "Enter" if is_asking => dispatch.emit(Action::Input(Input::Next)),
            key => match Input::for_key(key, event.shift_key()) {
                Some(input) => dispatch.emit(Action::Input(input)),
                None => return,
            },
        }
        event.prevent_default();
    })
}

fn on_share(props: &PlayerViewProps, site: &AttrValue) -> Callback<MouseEvent> {
    let (session, site, dispatch) = (props.session.clone(), site.clone(), props.dispatch.clone());
    Callback::from(move |_| {
        let (url, dispatch) =
            (format!("{site}?{}", session.player.link().query()), dispatch.clone());
        yew::platform::spawn_local(async move {
            let copied = copy(&url).await;
            dispatch.emit(Action::Shared(Some(SharedLink { url, copied })));
        });
    })
}
