//! What the mods have drawn, in words that a test can compare.

use super::drawing::Drawing;
use super::widget::Widget;

pub(super) fn captions(drawing: &Drawing) -> Vec<String> {
    let mut lines: Vec<String> = drawing.widgets.iter().filter_map(caption).collect();
    lines.extend(drawing.prompts.iter().map(|text| format!("prompt {text}")));
    lines.extend(drawing.summary.iter().map(|(text, _)| format!("summary {text}")));
    let counts = [drawing.lines.len(), drawing.looks.len(), drawing.tints.len(), drawing.camera.iter().len()];
    lines.extend(
        ["line", "look", "tint", "camera"]
            .into_iter()
            .zip(counts)
            .flat_map(|(word, count)| vec![word.to_owned(); count]),
    );
    lines.extend(drawing.hidden.iter().map(|part| format!("hide {}", <&str>::from(part))));
    if let Some(results) = &drawing.results {
        lines.push(format!("results {}", results.title.as_deref().unwrap_or_default()).trim_end().to_owned());
        lines.extend(results.rows.iter().map(|(_, name, cells)| format!("row {name} {}", cells.join(" "))));
    }
    lines
}

fn caption(widget: &Widget) -> Option<String> {
    let words: Vec<&str> = match widget {
        Widget::Text { text, .. } => vec!["text", text],
        Widget::Banner { text, .. } => vec!["banner", text],
        Widget::Gauge { label, text, .. } => vec!["gauge", label, text],
        Widget::Button { text, detail, command, .. } => {
            vec!["button", text, detail, if command.is_some() { "" } else { "(disabled)" }]
        }
        Widget::Panel { .. } | Widget::Bar { .. } | Widget::Icon { .. } => return None,
    };
    Some(words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
}
