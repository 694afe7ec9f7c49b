//! A rewrite is made whole or not at all, and its inverse brings back every byte.

use std::{fs, io};

use tempfile::TempDir;
use text::Query;

use super::*;

const FILES: [(&str, &[u8]); 3] = [
    ("a.lua", b"\xEF\xBB\xBF-- caf\xE9\r\nreturn require 'gun', require 'gun'\r\n"),
    ("gun.lua", b"return { gun = 1 }"),
    ("z.lua", b"return require 'gun'"),
];
const GO_ON: Checkpoint<'_> = &|_, _| Ok(());

fn project() -> (TempDir, Project) {
    let folder = tempfile::tempdir().unwrap();
    let project = Project::from_files("game", FILES).unpack_to(folder.path()).unwrap();
    (folder, project)
}

fn renaming(project: &Project) -> Rewrite {
    let moved = Move { from: "gun.lua".into(), to: "arms/long/rifle.lua".into() };
    Rewrite::of_move(moved, Some(&Index::build(project))).unwrap()
}

fn replacing(project: &Project, unsaved: &Unsaved) -> Rewrite {
    let search = Query { pattern: "gun".into(), ..Query::default() }.compile().unwrap();
    let replacement = Replacement { search, with: "bow".into(), paths: project.files(), count: 4 };
    Rewrite::of_replacement(&replacement, project, unsaved, GO_ON).unwrap()
}

fn failure(rewrite: &Rewrite, project: &Project, checkpoint: Checkpoint<'_>) -> String {
    rewrite.write(project, &Unsaved::new(), checkpoint).err().expect("it fails")
}

#[track_caller]
fn assert_untouched(folder: &TempDir) {
    assert_eq!(fs::read_dir(folder).unwrap().count(), FILES.len());
    FILES.iter().for_each(|(path, bytes)| assert_eq!(fs::read(folder.path().join(path)).unwrap(), *bytes, "{path}"));
}

#[test]
fn a_rename_and_its_inverse_keep_every_other_byte() {
    let (folder, project) = project();
    let (done, changes) = renaming(&project).write(&project, &Unsaved::new(), GO_ON).unwrap();
    let expected = b"\xEF\xBB\xBF-- caf\xE9\r\nreturn require 'arms.long.rifle', require 'arms.long.rifle'\r\n";
    assert_eq!(project.read("a.lua").unwrap(), expected);
    let told: Vec<_> = changes.iter().map(|change| (change.path.as_str(), change.bytes.is_some())).collect();
    assert_eq!(told, [("a.lua", true), ("z.lua", true), ("gun.lua", false), ("arms/long/rifle.lua", true)]);
    done.inverted().write(&project, &Unsaved::new(), GO_ON).unwrap();
    assert_untouched(&folder);
}

#[test]
fn a_cancel_at_any_step_changes_nothing() {
    let (folder, project) = project();
    for last in 0..=FILES.len() {
        let cancel = |done, _| if done < last { Ok(()) } else { Err(io::Error::other("enough")) };
        assert!(failure(&replacing(&project, &Unsaved::new()), &project, &cancel).contains("enough"));
        assert_untouched(&folder);
    }
}

#[test]
fn one_file_that_cannot_be_written_stops_all() {
    let (folder, project) = project();
    let mut locked = fs::metadata(folder.path().join("z.lua")).unwrap().permissions();
    locked.set_readonly(true);
    fs::set_permissions(folder.path().join("z.lua"), locked).unwrap();
    let expected = "Nothing was changed. Cannot write z.lua: the file is read-only.";
    assert_eq!(failure(&renaming(&project), &project, GO_ON), expected);
    assert_untouched(&folder);
}

#[test]
fn a_move_that_fails_takes_the_edits_back() {
    let (folder, project) = project();
    let rewrite = renaming(&project);
    fs::write(folder.path().join("arms"), "a file in the way").unwrap();
    assert!(failure(&rewrite, &project, GO_ON).starts_with("Nothing was changed. Cannot move gun.lua"));
    fs::remove_file(folder.path().join("arms")).unwrap();
    assert_untouched(&folder);
}

