//! Finds the sections that lie near a place on the map.

use glam::{IVec2, Vec3};

pub(super) const CELL: f32 = 24.0;

/// Sections by the row and column of their square, and then by index.
#[derive(Debug)]
pub(super) struct Grid {
    entries: Vec<([i32; 2], u32)>,
    /// The number of the first row, and where each row's entries start.
    rows: (i32, Vec<u32>),
}

fn cell(position: Vec3) -> IVec2 {
    // Without SSE 4.1, `floor` is a call into the C library.
    let (place, whole) = (position.truncate() / CELL, (position.truncate() / CELL).as_ivec2());
    whole.saturating_sub(place.cmplt(whole.as_vec2()).into())
}

impl Grid {
    pub(super) fn new(sections: impl Iterator<Item = (usize, Vec3)>) -> Self {
        let mut entries: Vec<([i32; 2], u32)> = sections
            .map(|(index, position)| (cell(position), index as u32))
            .map(|(at, index)| ([at.y, at.x], index))
            .collect();
        entries.sort_by_key(|([row, column], _)| (i64::from(*row) << 32) + i64::from(*column));
        let [first, last] = [entries.first(), entries.last()].map(|entry| entry.map_or(0, |(square, _)| square[0]));
        let starts =
            (first..=last + 1).map(|row| entries.partition_point(|(square, _)| square[0] < row) as u32).collect();
        Self { entries, rows: (first, starts) }
    }

    /// Those in every square that is within `reach`.
    pub(super) fn near(&self, position: Vec3, reach: f32) -> impl Iterator<Item = usize> + '_ {
        let (low, high, (first, starts)) = (cell(position - reach), cell(position + reach), &self.rows);
        (low.y.max(*first)..=high.y.min(first + starts.len() as i32 - 2)).flat_map(move |y| {
            let row = &self.entries[starts[(y - first) as usize] as usize..starts[(y - first) as usize + 1] as usize];
            let from = row.partition_point(|(square, _)| square[1] < low.x);
            row[from..].iter().take_while(move |(square, _)| square[1] <= high.x).map(|(_, index)| *index as usize)
        })
    }
}
