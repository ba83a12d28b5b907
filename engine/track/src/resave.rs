//! Saves a changed track over the text that it was read from, so that its diff is only what changed, and comments,
//! spelling and the order of keys stay.

use std::collections::BTreeMap;
use std::ops::Range;

use pitlane_files::decode;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::TrackFile;
use crate::limits::LISTS;
use crate::save::inline;

type Patch = (Range<usize>, String);

impl TrackFile {
    /// The bytes to save. An unchanged track gives `original` itself, and a changed one is UTF-8. A file that is not laid
    /// out one entry a line is written afresh.
    pub fn to_json_like(&self, original: &[u8]) -> Vec<u8> {
        let Ok(old) = Self::parse("", original) else { return self.to_json().into_bytes() };
        if old == *self {
            return original.to_vec();
        }
        let faithful = |text: &String| Self::parse("", text.as_bytes()).as_ref() == Ok(self);
        let text = self.patch(&old, &decode(original)).filter(faithful).unwrap_or_else(|| self.to_json());
        if original.windows(2).any(|pair| pair == b"\r\n") { text.replace('\n', "\r\n") } else { text }.into_bytes()
    }

    fn patch(&self, old: &Self, text: &str) -> Option<String> {
        // Comments are blanked in place, so a span in `bare` is the same span in `text`.
        let mut bare = text.to_owned();
        json_strip_comments::strip(&mut bare).ok()?;
        let span = |raw: &RawValue| {
            let start = raw.get().as_ptr().addr() - bare.as_ptr().addr();
            start..start + raw.get().len()
        };
        let values: BTreeMap<String, &RawValue> = serde_json::from_str(&bare).ok()?;
        let end = values.values().map(|raw| span(raw).end).max().filter(|_| bare.trim().contains('\n'))?;
        let (before, mut patches) = (old.to_map(), Vec::<Patch>::new());
        for (key, value) in self.to_map().iter().filter(|(key, value)| before.get(*key) != Some(value)) {
            let entries = value.as_array().filter(|_| LISTS.contains(&key.as_str()));
            let whole = || {
                entries.filter(|entries| !entries.is_empty()).map_or_else(|| inline(value), |entries| lines(entries))
            };
            let Some(raw) = values.get(key) else {
                patches.push((end..end, format!(",\n  {}: {}", Value::from(key.as_str()), whole())));
                continue;
            };
            let spans: Vec<Range<usize>> =
                serde_json::from_str::<Vec<&RawValue>>(raw.get()).unwrap_or_default().into_iter().map(span).collect();
            let within = entries.zip(before[key].as_array()).and_then(|(new, old)| patch_list(text, &spans, old, new));
            patches.extend(within.unwrap_or_else(|| vec![(span(raw), whole())]));
        }
        patches.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut out, mut copied) = (String::new(), 0);
        for (range, replacement) in patches {
            out.extend([text.get(copied..range.start)?, &replacement]);
            copied = range.end;
        }
        Some(out + &text[copied..])
    }
}

fn lines(entries: &[Value]) -> String {
    format!("[\n    {}\n  ]", entries.iter().map(inline).collect::<Vec<_>>().join(",\n    "))
}

/// `spans` are those of the `old` entries. `None` when the list is better written whole.
fn patch_list(text: &str, spans: &[Range<usize>], old: &[Value], new: &[Value]) -> Option<Vec<Patch>> {
    let indent = text[..spans.first()?.start].rsplit_once('\n')?.1;
    if new.is_empty() || !indent.trim().is_empty() {
        return None;
    } else if old.len() == new.len() {
        let changed = (0..old.len()).filter(|index| old[*index] != new[*index]);
        return Some(changed.map(|index| (spans[index].clone(), inline(&new[index]))).collect());
    }
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (removed, added) = (head..old.len() - tail, &new[head..new.len() - tail]);
    let spelt: BTreeMap<String, &str> =
        removed.clone().map(|index| (inline(&old[index]), &text[spans[index].clone()])).collect();
    let added = added.iter().map(inline).map(|entry| spelt.get(&entry).map_or(entry, |text| (*text).to_owned()));
    let start = |index: usize| spans[index].start;
    Some(vec![if tail > 0 {
        (start(removed.start)..start(removed.end), added.map(|entry| format!("{entry},\n{indent}")).collect())
    } else if head > 0 {
        (spans[head - 1].end..spans[old.len() - 1].end, added.map(|entry| format!(",\n{indent}{entry}")).collect())
    } else {
        (start(0)..spans[old.len() - 1].end, added.collect::<Vec<_>>().join(&format!(",\n{indent}")))
    }])
}
