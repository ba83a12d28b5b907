//! The HUD's fonts, colours and brush strokes.

use std::sync::Arc;

use egui::emath::TSTransform;
use egui::{Align2, Color32, FontData, FontFamily, FontId, Pos2, Rect, Sense, Stroke, TextureHandle, Ui, pos2, vec2};
use pitlane_files::printable;
use pitlane_render::Viewport;
use pitlane_sim::{Color, Icon};

pub(crate) const ACCENT: Color32 = Color32::from_rgb(25, 200, 255);
pub(crate) const DIM: Color32 = Color32::from_rgb(170, 188, 214);
pub(crate) const AMBER: Color32 = Color32::from_rgb(255, 190, 50);
pub(crate) const DANGER: Color32 = Color32::from_rgb(255, 72, 84);
pub(crate) const READY: Color32 = Color32::from_rgb(90, 235, 140);
pub(crate) const NIGHT: Color32 = Color32::from_rgb(5, 9, 26);
/// Behind the selected button, and behind what is the player's own in a list.
pub(crate) const SELECTED: Color32 = Color32::from_rgb(10, 118, 186);
pub(crate) const OWN: Color32 = Color32::from_rgb(10, 84, 124);
pub(crate) const PLATE: Color32 = Color32::from_rgba_premultiplied(6, 10, 24, 205);
/// Behind a block of text.
pub(crate) const PANEL: Color32 = Color32::from_rgba_premultiplied(6, 10, 24, 240);
pub(crate) const WHITE: Color32 = Color32::WHITE;
/// Between the HUD and the edge of its view.
pub(super) const MARGIN: f32 = 26.0;
/// The hull's gauge, which the mods' gauges stand on.
pub(super) const HULL_SIZE: egui::Vec2 = vec2(250.0, 54.0);
const HEAVY: &str = "heavy";
/// How far plates lean, for each point of their height.
const SLANT: f32 = 0.18;
/// No view of a split screen has fewer points than this.
const SMALLEST_SCREEN: egui::Vec2 = vec2(980.0, 560.0);

pub(crate) fn install_style(egui: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    fonts.font_data.insert(HEAVY.into(), Arc::new(FontData::from_static(dejavu::sans_condensed::bold_oblique())));
    fonts.font_data.insert("plain".into(), Arc::new(FontData::from_static(dejavu::sans_condensed::regular())));
    let plain = fonts.families.entry(FontFamily::Proportional).or_default();
    plain.insert(0, "plain".into());
    let heavy = std::iter::once(HEAVY.to_owned()).chain(plain.clone()).collect();
    fonts.families.insert(FontFamily::Name(HEAVY.into()), heavy);
    egui.set_fonts(fonts);

    let mut visuals = egui::Visuals::dark();
    (visuals.window_fill, visuals.panel_fill) = (Color32::from_rgb(14, 20, 38), Color32::from_rgb(14, 20, 38));
    visuals.extreme_bg_color = Color32::from_rgb(7, 11, 22);
    visuals.selection.bg_fill = Color32::from_rgb(12, 104, 150);
    visuals.selection.stroke.color = WHITE;
    visuals.widgets.noninteractive.fg_stroke.color = Color32::from_rgb(205, 216, 234);
    visuals.widgets.noninteractive.bg_stroke.color = Color32::from_rgb(40, 52, 82);
    let widgets = &mut visuals.widgets;
    for (widget, lift) in
        [(&mut widgets.inactive, 0), (&mut widgets.open, 10), (&mut widgets.hovered, 20), (&mut widgets.active, 30)]
    {
        widget.bg_fill = Color32::from_rgb(34 + lift / 2, 46 + lift, 78 + lift * 2);
        (widget.weak_bg_fill, widget.fg_stroke.color) = (widget.bg_fill, Color32::from_rgb(232, 240, 252));
    }
    egui.set_theme(egui::Theme::Dark);
    egui.set_visuals(visuals);
    egui.options_mut(|options| options.zoom_with_keyboard = false);
}

pub(crate) fn heavy(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(HEAVY.into()))
}

pub(crate) fn tint(Color([r, g, b]): Color) -> Color32 {
    Color32::from_rgb(r, g, b)
}

pub(crate) fn set_avoids_green(egui: &egui::Context, avoids: bool) {
    egui.data_mut(|data| data.insert_temp(egui::Id::unique("avoids green"), avoids));
}

pub(crate) fn avoids_green(egui: &egui::Context) -> bool {
    egui.data(|data| data.get_temp(egui::Id::unique("avoids green"))).unwrap_or_default()
}

pub(crate) fn without_green(color: Color32) -> Color32 {
    let [r, g, b, a] = color.to_array();
    let [r, g, b] = pitlane_render::without_green([r, g, b].map(f32::from).into()).to_array().map(|it| it as u8);
    Color32::from_rgba_premultiplied(r, g, b, a)
}

pub(crate) struct Pen<'a> {
    ui: &'a Ui,
    pub(crate) painter: egui::Painter,
    /// The room for what it draws.
    pub(crate) screen: Rect,
    /// What the camera's picture fills.
    pub(crate) view: Rect,
    /// From its own points to the window's. `None` unless it has only a part of the window.
    placing: Option<TSTransform>,
}

impl<'a> Pen<'a> {
    pub(crate) fn new(ui: &'a Ui) -> Self {
        let screen = ui.ctx().content_rect();
        Self { ui, painter: ui.painter().clone(), screen, view: screen, placing: None }
    }

