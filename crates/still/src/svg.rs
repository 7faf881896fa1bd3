//! A still as SVG text, from the attributes that the player draws with.

use std::collections::BTreeMap;

use model::phrases::escape;
use scene::Shape;
use scene::svg::number;

use super::Still;
use super::style::{Styles, Theme};

fn attributes<'a>(all: impl IntoIterator<Item = (&'a str, impl AsRef<str>)>) -> String {
    all.into_iter().map(|(name, value)| format!(" {name}=\"{}\"", escape(value.as_ref()))).collect()
}

fn element(shape: &Shape, attributes: &str) -> String {
    match shape.tag() {
        "text" => format!("<text{attributes}>{}</text>\n", escape(&shape.text)),
        tag => format!("<{tag}{attributes}/>\n"),
    }
}

fn styled(shape: &Shape, styles: &Styles) -> String {
    let mut all = BTreeMap::from_iter(shape.attributes());
    let classes = all.remove("class").unwrap_or_default();
    all.extend(styles.of(shape.tag(), &classes).into_iter().map(|(name, v)| (name, v.into())));
    element(shape, &attributes(all))
}

impl Still {
    /// For a page that has `tokens.css` and `picture.css`.
    pub fn inline(&self, width: f32) -> String {
        let scene = self.shot.scene(width);
        let shapes = scene.shapes.iter().map(|s| element(s, &attributes(s.attributes())));
        format!(
            "<svg class=\"picture\" viewBox=\"{}\" role=\"img\" aria-label=\"{}\">\n{}</svg>",
            scene.view_box(),
            escape(&self.description()),
            String::from_iter(shapes)
        )
    }

    /// A file that needs nothing else. Beyond the widest layout, the picture is enlarged.
    pub fn standalone(&self, width: f32, theme: Theme) -> String {
        let (scene, styles) = (self.shot.scene(width), Styles::new(theme));
        let root = attributes([
            ("xmlns", "http://www.w3.org/2000/svg".into()),
            ("width", number(width)),
            ("height", number((scene.height * width / scene.width).round())),
            ("viewBox", scene.view_box()),
            ("role", "img".into()),
        ]) + &attributes(styles.of("svg", "picture"));
        let ground = attributes([
            ("width", number(scene.width)),
            ("height", number(scene.height)),
            ("rx", "14".into()),
            ("fill", styles.resolve("var(--card)").into()),
        ]);
        let shapes: String = scene.shapes.iter().map(|shape| styled(shape, &styles)).collect();
        let (title, description) = (escape(&self.title), escape(&self.description()));
        format!(
            "<svg{root}>\n<title>{title}</title>\n<desc>{description}</desc>\n<rect{ground}/>\n{shapes}</svg>\n"
        )
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_stays_text() {
        assert_eq!(super::escape("<a b=\"&lt;\">"), "&lt;a b=&quot;&amp;lt;&quot;&gt;");
    }
}
