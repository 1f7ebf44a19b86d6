//! A scene as an SVG document.

use plotters_svg::SVGBackend;

use super::{ColorRole, Rect, STEPS_PER_PIXEL, Scene, Theme, paint_scene};

/// plotters-svg divides every font size by this.
const FONT_FACTOR: f64 = 1.24;

/// Renders `scene` on the theme's background, with its title and description as the text alternative.
pub fn render_svg(scene: &Scene, theme: Theme) -> String {
    let Scene { width, height, .. } = *scene;
    let mut with_background = Scene { style: scene.style.clone(), ..Scene::default() };
    with_background.add_polygon(
        &Rect::from_size([0.0; 2], width, height).get_corners(),
        ColorRole::Background,
        1.0,
    );
    with_background.marks.extend_from_slice(&scene.marks);

    let [width_in_steps, height_in_steps] =
        [width, height].map(|pixels| (pixels * STEPS_PER_PIXEL) as u32);
    let mut backend_output = String::new();
    paint_scene(
        &with_background,
        theme,
        &mut SVGBackend::with_string(&mut backend_output, (width_in_steps, height_in_steps)),
        FONT_FACTOR,
    )
    .unwrap_or_else(|_| unreachable!("writing to a string cannot fail"));

    // Replace the backend's opening tag, whose size is in steps rather than pixels.
    let (_, body) =
        backend_output.split_once('>').expect("backend output must start with an <svg> tag");
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width_in_steps} {height_in_steps}\" role=\"img\" stroke-linejoin=\"round\">\n\
         <title>{}</title>\n<desc>{}</desc>{body}",
        escape_xml(&scene.title),
        escape_xml(&scene.description),
    )
}

fn escape_xml(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(char::is_control, " ")
}