    /// Draws into a part of the window as if that were a small screen, so that whatever is anchored to an edge fits.
    pub(crate) fn within<T>(ui: &'a Ui, viewport: Viewport, draw: impl FnOnce(&Self) -> T) -> T {
        let (whole, layer) = (Self::new(ui), ui.layer_id());
        if viewport == Viewport::WHOLE {
            return draw(&whole);
        }
        let size = whole.screen.size() * vec2(viewport.size.x, viewport.size.y);
        let corner = whole.screen.lerp_inside(viewport.corner.to_array());
        let placing = TSTransform::new(corner.to_vec2(), (size / SMALLEST_SCREEN).min_elem().max(0.01));
        let screen = Rect::from_min_size(Pos2::ZERO, size / placing.scaling);
        let painter = egui::Painter::new(ui.ctx().clone(), layer, screen);
        let first = ui.ctx().graphics_mut(|graphics| graphics.entry(layer).next_idx());
        let drawn = draw(&Self { ui, painter, screen, view: screen, placing: Some(placing) });
        ui.ctx().graphics_mut(|graphics| {
            let shapes = graphics.entry(layer);
            shapes.transform_range(first, shapes.next_idx(), placing);
        });
        drawn
    }

    /// The same pen, less some room at the foot of its screen.
    pub(super) fn above(&self, foot: f32) -> Self {
        Self { painter: self.painter.clone(), screen: self.screen.with_max_y(self.screen.bottom() - foot), ..*self }
    }

    /// Whether other views share the window.
    pub(super) fn is_split(&self) -> bool {
        self.placing.is_some()
    }

    fn scale(&self) -> f32 {
        self.placing.map_or(1.0, |placing| placing.scaling)
    }

    /// Heavy text with a shadow, which reads over any scene. Returns where it went.
    pub(crate) fn text(&self, at: Pos2, align: Align2, text: &str, size: f32, color: Color32) -> Rect {
        self.fitted(at, align, text, size, color, self.screen.width())
    }

    /// The same, cut short at `width`.
    pub(crate) fn fitted(&self, at: Pos2, align: Align2, text: &str, size: f32, color: Color32, width: f32) -> Rect {
        // Text is laid out at the size that it ends up with, which keeps it sharp.
        let (scale, font) = (self.scale(), heavy(size.round() * self.scale()));
        let mut job = egui::text::LayoutJob::simple_singleline(printable(text), font, Color32::PLACEHOLDER);
        job.wrap = egui::text::TextWrapping::truncate_at_width(width * scale);
        let galley = self.painter.layout_job(job);
        let rect = align.anchor_size(at, galley.size() / scale);
        let shadow = Color32::from_black_alpha((u16::from(color.a()) * 170 / 255) as u8);
        for (corner, color) in [(rect.min + vec2(0.7, 1.0) * (size / 22.0).max(1.0), shadow), (rect.min, color)] {
            let mut shape = egui::Shape::galley(corner * scale, galley.clone(), color);
            if self.is_split() {
                shape.scale(scale.recip());
            }
            self.painter.add(shape);
        }
        rect
    }

    pub(crate) fn measure(&self, text: &str, size: f32) -> f32 {
        self.painter.layout_no_wrap(printable(text), heavy(size.round() * self.scale()), WHITE).size().x / self.scale()
    }

    /// A leaning rectangle.
    pub(crate) fn plate(&self, rect: Rect, fill: Color32, edge: Stroke) {
        let lean = vec2(rect.height().min(80.0) * SLANT / 2.0, 0.0);
        let corners = vec![
            rect.left_top() + lean,
            rect.right_top() + lean,
            rect.right_bottom() - lean,
            rect.left_bottom() - lean,
        ];
        self.painter.add(egui::Shape::convex_polygon(corners, fill, edge));
    }

    pub(crate) fn bar(&self, rect: Rect, value: f32, color: Color32) {
        self.plate(rect, Color32::from_black_alpha(150), Stroke::NONE);
        if value * rect.width() >= 1.0 {
            self.plate(rect.with_max_x(rect.left() + rect.width() * value), color, Stroke::NONE);
        }
    }

    pub(crate) fn icon(&self, centre: Pos2, size: f32, shape: Icon, color: Color, opacity: f32) {
        const KEPT: usize = 256;
        type Icons = std::collections::BTreeMap<(Icon, [u8; 3], usize), TextureHandle>;
        let pixels = if size > 96.0 { 256 } else { 96 };
        let (egui, [r, g, b, _]) = (self.ui.ctx(), without_green(tint(color)).to_array());
        let color = if avoids_green(egui) { Color([r, g, b]) } else { color };
        let key = (shape, color.0, pixels);
        let id = egui::Id::unique("icons");
        let known = egui.data_mut(|data| data.get_temp_mut_or_default::<Icons>(id).get(&key).cloned());
        let texture = known.unwrap_or_else(|| {
            let image =
                egui::ColorImage::from_rgba_premultiplied([pixels; 2], &pitlane_render::icon(shape, color, pixels));
            let texture = egui.load_texture("icon", image, egui::TextureOptions::LINEAR);
            egui.data_mut(|data| {
                let icons = data.get_temp_mut_or_default::<Icons>(id);
                // A script that animates an icon's colour would otherwise fill the memory.
                if icons.len() >= KEPT {
                    icons.clear();
                }
                icons.insert(key, texture.clone());
            });
            texture
        });
        let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        self.painter.image(
            texture.id(),
            Rect::from_center_size(centre, vec2(size, size)),
            whole,
            WHITE.gamma_multiply(opacity),
        );
    }

    /// It takes no keyboard focus, since Space and the arrows drive.
    pub(crate) fn button(&self, rect: Rect, id: (&str, usize), label: &str) -> egui::Response {
        let placing = self.placing.unwrap_or_default();
        let id = egui::Id::unique((id, placing.translation.x as i32, placing.translation.y as i32));
        let response = self.ui.interact(placing * rect.intersect(self.view), id, Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, label));
        response
    }
}
