//! Find and replace, in a file and in the project.

use super::*;

#[test]
fn find_steps_through_the_matches_and_gives_the_keyboard_back() {
    let mut rig = Rig::new("a = hp\nb = HP\nc = hp");
    rig.run(Command::Find);
    rig.type_text("hp\n");
    rig.wait_for("2 of 3");
    rig.press_with(Modifiers::SHIFT, Key::Enter);
    rig.press_with(Modifiers::SHIFT, Key::Enter);
    rig.wait_for("3 of 3");
    rig.press(Key::Escape);
    rig.type_text("0");
    assert_eq!(rig.text(), "a = hp\nb = HP\nc = 0");
}

#[test]
fn replace_with_groups_is_one_undo_step() {
    let mut rig = Rig::new("f(1) f(2) f(3)");
    rig.run(Command::Replace);
    rig.click_label("Regular expression");
    rig.click_label("Find");
    rig.type_text(r"f\((\d");
    assert!(rig.shows("unclosed group"));
    rig.type_text(r")\)");
    rig.click_label("Replace with");
    rig.type_text("g[$1]\n");
    assert_eq!(rig.text(), "g[1] f(2) f(3)");
    rig.click_label("Replace all");
    rig.wait_until(|rig| rig.text() == "g[1] g[2] g[3]");
    rig.harness.run_steps(2);
    rig.press_with(CMD, Key::Z);
    assert_eq!(rig.text(), "g[1] f(2) f(3)");
}

#[test]
fn the_project_is_searched_with_unsaved_text() {
    let other = b"-- \xE9\r\nreturn speed";
    let mut rig = Rig::with_files(&[(MAIN, &b""[..]), ("lib/other.lua", other), ("blob.dat", b"\0speed")]);
    rig.type_text("speed ");
    rig.panes().search.insert(ProjectSearch::default()).focus(Some("speed".into()));
    rig.wait_for("2 in 2 files");
    rig.click_label("lib/other.lua:2");
    assert!(matches!(rig.requests(), [Request::OpenName(place, _)] if place.to_string() == "lib/other.lua:2"));
}

#[test]
fn text_that_cannot_be_searched_is_named() {
    let mut rig = Rig::with_files(&[(MAIN, &b""[..]), ("notes.txt", b"\xFF\xFEs\0"), ("blob.dat", b"\0speed")]);
    rig.panes().search.insert(ProjectSearch::default()).focus(Some("s".into()));
    rig.wait_for("Not searched: notes.txt. Open");
}

#[test]
fn a_large_file_is_searched_beyond_the_most_cursors() {
    let mut rig = Rig::with_files(&[("big.csv", "rock,1,2,3,4,5,6\n".repeat(15_000) + "gem rock\nrock")]);
    rig.run(Command::Find);
    rig.type_text("gem");
    rig.wait_for("Line 15001, column 4");
    rig.press(Key::Escape);
    rig.press(Key::End);
    rig.run(Command::SelectNextMatch);
    rig.run(Command::SelectNextMatch);
    rig.wait_for("2 cursors");
    rig.type_text("x");
    assert!(rig.text().starts_with("rock") && rig.text().ends_with("gem x\nx"));
}

#[test]
fn a_click_on_replace_all_outlasts_a_search_that_starts_again() {
    let mut rig = Rig::with_files(&[(MAIN, "speed"), ("other.lua", "")]);
    rig.panes().search.insert(ProjectSearch::default()).focus(Some("speed".into()));
    rig.wait_for("1 in 1 file");
    rig.harness.get_by_label("Replace all…").click_accesskit();
    rig.change_on_disk("other.lua", "speed");
    rig.wait_until(|rig| matches!(rig.requests(), [Request::Replace(replacement)] if replacement.count == 2));
}

#[test]
fn replace_all_keeps_to_the_paths_and_out_of_an_exported_handbook() {
    let mut rig =
        Rig::with_files(&[(MAIN, "function speed() end"), ("lib/a.lua", "speed()"), ("site/mine.txt", "speed")]);
    let (project, index) = rig.with_context(|_, cx| (cx.project.clone(), cx.index.clone()));
    let export = handbook::Export { format: handbook::Format::Html, listings: true };
    handbook::Handbook::new(project, index).export(&rig.root.join("site"), export).unwrap();
    rig.panes().search.insert(ProjectSearch::default()).focus(Some("speed".into()));
    rig.wait_for("3 in 3 files");
    rig.click_label("Paths: app/, !lib/");
    rig.type_text("!lib/");
    rig.wait_for("2 in 2 files");
    rig.click_label("Replace all…");
    rig.wait_until(|rig| matches!(rig.requests(), [Request::Replace(all)] if all.paths == [MAIN, "site/mine.txt"]));
}
