//! Which column of a table holds what: by its heading, by its place, or as `--columns` says.

use pitlane_files::did_you_mean;

use crate::import::source::quoted;

pub(super) const ADVICE: &str = "--columns says what each column holds, such as --columns x,y,z or --columns _,lat,lon";
const FOOT: f64 = 0.3048;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    X,
    Y,
    Z,
    Longitude,
    Latitude,
    Width,
    Right,
    Left,
}

/// The words for each role, the surest first.
const NAMES: [(Role, &[&str]); 8] = [
    (Role::X, &["x", "easting", "east"]),
    (Role::Y, &["y", "northing", "north"]),
    (Role::Z, &["elevation", "altitude", "ele", "elev", "alt", "height", "z"]),
    (Role::Longitude, &["longitude", "lon", "lng", "long"]),
    (Role::Latitude, &["latitude", "lat"]),
    (Role::Width, &["width"]),
    (Role::Right, &["right"]),
    (Role::Left, &["left"]),
];

/// Words for what else is logged. A heading with one is no position or width, even as `Lat Accel`.
const OTHERS: [&str; 37] = [
    "ride",
    "suspension",
    "time",
    "timestamp",
    "date",
    "t",
    "speed",
    "velocity",
    "vel",
    "v",
    "vx",
    "vy",
    "heading",
    "bearing",
    "course",
    "yaw",
    "psi",
    "distance",
    "lap",
    "id",
    "index",
    "name",
    "note",
    "notes",
    "comment",
    "bank",
    "curvature",
    "kappa",
    "acc",
    "accel",
    "acceleration",
    "g",
    "force",
    "gyro",
    "accuracy",
    "error",
    "wheel",
];

/// Each role that a table has, with its column.
pub(super) struct Columns(Vec<(Role, usize)>);

impl Columns {
    pub(super) fn get(&self, role: Role) -> Option<usize> {
        self.0.iter().find(|(known, _)| *known == role).map(|(_, column)| *column)
    }

    pub(super) fn is_used(&self, column: usize) -> bool {
        self.0.iter().any(|(_, used)| *used == column)
    }

    pub(super) fn in_degrees(&self) -> bool {
        self.get(Role::Latitude).is_some() && self.get(Role::Longitude).is_some()
    }

    /// The columns that say how far east and north a point is.
    pub(super) fn position(&self) -> Option<(usize, usize)> {
        self.get(Role::Longitude).zip(self.get(Role::Latitude)).or(self.get(Role::X).zip(self.get(Role::Y)))
    }

    /// Whatever the headings name.
    pub(super) fn named(header: &[String]) -> Self {
        let headings: Vec<Vec<String>> = header.iter().map(|cell| words(cell)).collect();
        let find = |name: &&str| {
            let has_it =
                |column: &usize| headings[*column].iter().any(|word| word == name) && !is_other(&header[*column]);
            (0..header.len()).filter(has_it).min_by_key(|column| headings[*column].len())
        };
        let found = NAMES.iter().filter_map(|(role, names)| Some((*role, names.iter().find_map(find)?)));
        let mut columns = Self(found.collect());
        let has = |role| columns.get(role).is_some();
        let (has_plane, has_sides) = (has(Role::X) && has(Role::Y), has(Role::Right) && has(Role::Left));
        // Beside degrees, x and y are an accelerometer's or a map's, unless they come with widths.
        let in_degrees = columns.in_degrees() && !(has_plane && (has_sides || has(Role::Width)));
        columns.0.retain(|(role, column)| match role {
            Role::X | Role::Y => !in_degrees,
            Role::Z => !(in_degrees && has_plane && headings[*column] == ["z"]),
            Role::Longitude | Role::Latitude => in_degrees,
            Role::Width => !has_sides,
            Role::Right | Role::Left => true,
        });
        // One heading cannot name both, as a title may seem to.
        if columns.position().is_some_and(|(east, north)| east == north) {
            columns.0.clear();
        }
        columns
    }

