//! The track that is being edited, and its history. Every change is a gesture: one named step that can be cancelled while
//! it lasts and undone afterwards. A track is small, so each step keeps the whole of it.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use pitlane_track::{Course, Part, Road, Track, TrackFile};

use super::carry::Anchors;
use super::copies::Copies;

struct Step {
    label: String,
    track: Arc<Track>,
}

struct Gesture {
    label: String,
    before: Arc<Track>,
    course: Arc<Course>,
    /// Made when the road first changes.
    anchors: Option<Anchors>,
    copies: Copies,
}

pub struct Document {
    track: Arc<Track>,
    /// The same, made when it is asked for.
    file: OnceLock<TrackFile>,
    /// `None` when no file holds any state of it.
    saved: Option<Arc<Track>>,
    undo: Vec<Step>,
    redo: Vec<Step>,
    gesture: Option<Gesture>,
    /// The last state that made a course. During a gesture it is a draft, of which only the geometry is current.
    course: Arc<Course>,
    /// The same, perhaps as a draft, and replaced only when something that the renderer builds meshes of has changed, with the track that it
    /// was made from.
    scenery: (Arc<Course>, Arc<Track>),
    /// The pads and props that the scenery leaves out.
    hidden: BTreeSet<Part>,
    /// Why the current state makes no course.
    error: Option<String>,
    revision: u64,
}

impl Document {
    pub fn new(file: TrackFile) -> Self {
        let empty = Arc::new(Course::new("", TrackFile::default()).expect("an empty arena is valid"));
        let track = Arc::new(Track::from(file.clone()));
        // A file of version 1 may have later keys that it does not obey, and the course must have the track's own ways.
        let file = if track.branches.is_empty() && !track.is_stage() { file.into() } else { OnceLock::new() };
        let mut document = Self {
            saved: Some(track.clone()),
            track,
            file,
            undo: Vec::new(),
            redo: Vec::new(),
            gesture: None,
            course: empty.clone(),
            scenery: (empty, Arc::default()),
            hidden: BTreeSet::new(),
            error: None,
            revision: 0,
        };
        document.refresh();
        document
    }

    pub fn track(&self) -> &Track {
        &self.track
    }

    /// The whole track, as it would be saved.
    pub fn file(&self) -> &TrackFile {
        self.file.get_or_init(|| Track::clone(&self.track).into())
    }

    pub fn course(&self) -> &Arc<Course> {
        &self.course
    }

    pub fn scenery(&self) -> &Arc<Course> {
        &self.scenery.0
    }

    pub fn is_mid_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    pub fn is_modified(&self) -> bool {
        self.saved.as_ref().is_none_or(|saved| !Arc::ptr_eq(saved, &self.track) && **saved != *self.track)
    }

    pub(crate) fn shared_track(&self) -> &Arc<Track> {
        &self.track
    }

    /// The road, unless the track as it now is makes none.
    pub(crate) fn road(&self) -> Option<&Road> {
        self.course.road.as_ref().filter(|_| self.error.is_none())
    }

    /// The course from before the gesture, which is what `adjust` starts from.
    pub(crate) fn settled_course(&self) -> Arc<Course> {
        self.gesture.as_ref().map_or(&self.course, |gesture| &gesture.course).clone()
    }

