//! `hud`: messages from any hook, and widgets from `on.draw`.

use glam::{Vec2, Vec3};
use pitlane_sim::{Action, BikeId, Color, Command, Cue, Def, Icon, MAX_BIKES};

use super::drawing::{Drawing, DrawnResults, HudPart};
use super::fx::cue;
use super::records::Figure;
use super::widget::{Anchor, Place, Widget};
use crate::bind::Access::{Draw, Read, Write};
use crate::bind::record::declare as record;
use crate::bind::{Holder, Num, Topic};
use crate::lua::{Checked, Cx, Fault, Stage};

/// For each mod, in one frame.
const MAX_WIDGETS: usize = 1000;
const MAX_COLUMNS: usize = 8;

type Length = Num<0, 4000>;

/// A record with the keys that place a widget.
macro_rules! placed {
    ($(#[doc = $doc:literal])+ $name:ident { $($keys:tt)* }) => {
        record! {
            $(#[doc = $doc])+
            $name {
                $($keys)*
                /// The point of the screen that `x` and `y` count from.
                anchor: Anchor = "top_left",
                /// A point in the world to count from instead.
                over: Option<Vec3>,
                /// To the right.
                x: Num<-4000, 4000> = 0,
                /// Downwards.
                y: Num<-4000, 4000> = 0,
                /// The point of the widget that goes there. By default the same as `anchor`, or "center" with `over`.
                align: Option<Anchor>,
            }
        }

        impl $name {
            fn place(&self) -> Place {
                let align = self.align.unwrap_or(if self.over.is_some() { Anchor::Center } else { self.anchor });
                Place { anchor: self.anchor, over: self.over, offset: Vec2::new(self.x.f32(), self.y.f32()), align }
            }
        }
    };
}

placed! {
    /// A line of text.
    HudText {
        /// Shown as it is: there is no markup.
        text: String,
        /// Its height.
        size: Num<4, 200> = 18,
        /// Its colour.
        color: Color = "#ffffff",
    }
}

placed! {
    /// A plain rectangle, to go behind other widgets.
    HudPanel {
        /// Its width.
        width: Length,
        /// Its height.
        height: Length,
        /// Its colour.
        color: Color = "#0a1020",
        /// 1 is solid.
        opacity: Num<0, 1> = 0.8,
    }
}

placed! {
    /// A bar that fills from the left.
    HudBar {
        /// How full it is, kept to 0 to 1.
        value: f32,
        /// Its width.
        width: Length = 160,
        /// Its height.
        height: Length = 10,
        /// Of the filled part.
        color: Color = "#ffffff",
    }
}

placed! {
    /// A shape, drawn flat.
    HudIcon {
        /// A built-in shape, or a PNG or glTF file of the mod.
        shape: Icon,
        /// Its width and height.
        size: Length = 32,
        /// Its colour. A PNG keeps its own.
        color: Color = "#ffffff",
    }
}

placed! {
    /// A button to click or touch. A press arrives as the rider's input, in the action's `on_press`.
    HudButton {
        /// Its label.
        text: String,
        /// The action that it presses.
        action: Def<Action>,
        /// Passed to `on_press`.
        value: Option<String>,
        /// Smaller text under the label, such as why it is disabled. Without this or `value`, the action's key.
        detail: Option<String>,
        /// Shown beside it while the pointer or the keys' cursor is on it.
        description: Option<String>,
        /// False greys it out.
        enabled: bool = true,
        /// Drawn at its left.
        icon: Option<Icon>,
        /// Of the icon and the edge.
        color: Color = "#19c8ff",
        /// Its width.
        width: Length = 220,
        /// Its height.
        height: Length = 48,
    }
}

record! {
    /// A labelled bar. The gauges of all mods stack above the hull, so none covers another.
    HudGauge {
        /// At its left.
        label: String,
        /// How full it is, kept to 0 to 1.
        value: f32,
        /// At its right, such as the seconds left.
        text: Option<String>,
        /// Drawn beside it.
        icon: Option<Icon>,
        /// Its colour.
        color: Color = "#ffffff",
    }
}

record! {
    /// How a message is shown.
    MessageOptions {
        /// The only bike whose rider sees it.
        to: Option<BikeId>,
        /// Its colour.
        color: Color = "#ffffff",
        /// How long a banner stays.
        seconds: Num<0, 60> = 2,
    }
}

record! {
    /// A colour over the whole view, under the HUD.
    HudTint {
        /// Its colour.
        color: Color = "#000000",
        /// 1 hides the race.
        opacity: Num<0, 1> = 0.5,
    }
}

record! {
    /// A line of a mode's own results.
    ResultRow {
        /// Whose it is, for its name and colour.
        bike: Option<BikeId>,
        /// In place of the bike's, such as a team's.
        name: Option<String>,
        /// One for each column.
        cells: Vec<Figure>,
    }
}

record! {
    /// A mode's own table of results.
    HudResults {
        /// By default it says how the rider has done.
        title: Option<String>,
        /// The headings, of which there may be eight.
        columns: Vec<String>,
        /// From the top, which is first place.
        rows: Vec<ResultRow>,
    }
}

pub(super) fn topic() -> Topic {
    let doc = "The HUD. Lengths are in the units of a screen 720 high, whatever the window's size.";
    let mut api = Topic::new("hud", Holder::Table, doc);
    let plain = || MessageOptions { to: None, color: Color::WHITE, seconds: Num(2.0) };
    api.function(
        Write,
        "feed(text, options)",
        "Adds a line to the feed.",
        move |cx: Cx, text: String, options: Option<MessageOptions>| {
            let MessageOptions { to, color, .. } = options.unwrap_or_else(plain);
            cue(cx, Cue::Feed { text, color, to })
        },
    );
    api.function(
        Read,
        "banner(text, options)",
        "Shows large text at the centre, clear of other banners: for a time, or inside `on.draw` for this frame.",
        move |cx: Cx, text: String, options: Option<MessageOptions>| {
            let MessageOptions { to, color, seconds } = options.unwrap_or_else(plain);
            match cx.host.stage.get() {
                Stage::Drawing if to.is_some_and(|to| to.0 != cx.host.viewer.get()) => Ok(()),
                Stage::Drawing => draw(cx, Widget::Banner { text, color }),
                _ => cue(cx, Cue::Banner { text, color, to, seconds: seconds.f32() }),
            }
        },
    );
    api.function(Draw, "gauge(options)", "Draws a gauge.", |cx: Cx, gauge: HudGauge| {
        let HudGauge { label, value, text, icon, color } = gauge;
        draw(cx, Widget::Gauge { label, text: text.unwrap_or_default(), value: value.clamp(0.0, 1.0), icon, color })
    });
    api.function(Draw, "text(options)", "Draws text.", |cx: Cx, it: HudText| {
        draw(cx, Widget::Text { place: it.place(), text: it.text, size: it.size.f32(), color: it.color })
    });
    api.function(Draw, "panel(options)", "Draws a rectangle.", |cx: Cx, it: HudPanel| {
        draw(
            cx,
            Widget::Panel {
                place: it.place(),
                size: size(it.width, it.height),
                color: it.color,
                opacity: it.opacity.f32(),
            },
        )
    });
    api.function(Draw, "bar(options)", "Draws a bar.", |cx: Cx, it: HudBar| {
        draw(
            cx,
            Widget::Bar {
                place: it.place(),
                size: size(it.width, it.height),
                value: it.value.clamp(0.0, 1.0),
                color: it.color,
            },
        )
    });
    api.function(Draw, "icon(options)", "Draws an icon.", |cx: Cx, it: HudIcon| {
        draw(cx, Widget::Icon { place: it.place(), shape: it.shape, size: it.size.f32(), color: it.color })
    });
    api.function(Draw, "button(options)", "Draws a button.", |cx: Cx, it: HudButton| {
        let (place, size, detail) = (it.place(), size(it.width, it.height), it.detail.unwrap_or_default());
        let command = it.enabled.then(|| Command { action: it.action.id().to_owned(), value: it.value });
        add_to_drawing(cx, |drawing| {
            drawing
                .descriptions
                .extend(it.description.filter(|text| !text.is_empty()).map(|text| (drawing.widgets.len(), text)));
            drawing.widgets.push(Widget::Button {
                place,
                size,
                text: it.text,
                detail,
                icon: it.icon,
                color: it.color,
                command,
            });
        })
    });
    api.function(
        Draw,
        "hide(part)",
        "Leaves out a part of the game's own HUD for this frame. \"all\" is all but \"results\", the table at the end, and \"bike\", \
         the rider's own in the world.",
        |cx: Cx, part: HudPart| add_to_drawing(cx, |drawing| _ = drawing.hidden.insert(part)),
    );
    let doc = "Tells the rider what to do. In braces, a control stands for the key or button that they have for it: `{throttle}`, \
               `{brake}`, `{steer}`, `{fire}`, `{interact}`, `{behind}`, `{rescue}`, or an action's id.";
    api.function(Draw, "prompt(text)", doc, |cx: Cx, text: String| {
        add_to_drawing(cx, |drawing| drawing.prompts.push(text))
    });
    let doc = "Adds a line to the card that the title's menu shows for the mode that is running, such as a trophy.";
    api.function(Draw, "summary(options)", doc, |cx: Cx, it: HudSummary| {
        add_to_drawing(cx, |drawing| drawing.summary.push((it.text, it.icon.map(|icon| (icon, it.color)))))
    });
    api.function(Draw, "tint(options)", "Colours the whole view.", |cx: Cx, it: HudTint| {
        add_to_drawing(cx, |drawing| drawing.tints.push((it.color, it.opacity.f32())))
    });
    api.function(
        Draw,
        "results(options)",
        "Gives the table to show in place of the usual one, once the race is over for this rider.",
        results,
    );
    api
}

record! {
    /// A line on a mode's card.
    HudSummary {
        /// What it says.
        text: String,
        /// Drawn before it.
        icon: Option<Icon>,
        /// Of the icon.
        color: Color = "#ffffff",
    }
}

fn results(cx: Cx, HudResults { title, columns, rows }: HudResults) -> Checked<()> {
    if columns.len() > MAX_COLUMNS || rows.len() > MAX_BIKES {
        return Err(format!("the table is over the limit of {MAX_COLUMNS} columns or {MAX_BIKES} rows").into());
    } else if let Some(index) = rows.iter().position(|row| row.cells.len() != columns.len()) {
        let (cells, columns) = (rows[index].cells.len(), columns.len());
        return Err(format!("row {} has {cells} cells, and the table {columns} columns", index + 1).into());
    }
    let row = |ResultRow { bike, name, cells }| {
        let name = name.or_else(|| Some(cx.world().bike(bike?).name.clone())).unwrap_or_default();
        (bike, name, cells.iter().map(|cell: &Figure| cell.0.to_string()).collect())
    };
    let rows = rows.into_iter().map(row).collect();
    add_to_drawing(cx, |drawing| drawing.results = Some(DrawnResults { title, columns, rows }))
}

fn size(width: Length, height: Length) -> Vec2 {
    Vec2::new(width.f32(), height.f32())
}

fn draw(cx: Cx, widget: Widget) -> Checked<()> {
    add_to_drawing(cx, |drawing| drawing.widgets.push(widget))
}

/// Whatever it is, it counts as one widget.
pub(super) fn add_to_drawing(cx: Cx, add: impl FnOnce(&mut Drawing)) -> Checked<()> {
    let (rules, drawer) = (cx.rules(), cx.host.calls.stack.borrow().first().map_or(cx.vm.index, |hook| hook.vm));
    let mut counts = rules.widget_counts.borrow_mut();
    let count = counts.entry(drawer).or_default();
    if *count >= MAX_WIDGETS {
        return Err(Fault::at_limit(format!("the mod is at its limit of {MAX_WIDGETS} widgets in a frame")).into());
    }
    *count += 1;
    add(&mut rules.drawing.borrow_mut());
    Ok(())
}
