//! Keys, clicks and commands in a seeded jumble, in two views of an awkward text.

use std::hash::{DefaultHasher, Hash, Hasher};

use eframe::egui::{ImeEvent, pos2};

use super::*;
use crate::command::Needs;

const KEYS: &[Key] = &[
    Key::ArrowUp,
    Key::ArrowDown,
    Key::ArrowLeft,
    Key::ArrowRight,
    Key::Home,
    Key::End,
    Key::PageDown,
    Key::Backspace,
    Key::Delete,
    Key::Enter,
    Key::Tab,
    Key::Escape,
];
const HELD: &[Modifiers] = &[Modifiers::NONE, Modifiers::NONE, Modifiers::SHIFT, Modifiers::ALT, CMD];
const TEXTS: &[&str] = &["é", "語", "(", "\"", "sh", ".", "12", "\r", "\n", "--[[", "\t", "{0.5,1,0}", "\u{202E}א"];

#[test]
fn nothing_breaks_and_everything_can_be_undone() {
    let block = "function shoot(é)\r\n\tif x then\n    c = {0.5, 1, 0} -- 語 e\u{301}\n\tend\nend\n";
    let start = format!("{}t = {{{}}}\n{block}", block.repeat(4), "'語',\t1,".repeat(150));
    let mut rig = Rig::new(&start);
    rig.panes().views.push(EditorView::new(MAIN));
    let is_the_editors = |command: &&Command| matches!(command.needs(), Needs::Editor | Needs::Typing);
    let commands: Vec<Command> = Command::ALL.iter().filter(is_the_editors).copied().collect();
    let mut dice = DefaultHasher::new();
    let mut roll = |sides: usize| {
        sides.hash(&mut dice);
        dice.finish() as usize % sides
    };
    for _ in 0..600 {
        let (modifiers, text) = (HELD[roll(HELD.len())], TEXTS[roll(TEXTS.len())].to_owned());
        let pos = pos2(roll(1000) as f32, roll(700) as f32);
        let button = [PointerButton::Primary, PointerButton::Primary, PointerButton::Middle][roll(3)];
        let events = match roll(12) {
            0..=2 => vec![Event::Key {
                key: KEYS[roll(KEYS.len())],
                physical_key: None,
                pressed: true,
                repeat: false,
                modifiers,
            }],
            3 | 4 => vec![Event::Text(text)],
            5 => vec![[Event::Paste(text.clone()), Event::Ime(ImeEvent::Commit(text)), Event::Cut][roll(3)].clone()],
            6..=8 => {
                vec![Event::PointerMoved(pos), Event::PointerButton { pos, button, pressed: roll(2) == 0, modifiers }]
            }
            _ => {
                rig.panes().views[roll(2)].run(commands[roll(commands.len())]);
                Vec::new()
            }
        };
        rig.harness.input_mut().events.extend(events);
        rig.harness.step();
        if roll(200) == 0 {
            assert_eq!(undo_all(&mut rig), start);
        }
    }
    assert_eq!(undo_all(&mut rig), start);
}

fn undo_all(rig: &mut Rig) -> String {
    let buffer = &mut rig.documents().document(MAIN).unwrap().buffer;
    while buffer.undo().is_some() {}
    rig.text()
}