    pub(crate) fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// Rises with each finished change.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn set_saved(&mut self, saved: bool) {
        self.saved = saved.then(|| self.track.clone());
    }

    pub(crate) fn hide(&mut self, hidden: &BTreeSet<Part>) {
        let built_in = || hidden.range(Part::Pad(0)..Part::Marker(0));
        if !self.hidden.iter().eq(built_in()) {
            self.hidden = built_in().copied().collect();
            self.renew_scenery();
        }
    }

    pub fn begin(&mut self, label: &str) {
        self.commit();
        let (before, course) = (self.track.clone(), self.course.clone());
        self.gesture =
            Some(Gesture { label: label.to_owned(), before, course, anchors: None, copies: Copies::default() });
    }

    /// Makes the gesture's whole change anew from where it began. What lies on the road comes along with it.
    pub fn update(&mut self, change: impl FnOnce(&mut TrackFile)) {
        self.adjust(|track| {
            let (version, mut file) = (track.version, TrackFile::from(track.clone()));
            let given = file.version;
            change(&mut file);
            file.version = if file.version == given { version } else { file.version };
            *track = file.into();
        });
    }

    /// `update`, with types for the keys of version 2.
    pub(crate) fn adjust(&mut self, change: impl FnOnce(&mut Track)) {
        let Some(gesture) = &mut self.gesture else { return };
        let mut track = gesture.copies.of(&gesture.before);
        change(&mut track);
        if track.check_limits().is_err() {
            return;
        }
        let mut road = None;
        if !same_road(&track, &gesture.before)
            && let Ok(Some(new)) = road.insert(track.build_road())
        {
            let anchors = gesture.anchors.get_or_insert_with(|| Anchors::new(&gesture.before));
            anchors.carry(&gesture.before, &mut track, new);
        }
        let reshaped = !same_scenery(&track, &self.track);
        gesture.copies.take_back(self.track.clone());
        self.set(Arc::new(track));
        if reshaped {
            let file = if self.track.road.is_empty() { self.file().clone() } else { bare(&self.track).into() };
            let road = road.unwrap_or_else(|| self.track.build_road());
            self.rebuild(road.map(|road| Course::draft("", file, road)));
        }
    }

    /// A gesture that changed nothing leaves no step. After any other, `needs` is true.
    pub fn commit(&mut self) {
        let Some(Gesture { label, before, course, .. }) = self.gesture.take() else { return };
        if before != self.track {
            Arc::make_mut(&mut self.track).update_needs();
            self.file.take();
            self.finish(label, before);
        } else if !Arc::ptr_eq(&course, &self.course) {
            self.build();
        }
    }

    pub fn cancel(&mut self) {
        if let Some(gesture) = self.gesture.take() {
            self.set(gesture.before);
            self.build();
        }
    }

    /// A whole gesture at once.
    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut TrackFile)) {
        self.begin(label);
        self.update(change);
        self.commit();
    }

    /// `edit`, with types for the keys of version 2.
    pub(crate) fn change(&mut self, label: &str, change: impl FnOnce(&mut Track)) {
        self.begin(label);
        self.adjust(change);
        self.commit();
    }

    /// Takes another state whole, as one step. Nothing is carried.
    pub(crate) fn replace(&mut self, label: &str, track: Track) {
        self.commit();
        if track != *self.track {
            let before = self.track.clone();
            self.set(Arc::new(track));
            self.finish(label.to_owned(), before);
        }
    }

    /// The names of the steps that undo and redo would take.
    pub(crate) fn next_steps(&self) -> [Option<&str>; 2] {
        [&self.undo, &self.redo].map(|steps| steps.last().map(|step| step.label.as_str()))
    }

    /// Returns whether there was a step to undo.
    pub fn undo(&mut self) -> bool {
        self.travel(|document| (&mut document.undo, &mut document.redo))
    }

    pub fn redo(&mut self) -> bool {
        self.travel(|document| (&mut document.redo, &mut document.undo))
    }

    fn travel(&mut self, stacks: fn(&mut Self) -> (&mut Vec<Step>, &mut Vec<Step>)) -> bool {
        self.commit();
        let current = self.track.clone();
        let (from, to) = stacks(self);
        let Some(Step { label, track }) = from.pop() else { return false };
        to.push(Step { label, track: current });
        self.set(track);
        self.refresh();
        true
    }

    fn set(&mut self, track: Arc<Track>) {
        (self.track, self.file) = (track, OnceLock::new());
    }

    fn finish(&mut self, label: String, before: Arc<Track>) {
        self.undo.push(Step { label, track: before });
        self.redo.clear();
        self.refresh();
    }

    fn refresh(&mut self) {
        self.revision += 1;
        self.build();
    }

    fn build(&mut self) {
        self.rebuild(self.file().build_road().map(|road| Course::with_road("", self.file().clone(), road)));
    }

    fn rebuild(&mut self, course: Result<Course, String>) {
        match course {
            Ok(course) => (self.course, self.error) = (Arc::new(course), None),
            Err(message) => return self.error = Some(message),
        }
        let ((old, of), new) = (&self.scenery, &self.course);
        if !same_scenery(of, &self.track) || (new.road.is_none() && old.arena != new.arena) {
            self.renew_scenery();
        }
    }

    fn renew_scenery(&mut self) {
        let thinned = (!self.hidden.is_empty()).then(|| {
            let mut track = bare(&self.track);
            track.take_out(&self.hidden);
            track.arena = Some(self.course.arena.as_dvec2().to_array());
            Course::new("", track.into()).ok().map(Arc::new)
        });
        self.scenery = (thinned.flatten().unwrap_or_else(|| self.course.clone()), self.track.clone());
    }
}

/// What the road and the meshes round it are made from.
pub(super) fn bare(track: &Track) -> Track {
    let mut bare = Track::from(TrackFile {
        name: track.name.clone(),
        theme: track.theme.clone(),
        road: track.road.clone(),
        pads: track.pads.clone(),
        props: track.props.clone(),
        pickups: Vec::new(),
        markers: track.markers.clone(),
        unknown: Default::default(),
        ..**track
    });
    (bare.closed, bare.branches) = (track.closed, track.branches.clone());
    bare
}

fn same_road(a: &Track, b: &Track) -> bool {
    (&a.road, &a.branches, a.closed) == (&b.road, &b.branches, b.closed)
}

fn same_scenery(a: &Track, b: &Track) -> bool {
    same_road(a, b) && (&a.pads, &a.props, a.arena, &a.theme, a.seed) == (&b.pads, &b.props, b.arena, &b.theme, b.seed)
}