#[test]
fn a_save_by_another_program_meanwhile_is_not_overwritten() {
    let (folder, project) = project();
    let rewrite = renaming(&project);
    fs::write(folder.path().join("z.lua"), "return 'theirs'").unwrap();
    assert!(failure(&rewrite, &project, GO_ON).contains("z.lua has changed at that place"));
    assert_eq!([project.read("z.lua").unwrap(), project.read("a.lua").unwrap()], [b"return 'theirs'", FILES[0].1]);
}

#[test]
fn undoing_keeps_later_edits_and_follows_a_tab_that_was_saved_since() {
    let (folder, project) = project();
    let unsaved = Unsaved::from([("z.lua".into(), Contents::from_file(b"-- my gun\nreturn require 'gun'").unwrap())]);
    let (done, _) = replacing(&project, &unsaved).write(&project, &unsaved, GO_ON).unwrap();
    assert_eq!(project.read("z.lua").unwrap(), b"return require 'bow'");
    fs::write(folder.path().join("z.lua"), "-- my bow\nreturn require 'bow'").unwrap();
    fs::write(folder.path().join("gun.lua"), "-- bow\nreturn { bow = 1 }").unwrap();
    done.inverted().write(&project, &Unsaved::new(), GO_ON).unwrap();
    assert_eq!(project.read("z.lua").unwrap(), b"-- my gun\nreturn require 'gun'");
    assert_eq!(project.read("gun.lua").unwrap(), b"-- bow\nreturn { gun = 1 }");
}

#[test]
fn nothing_moves_onto_the_unsaved_edits_of_a_deleted_file() {
    let (folder, project) = project();
    let unsaved = Unsaved::from([("arms/long/rifle.lua".into(), Contents::default())]);
    assert!(renaming(&project).write(&project, &unsaved, GO_ON).is_err_and(|why| why.contains("unsaved edits")));
    assert_untouched(&folder);
}

#[test]
fn a_replacement_in_many_files_reaches_each_and_leaves_no_litter() {
    let (folder, files) = (tempfile::tempdir().unwrap(), (0..200).map(|number| (format!("{number}.lua"), "a gun")));
    let project = Project::from_files("game", files).unpack_to(folder.path()).unwrap();
    replacing(&project, &Unsaved::new()).write(&project, &Unsaved::new(), GO_ON).unwrap();
    let texts: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| fs::read(entry.unwrap().path()).unwrap()).collect();
    assert_eq!(texts, vec![b"a bow"; 200]);
}

#[test]
fn a_path_that_require_cannot_name_is_refused() {
    let index = Index::build(&Project::from_files("game", FILES));
    for (to, why) in [("arms", "end in .lua"), ("v1.2/gun.lua", "a dot"), ("string.lua", "built-in library")] {
        let refusal = Rewrite::of_move(Move { from: "gun.lua".into(), to: to.into() }, Some(&index)).err().unwrap();
        assert!(refusal.starts_with("a.lua:2 could not load") && refusal.contains(why), "{refusal}");
    }
}

#[test]
fn a_wired_file_is_not_given_a_name_that_would_break_its_users() {
    let pen = "return function(palette) return function(colour) return palette[colour] end end";
    let files =
        [("app/main.lua", "mount('view', {})"), ("app/view/palette.lua", "return {}"), ("app/view/pen.lua", pen)];
    let index = Index::build(&Project::from_files("game", files));
    for (name, why) in [("colour", "already uses the name"), ("my-palette", "no parameter")] {
        let moved = Move { from: "app/view/palette.lua".into(), to: format!("app/view/{name}.lua") };
        assert!(Rewrite::of_move(moved, Some(&index)).is_err_and(|refusal| refusal.contains(why)), "{name}");
    }
}
