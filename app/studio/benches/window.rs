//! How long the window's own thread is held by what a user does, while the game runs. Nothing is rasterised.
//! Arguments are projects to open; without any, it makes carts of 100, 1,000 and 10,000 files.

use std::path::Path;
use std::time::{Duration, Instant};

use cartwright_studio::egui::{Event, Key};
use cartwright_studio::{Command, Options, Places, Studio};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use source::Project;

const FRAME: Duration = Duration::from_millis(16);
const FILES_PER_FOLDER: usize = 50;

struct Session {
    window: Harness<'static, Studio>,
    frames_ms: Vec<f64>,
}

impl Session {
    fn frame(&mut self) {
        let start = Instant::now();
        self.window.step();
        self.frames_ms.push(start.elapsed().as_secs_f64() * 1000.0);
        std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
    }

    fn until_it_shows(&mut self, text: &str) {
        let start = Instant::now();
        while self.window.query_all_by_label_contains(text).next().is_none() {
            assert!(start.elapsed().as_secs() < 60, "the window never showed {text}");
            self.frame();
        }
    }

    fn press(&mut self, command: Command) {
        let keys = command.shortcuts()[0];
        self.key(keys.logical_key, keys.modifiers);
    }

    fn key(&mut self, key: Key, modifiers: cartwright_studio::egui::Modifiers) {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.window.input_mut().events.extend([event(true), event(false)]);
        (0..3).for_each(|_| self.frame());
    }

    fn type_letters(&mut self, text: &str) {
        for letter in text.chars() {
            self.window.input_mut().events.push(Event::Text(letter.into()));
            self.frame();
        }
    }

    /// Reports the frames of `action`, and of the third of a second after it.
    fn measure(&mut self, name: &str, action: impl FnOnce(&mut Self)) {
        action(self);
        (0..20).for_each(|_| self.frame());
        let mut times = std::mem::take(&mut self.frames_ms);
        times.sort_by(f64::total_cmp);
        println!("  {name:<22} median {:>6.2} ms   worst {:>6.2} ms", times[times.len() / 2], times[times.len() - 1]);
    }
}

fn make_cart(folder: &Path, files: usize) -> Project {
    let path = |number: usize| format!("part{}/thing{number}", number / FILES_PER_FOLDER);
    let thing = |number: usize| {
        let functions = (0..20)
            .map(|word| format!("--- ( a -- b ) Adds.\nfunction thing.add{word}(a)\n  return a + {word}\nend\n"));
        (
            format!("app/{}.lua", path(number)),
            format!("local thing = {{}}\n{}return thing\n", functions.collect::<String>()),
        )
    };
    let imports: String = (0..files).map(|number| format!("import '{}'\n", path(number))).collect();
    let files = (0..files).map(thing).chain([("app/main.lua".to_owned(), imports)]);
    Project::from_files("cart", files).unpack_to(folder).expect("the scratch folder can be written")
}

fn visit(name: &str, project: Project, scratch: &Path) {
    println!("{name}");
    let places = Places { config: None, state: Some(scratch.join("state")), work: scratch.to_owned() };
    let start = Instant::now();
    let window = Harness::builder().with_size([1920.0, 1080.0]).with_max_steps(1);
    let window = window
        .build_eframe(|creation| Studio::new(&creation.egui_ctx, Some(project), Options { trust: false, places }));
    let mut session = Session { window, frames_ms: Vec::new() };
    println!("  opened after {:.0} ms", start.elapsed().as_secs_f64() * 1000.0);
    session.until_it_shows("Code of ");
    println!("  editable after {:.0} ms", start.elapsed().as_secs_f64() * 1000.0);
    session.measure("indexing and booting", |session| session.until_it_shows(" fps"));
    session.measure("playing", |_| {});
    session.measure("going to a word", |session| {
        session.press(Command::GoToWord);
        session.type_letters("add");
        session.key(Key::Escape, Default::default());
    });
    session.measure("typing", |session| {
        session.press(Command::FocusGame);
        session.press(Command::FocusGame);
        session.type_letters("-- a comment ");
    });
    session.measure("selecting a folder", |session| {
        session.window.query_all_by_label("app").take(1).for_each(|row| row.click());
    });
    session.measure("showing the graph", |session| session.press(Command::ShowGraph));
    session.measure("showing the handbook", |session| session.press(Command::ShowHandbook));
    session.measure("restarting", |session| session.press(Command::Restart));
}

fn main() {
    let scratch = tempfile::tempdir().expect("there is a scratch folder");
    let paths: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    for path in &paths {
        visit(path, Project::open(Path::new(path)).expect("the argument is a project"), scratch.path());
    }
    for files in [100, 1_000, 10_000].into_iter().filter(|_| paths.is_empty()) {
        visit(&format!("{files} files"), make_cart(&scratch.path().join(files.to_string()), files), scratch.path());
    }
}
