//! The track that is being edited, and its history. Every change is a gesture: one named step that can be cancelled while
//! it lasts and undone afterwards. A track is small, so each step keeps the whole of it.

use std::sync::Arc;

use pitlane_track::{Course, Road, TrackFile};

use crate::carry::Anchors;

struct Step {
    label: String,
    file: Arc<TrackFile>,
}

struct Gesture {
    label: String,
    before: Arc<TrackFile>,
    /// Made when the road first changes.
    anchors: Option<Anchors>,
}

pub struct Document {
    file: Arc<TrackFile>,
    /// `None` when no file holds any state of it.
    saved: Option<Arc<TrackFile>>,
    undo: Vec<Step>,
    redo: Vec<Step>,
    gesture: Option<Gesture>,
    /// The last state that made a course. During a gesture only its geometry is current.
    course: Arc<Course>,
    /// The same, but replaced only when something that the renderer builds meshes of has changed.
    scenery: Arc<Course>,
    /// Why the current state makes no course.
    error: Option<String>,
    revision: u64,
}

impl Document {
    pub fn new(file: TrackFile) -> Self {
        let empty = Arc::new(Course::new("", TrackFile::default()).expect("an empty arena is valid"));
        let file = Arc::new(file);
        let (undo, redo, saved) = (Vec::new(), Vec::new(), Some(file.clone()));
        let mut document = Self {
            file,
            saved,
            undo,
            redo,
            gesture: None,
            course: empty.clone(),
            scenery: empty,
            error: None,
            revision: 0,
        };
        document.refresh();
        document
    }

    pub fn file(&self) -> &TrackFile {
        &self.file
    }

    pub fn course(&self) -> &Arc<Course> {
        &self.course
    }

    pub fn scenery(&self) -> &Arc<Course> {
        &self.scenery
    }

    pub fn is_mid_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    pub fn is_modified(&self) -> bool {
        self.saved.as_ref().is_none_or(|saved| !Arc::ptr_eq(saved, &self.file) && **saved != *self.file)
    }

    pub(crate) fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// Rises with each finished change.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn set_saved(&mut self, saved: bool) {
        self.saved = saved.then(|| self.file.clone());
    }

    pub fn begin(&mut self, label: &str) {
        self.commit();
        self.gesture = Some(Gesture { label: label.to_owned(), before: self.file.clone(), anchors: None });
    }

    /// Makes the gesture's whole change anew from where it began. What lies on the road comes along with it.
    pub fn update(&mut self, change: impl FnOnce(&mut TrackFile)) {
        let Some(gesture) = &mut self.gesture else { return };
        let mut file = TrackFile::clone(&gesture.before);
        change(&mut file);
        if file.check_limits().is_err() {
            return;
        }
        let mut road = None;
        if file.road != gesture.before.road
            && let Ok(Some(new)) = road.insert(file.build_road())
        {
            gesture.anchors.get_or_insert_with(|| Anchors::new(&gesture.before)).carry(&gesture.before, &mut file, new);
        }
        let reshaped = !same_geometry(&file, &self.file);
        self.file = Arc::new(file);
        if reshaped {
            self.rebuild(road.unwrap_or_else(|| self.file.build_road()));
        }
    }

    /// A gesture that changed nothing leaves no step.
    pub fn commit(&mut self) {
        let Some(Gesture { label, before, .. }) = self.gesture.take() else { return };
        if before != self.file {
            self.undo.push(Step { label, file: before });
            self.redo.clear();
            self.refresh();
        }
    }

    pub fn cancel(&mut self) {
        if let Some(gesture) = self.gesture.take() {
            self.file = gesture.before;
            self.rebuild(self.file.build_road());
        }
    }

    /// A whole gesture at once.
    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut TrackFile)) {
        self.begin(label);
        self.update(change);
        self.commit();
    }

    /// Takes another state whole, as from the disk, as one step.
    pub(crate) fn replace(&mut self, label: &str, file: TrackFile) {
        self.begin(label);
        self.file = Arc::new(file);
        self.commit();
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
        let current = self.file.clone();
        let (from, to) = stacks(self);
        let Some(Step { label, file }) = from.pop() else { return false };
        to.push(Step { label, file: current });
        self.file = file;
        self.refresh();
        true
    }

    fn refresh(&mut self) {
        self.revision += 1;
        self.rebuild(self.file.build_road());
    }

    fn rebuild(&mut self, road: Result<Option<Road>, String>) {
        match road.map(|road| Course::with_road("", TrackFile::clone(&self.file), road)) {
            Ok(course) => (self.course, self.error) = (Arc::new(course), None),
            Err(message) => self.error = Some(message),
        }
        let (old, new) = (&self.scenery, &self.course);
        if !same_geometry(&old.file, &new.file) || (new.road.is_none() && old.arena != new.arena) {
            self.scenery = self.course.clone();
        }
    }
}

fn same_geometry(a: &TrackFile, b: &TrackFile) -> bool {
    (&a.road, &a.pads, &a.props, a.arena) == (&b.road, &b.pads, &b.props, b.arena)
}
