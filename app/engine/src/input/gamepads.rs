//! Gamepads, seen in the layout of an Xbox controller whatever they are.

use gilrs::{Axis, Button, EventType, GamepadId, Gilrs, ff};

/// In the order of their joystick numbers. The last four are also the hat.
pub const BUTTONS: [(&str, Button); 15] = [
    ("a", Button::South),
    ("b", Button::East),
    ("x", Button::West),
    ("y", Button::North),
    ("leftshoulder", Button::LeftTrigger),
    ("rightshoulder", Button::RightTrigger),
    ("back", Button::Select),
    ("start", Button::Start),
    ("guide", Button::Mode),
    ("leftstick", Button::LeftThumb),
    ("rightstick", Button::RightThumb),
    ("dpup", Button::DPadUp),
    ("dpdown", Button::DPadDown),
    ("dpleft", Button::DPadLeft),
    ("dpright", Button::DPadRight),
];
pub const AXES: [&str; 6] = ["leftx", "lefty", "triggerleft", "rightx", "righty", "triggerright"];

/// A pad keeps its place in [`Gamepads::pads`] after it is unplugged.
#[derive(Default)]
pub struct Pad {
    pub name: String,
    pub guid: String,
    pub vendor_and_product: [u16; 2],
    pub connected: bool,
    pub can_vibrate: bool,
    pub buttons: [bool; BUTTONS.len()],
    /// Sticks go from -1 to 1, with down positive; triggers from 0 to 1.
    pub axes: [f32; AXES.len()],
    pub vibration: [f32; 2],
    id: Option<GamepadId>,
    effect: Option<ff::Effect>,
}

impl Pad {
    pub fn hat(&self) -> &'static str {
        let [.., up, down, left, right] = self.buttons.map(usize::from);
        [["lu", "u", "ru"], ["l", "c", "r"], ["ld", "d", "rd"]][1 + down - up][1 + right - left]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadEvent {
    Connected(bool),
    Button(usize, bool),
    Axis(usize, f32),
}

#[derive(Default)]
pub struct Gamepads {
    system: Option<Gilrs>,
    pub pads: Vec<Pad>,
    unreported: Vec<(usize, PadEvent)>,
}

impl Gamepads {
    /// A system without gamepad support has no pads.
    pub fn open() -> Self {
        let system = Gilrs::new().ok();
        let present: Vec<_> = system.iter().flat_map(Gilrs::gamepads).map(|(id, _)| id).collect();
        let mut gamepads = Self { system, ..Self::default() };
        present.into_iter().for_each(|id| gamepads.take(id, EventType::Connected));
        gamepads
    }

    /// What has happened since the last call, with the number of each pad.
    pub fn poll(&mut self) -> Vec<(usize, PadEvent)> {
        while let Some(event) = self.system.as_mut().and_then(Gilrs::next_event) {
            self.take(event.id, event.event);
        }
        std::mem::take(&mut self.unreported)
    }

    fn take(&mut self, id: GamepadId, event: EventType) {
        let (Some(system), Some(event)) = (&self.system, translate(event)) else { return };
        let number = self.pads.iter().position(|pad| pad.id == Some(id)).unwrap_or_else(|| {
            let device = system.gamepad(id);
            self.pads.push(Pad {
                name: device.name().to_owned(),
                guid: format!("{:032x}", u128::from_be_bytes(device.uuid())),
                vendor_and_product: [device.vendor_id(), device.product_id()].map(Option::unwrap_or_default),
                can_vibrate: device.is_ff_supported(),
                id: Some(id),
                ..Pad::default()
            });
            self.pads.len() - 1
        });
        let pad = &mut self.pads[number];
        match event {
            PadEvent::Connected(connected) if connected == pad.connected => return,
            PadEvent::Connected(connected) => {
                (pad.connected, pad.buttons, pad.axes) = (connected, Default::default(), Default::default());
            }
            PadEvent::Button(button, pressed) => pad.buttons[button] = pressed,
            PadEvent::Axis(axis, value) => pad.axes[axis] = value,
        }
        self.unreported.push((number, event));
    }

    /// Runs the two motors, for ever if there is no duration. Returns whether the pad can.
    pub fn vibrate(&mut self, number: usize, strengths: [f32; 2], secs: Option<f32>) -> bool {
        let pad = &mut self.pads[number];
        let (Some(system), Some(id)) = (&mut self.system, pad.id) else { return false };
        let [left, right] = strengths.map(|strength| (strength * f32::from(u16::MAX)) as u16);
        let mut effect = ff::EffectBuilder::new();
        for kind in [ff::BaseEffectType::Strong { magnitude: left }, ff::BaseEffectType::Weak { magnitude: right }] {
            effect.add_effect(ff::BaseEffect { kind, ..Default::default() });
        }
        let duration = secs.map(|secs| ff::Ticks::from_ms((secs.min(3600.0) * 1000.0) as u32));
        effect.repeat(duration.map_or(ff::Repeat::Infinitely, ff::Repeat::For)).gamepads(&[id]);
        pad.effect = effect.finish(system).ok().filter(|effect| effect.play().is_ok());
        pad.vibration =
            if pad.effect.is_some() { strengths.map(|strength| strength.clamp(0.0, 1.0)) } else { [0.0; 2] };
        pad.effect.is_some()
    }
}

fn translate(event: EventType) -> Option<PadEvent> {
    let number = |wanted| BUTTONS.iter().position(|(_, button)| *button == wanted);
    Some(match event {
        EventType::Connected => PadEvent::Connected(true),
        EventType::Disconnected => PadEvent::Connected(false),
        EventType::ButtonPressed(button, _) => PadEvent::Button(number(button)?, true),
        EventType::ButtonReleased(button, _) => PadEvent::Button(number(button)?, false),
        EventType::ButtonChanged(Button::LeftTrigger2, value, _) => PadEvent::Axis(2, value),
        EventType::ButtonChanged(Button::RightTrigger2, value, _) => PadEvent::Axis(5, value),
        EventType::AxisChanged(Axis::LeftStickX, value, _) => PadEvent::Axis(0, value),
        EventType::AxisChanged(Axis::LeftStickY, value, _) => PadEvent::Axis(1, -value),
        EventType::AxisChanged(Axis::RightStickX, value, _) => PadEvent::Axis(3, value),
        EventType::AxisChanged(Axis::RightStickY, value, _) => PadEvent::Axis(4, -value),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hat_follows_the_direction_pad() {
        let mut pad = Pad::default();
        assert_eq!(pad.hat(), "c");
        (pad.buttons[11], pad.buttons[14]) = (true, true);
        assert_eq!(pad.hat(), "ru");
        pad.buttons[12] = true;
        assert_eq!(pad.hat(), "r");
    }
}
