//! Takes each saved file, from the one watcher or from the editor, to the game, the index and the window.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use console::Game;
use crossbeam_channel::{Receiver, Sender, unbounded};
use eframe::egui;
use source::{Change, Index, Project, Watcher};
use xxhash_rust::xxh3::xxh3_64;

use super::FileTree;
use crate::Context;
use crate::context::is_for_want_of_trust;
use crate::panels::Problems;
use crate::progress::Progress;

/// What the window learns from the threads behind a project.
pub enum News {
    /// No save that is made after this is missed.
    Watching,
    Changed(Vec<Change>),
    Tree(FileTree),
    Index(Arc<Index>),
    Problems(Problems),
    CannotWatch(String),
    /// The folder has gained a game, or its entry has moved.
    NewEntry(String),
}

#[derive(Clone)]
struct Newswire(Sender<News>, egui::Context);

impl Newswire {
    fn tell(&self, news: News) {
        self.0.send(news).ok();
        self.1.request_repaint();
    }
}

/// For the indexer.
enum Work {
    Files(Vec<Change>),
    Folders,
    Trust(bool),
}

struct Routes {
    /// A save arrives twice, from the editor and from the watcher, and must count once.
    delivered: HashMap<String, Option<u64>>,
    game: Option<Arc<Game>>,
    indexer: Option<Sender<Work>>,
    window: Newswire,
    holds: usize,
    /// The latest change of each path, while there is a hold.
    held: BTreeMap<String, Change>,
}

impl Routes {
    fn give_indexer(&self, work: Work) {
        if let Some(indexer) = &self.indexer {
            indexer.send(work).ok();
        }
    }

    /// The game hears first and directly, so that a reload never waits for the window's next frame.
    fn deliver(&mut self, mut changes: Vec<Change>) {
        if self.holds > 0 {
            return self.held.extend(changes.into_iter().map(|change| (change.path.clone(), change)));
        }
        changes.retain(|change| {
            let digest = change.bytes.as_deref().map(xxh3_64);
            self.delivered.insert(change.path.clone(), digest) != Some(digest)
        });
        if changes.is_empty() {
            return;
        }
        self.game.iter().for_each(|game| game.send(console::Command::Refresh(changes.clone())));
        self.give_indexer(Work::Files(changes.clone()));
        self.window.tell(News::Changed(changes));
    }
}

#[derive(Clone)]
struct SharedRoutes(Arc<Mutex<Routes>>);

impl SharedRoutes {
    fn lock(&self) -> MutexGuard<'_, Routes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// While it lives, changes wait. Then they are delivered as one.
pub struct Hold(SharedRoutes);

impl Hold {
    pub fn add(&self, changes: Vec<Change>) {
        self.0.lock().deliver(changes);
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut routes = self.0.lock();
        routes.holds -= 1;
        let held = std::mem::take(&mut routes.held);
        routes.deliver(held.into_values().collect());
    }
}

pub struct Feed {
    indexing: Progress,
    routes: SharedRoutes,
    pub news: Receiver<News>,
}

impl Feed {
    pub fn start(cx: &Context, ctx: &egui::Context) -> Self {
        let ((sender, news), (indexer, work)) = (unbounded(), unbounded());
        let window = Newswire(sender, ctx.clone());
        let routes = Routes {
            delivered: HashMap::new(),
            game: None,
            indexer: Some(indexer),
            window: window.clone(),
            holds: 0,
            held: BTreeMap::new(),
        };
        let routes = SharedRoutes(Arc::new(Mutex::new(routes)));
        let (watched, told) = (routes.clone(), window.clone());
        let report = move |changes: Result<_, source::WatchError>| match changes {
            Ok(changes) => watched.lock().deliver(changes),
            Err(error) => told.tell(News::CannotWatch(error.to_string())),
        };
        let (project, indexing, is_trusted) = (cx.project.clone(), cx.indexing.clone(), cx.is_trusted);
        // A new watcher reads every Lua file, which is too long for the window to wait in a large project.
        thread::spawn(move || {
            let watcher = Watcher::new(&project, report);
            window.tell(News::Watching);
            if let Err(error) = &watcher {
                window.tell(News::CannotWatch(error.to_string()));
            }
            window.tell(News::Tree(FileTree::read(&project)));
            if let Ok(index) = Index::build_with(&project, &|done, count| indexing.reach(done, count)) {
                keep_indexed(index.into(), is_trusted, &work, &window);
            }
        });
        Self { indexing: cx.indexing.clone(), routes, news }
    }

    pub fn deliver(&self, changes: Vec<Change>) {
        self.routes.lock().deliver(changes);
    }

    /// The game has been given other text for `path`, so its next save counts even if it changes nothing on disk.
    pub fn forget(&self, path: &str) {
        self.routes.lock().delivered.remove(path);
    }

    /// The watcher reports files, so an empty folder is only seen when this says to look.
    pub fn folders_changed(&self) {
        self.routes.lock().give_indexer(Work::Folders);
    }

    pub fn set_trusted(&self, is_trusted: bool) {
        self.routes.lock().give_indexer(Work::Trust(is_trusted));
    }

    pub fn hold(&self) -> Hold {
        self.routes.lock().holds += 1;
        Hold(self.routes.clone())
    }

    pub fn set_game(&self, game: Option<Arc<Game>>) {
        self.routes.lock().game = game;
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        let mut routes = self.routes.lock();
        (routes.game, routes.indexer) = (None, None);
        self.indexing.cancel();
    }
}

fn keep_indexed(mut index: Arc<Index>, mut is_trusted: bool, waiting: &Receiver<Work>, window: &Newswire) {
    let project = &index.project().clone();
    let mut entry = project.entry().map(str::to_owned);
    loop {
        window.tell(News::Index(index.clone()));
        let mut problems = index.diagnostics().to_vec();
        problems.extend(handbook::Handbook::new(project.clone(), index.clone()).diagnostics());
        problems.retain(|problem| !(is_trusted && is_for_want_of_trust(&problem.message)));
        window.tell(News::Problems(Problems::new(problems)));

        let Ok(first) = waiting.recv() else { return };
        let (mut latest, mut folders_changed) = (HashMap::new(), false);
        for work in std::iter::once(first).chain(waiting.try_iter()) {
            match work {
                Work::Files(changes) => latest.extend(changes.into_iter().map(|change| (change.path.clone(), change))),
                Work::Folders => folders_changed = true,
                Work::Trust(now) => is_trusted = now,
            }
        }
        let updated = Arc::new(index.update(&latest.into_values().collect::<Vec<_>>()));
        if folders_changed || updated.paths() != index.paths() {
            window.tell(News::Tree(FileTree::read(project)));
            let now = project.root().and_then(|root| Some(Project::open(root).ok()?.entry()?.to_owned()));
            if let Some(now) = now.filter(|now| Some(now) != entry.as_ref()) {
                window.tell(News::NewEntry(entry.insert(now).clone()));
            }
        }
        index = updated;
    }
}