    /// From the header, which may be empty, and the first row of numbers.
    pub(super) fn guess(header: &[String], first: &[String], notes: &mut Vec<String>) -> Result<Self, String> {
        let mut columns = Self::named(header);
        let start = first.iter().take_while(|cell| cell.is_empty()).count();
        let count = first.len() - start;
        if columns.position().is_none() {
            if ![2, 4].contains(&count) || header.iter().take(start + 2).any(|heading| is_other(heading)) {
                return Err(format!(
                    "{count} columns, and no header that names x and y, or latitude and longitude; {ADVICE}"
                ));
            }
            columns.0.retain(|(role, column)| *role == Role::Z && *column >= start + 2);
            columns.0.extend([(Role::X, start), (Role::Y, start + 1)]);
        }
        let (right, left) = (columns.get(Role::Right), columns.get(Role::Left));
        let is_free = |column: usize| {
            let is_side = [right, left].contains(&Some(column));
            (is_side || !columns.is_used(column)) && !header.get(column).is_some_and(|heading| is_other(heading))
        };
        if right.is_some() && left.is_some() {
            Ok(columns)
        } else if count == 4 && !columns.in_degrees() && is_free(start + 2) && is_free(start + 3) {
            if !header.is_empty() {
                notes.push(format!("the last two columns are taken for the widths to the right and left; {ADVICE}"));
            }
            columns.0.retain(|(role, _)| ![Role::Right, Role::Left].contains(role));
            columns.0.extend([(Role::Right, start + 2), (Role::Left, start + 3)]);
            Ok(columns)
        } else if right.or(left).is_some() && columns.get(Role::Width).is_none() {
            Err(format!("the header must name both right and left, or width; {ADVICE}"))
        } else {
            Ok(columns)
        }
    }

    /// From the value of `--columns`.
    pub(super) fn given(list: &str, header: &[String]) -> Result<Self, String> {
        let mut columns = Self(Vec::new());
        for (place, entry) in list.split(',').map(str::trim).enumerate().filter(|(_, x)| !["", "_"].contains(x)) {
            let (name, heading) = entry.split_once('=').map_or((entry, None), |(a, b)| (a.trim(), Some(b.trim())));
            let (role, _) = NAMES
                .iter()
                .find(|(_, names)| names.contains(&&*name.to_lowercase()))
                .ok_or_else(|| format!("{} is none of x, y, z, lat, lon, width, right, left and _", quoted(name)))?;
            let column = heading.map_or(Ok(place), |heading| {
                let by_heading = header.iter().position(|cell| cell.to_lowercase() == heading.to_lowercase());
                by_heading.or_else(|| heading.parse::<usize>().ok()?.checked_sub(1)).ok_or_else(|| {
                    let hint = did_you_mean(heading, header.iter().map(|cell| pitlane_files::printable(cell)));
                    format!("no column is headed {}{hint}", quoted(heading))
                })
            })?;
            if columns.get(*role).is_some() {
                return Err(format!("{} is given twice", quoted(name)));
            }
            columns.0.push((*role, column));
        }
        let count = |roles: &[Role]| roles.iter().filter_map(|role| columns.get(*role)).count();
        if columns.position().is_none() || count(&[Role::X, Role::Y, Role::Longitude, Role::Latitude]) != 2 {
            Err("it must name either x and y, or lat and lon".into())
        } else if count(&[Role::Right, Role::Left]) == 1 {
            Err("it must name both right and left, or width".into())
        } else {
            Ok(columns)
        }
    }
}

/// The metres in the unit that a heading names.
pub(super) fn unit(heading: &str) -> f64 {
    if words(heading).iter().any(|word| word == "ft" || word == "feet") { FOOT } else { 1.0 }
}

fn is_other(heading: &str) -> bool {
    words(heading).iter().any(|word| OTHERS.contains(&word.as_str()))
}

/// In lower case. A capital after a small letter starts a word, as in `posX`.
fn words(heading: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for c in heading.chars() {
        spaced.extend((c.is_uppercase() && last.is_lowercase()).then_some(' ').into_iter().chain(c.to_lowercase()));
        last = c;
    }
    spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
