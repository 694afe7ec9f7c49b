//! A newcomer's first visit, from the gallery to the handbook.

use super::*;

const RULES: &str = "local rules = { speed = 555 }
--- ( x -- half ) Halves it.
function rules.halve(x) return x / 2 end
return rules
";

#[test]
fn a_newcomer_plays_a_sample_tunes_it_live_and_reads_its_handbook() {
    let mut user = User::starts(tempfile::tempdir().unwrap(), None);

    // The gallery opens a sample, which plays and can be made the user's own.
    user.clicks("Open Starter");
    user.waits_for("the sample plays", |workspace| workspace.play.times.len() > 2);
    user.clicks("Make an editable copy");
    user.presses(Key::Enter);
    user.waits_for("the copy plays", |workspace| {
        workspace.cx.project.root().is_some() && workspace.play.times.len() > 2
    });
    let frame = user.workspace().play.viewport.frame().unwrap();
    assert!(frame.rgba.chunks(4).any(|pixel| pixel != &frame.rgba[..4]), "the game has drawn something");

    // The game has the keyboard once it is clicked, and lives through a resize.
    user.clicks("Game viewport");
    user.window.key_down(Key::ArrowLeft);
    user.window.set_size([1280.0, 720.0].into());
    let pressed_at = user.workspace().play.epoch;
    user.waits_for("some frames have passed", |workspace| workspace.play.epoch > pressed_at + 10);
    user.window.key_up(Key::ArrowLeft);
    user.runs(Command::FocusGame);
    user.confirms("player.x < WIDTH / 2", "true");
    user.enters("player.score = 7000");

    // An edit in the studio reaches the living game, and the log says so.
    let speed_line = user.reads("app/main.lua").lines().position(|line| line.starts_with("local SPEED")).unwrap() + 1;
    user.finds(&format!("main:{speed_line}"));
    user.runs(Command::DeleteLine);
    user.enters("local SPEED = 444");
    user.runs(Command::Save);
    user.runs(Command::ShowReloads);
    user.sees("→ 444");
    user.confirms("SPEED .. ' ' .. tostring(player.score >= 7000)", "444 true");

    // So does one from another editor. A syntax error leaves the game running and links to its line.
    user.runs(Command::ShowReloads);
    user.changes("app/main.lua", "SPEED = 444", "SPEED = = 555");
    user.clicks(&format!("app/main.lua:{speed_line}"));
    assert!(user.window.get_by_label("Code of app/main.lua").value().unwrap().contains("= = 555"));
    assert!(user.workspace().play.is_playing());
    fs::write(user.file("app/rules.lua"), RULES).unwrap();
    user.changes("app/main.lua", "SPEED = = 555", "SPEED = import('rules').speed");
    user.sees("444 → 555");
    user.confirms("SPEED .. ' ' .. tostring(player.score >= 7000)", "555 true");

    // The tree and the graph both lead to the files.
    user.clicks("Graph tab");
    user.waits_for("the graph is drawn", |workspace| {
        !workspace.cx.index.edges().is_empty() && workspace.graph_is_current()
    });

    user.clicks("Find in the graph");
    user.enters("rules");
    assert_eq!(user.workspace().open_paths(), ["app/main.lua", "app/rules.lua"]);
    user.clicks("rules.lua");
    assert_eq!(user.workspace().current_path(), Some("app/rules.lua"));

    // The handbook has the words with their effects, and the cookbook.
    user.clicks("Show in handbook");
    user.sees("rules.halve ( x -- half )");
    fs::create_dir_all(user.file("cookbook")).unwrap();
    fs::write(user.file("cookbook/hello.lua"), "--- # Say hello\n--- It *greets* you.\nprint('hello')\n").unwrap();
    user.clicks("Say hello");
    user.sees("It greets you.");
}
