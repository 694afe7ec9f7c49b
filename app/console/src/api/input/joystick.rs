//! `love.joystick`. Every device is a gamepad, numbered as an Xbox controller is.

use std::rc::Rc;

use engine::input::{AXES, BUTTONS, Gamepads, Pad, PadEvent};

use super::Devices;
use crate::bind::{Api, Arg, Call, Object, Out, Result, out};

/// The direction pad is the hat, and has no button numbers.
const NUMBERED_BUTTONS: usize = BUTTONS.len() - 4;

struct Joystick(usize);

impl Object for Joystick {
    fn class(&self) -> &'static str {
        "Joystick"
    }
}

pub struct Joysticks {
    gamepads: Gamepads,
    objects: Vec<Rc<Joystick>>,
}

impl Joysticks {
    pub fn new(has_devices: bool) -> Self {
        Self { gamepads: if has_devices { Gamepads::open() } else { Gamepads::default() }, objects: Vec::new() }
    }

    fn object(&mut self, number: usize) -> Rc<Joystick> {
        self.objects.extend((self.objects.len()..=number).map(|number| Rc::new(Joystick(number))));
        self.objects[number].clone()
    }

    fn connected(&mut self) -> Vec<Rc<Joystick>> {
        let numbers: Vec<_> =
            (0..self.gamepads.pads.len()).filter(|number| self.gamepads.pads[*number].connected).collect();
        numbers.into_iter().map(|number| self.object(number)).collect()
    }
}

pub fn pump(devices: &mut Devices) {
    for (number, event) in devices.joysticks.gamepads.poll() {
        let joystick = devices.joysticks.object(number);
        match event {
            PadEvent::Connected(is_in) => {
                devices.emit(if is_in { "joystickadded" } else { "joystickremoved" }, joystick)
            }
            PadEvent::Button(button, pressed) => {
                let (raw, named) = if pressed {
                    ("joystickpressed", "gamepadpressed")
                } else {
                    ("joystickreleased", "gamepadreleased")
                };
                if button < NUMBERED_BUTTONS {
                    devices.emit(raw, (joystick.clone(), button + 1));
                } else {
                    devices.emit("joystickhat", (joystick.clone(), 1, devices.joysticks.gamepads.pads[number].hat()));
                }
                devices.emit(named, (joystick, BUTTONS[button].0));
            }
            PadEvent::Axis(axis, value) => {
                devices.emit("joystickaxis", (joystick.clone(), axis + 1, value));
                devices.emit("gamepadaxis", (joystick, AXES[axis], value));
            }
        }
    }
}

pub fn bind(api: &mut Api) {
    api.module("joystick")
        .get("getJoysticks", |call| out(Out::list(call.host.devices.borrow_mut().joysticks.connected())))
        .get("getJoystickCount", |call| out(call.host.devices.borrow_mut().joysticks.connected().len()))
        // Games load the community's database at start-up, and it is built in.
        .pure("loadGamepadMappings", |call| call.text(1).and(out(())));
    api.class("Joystick", "Object")
        .get("getName", |call| read(call, |pad| out(pad.name.clone())))
        .get("getGUID", |call| read(call, |pad| out(pad.guid.clone())))
        .get("getDeviceInfo", |call| read(call, |pad| out((pad.vendor_and_product[0], pad.vendor_and_product[1], 0))))
        .get("getID", |call| {
            let id = call.object::<Joystick>(1)?.0 + 1;
            read(call, |pad| out((id, pad.connected.then_some(id))))
        })
        .get("isConnected", |call| read(call, |pad| out(pad.connected)))
        .get("isGamepad", |call| read(call, |pad| out(pad.connected)))
        .get("getAxisCount", |call| read(call, |_| out(AXES.len())))
        .get("getButtonCount", |call| read(call, |_| out(NUMBERED_BUTTONS)))
        .get("getHatCount", |call| read(call, |_| out(1)))
        .get("getAxes", |call| read(call, |pad| out(pad.axes)))
        .get("getAxis", |call| read(call, |pad| out(numbered(&pad.axes, &call.arg(2))?)))
        .get("getHat", |call| read(call, |pad| out(if call.integer(2)? == 1 { pad.hat() } else { "c" })))
        .get("isDown", |call| {
            read(call, |pad| out(call.any(2, |button| numbered(&pad.buttons[..NUMBERED_BUTTONS], button))?))
        })
        .get("getGamepadAxis", |call| {
            read(call, |pad| {
                out(call.choice(2, "gamepad axis", &AXES.into_iter().zip(pad.axes).collect::<Vec<_>>())?)
            })
        })
        .get("isGamepadDown", |call| {
            read(call, |pad| {
                let buttons: Vec<_> = BUTTONS.iter().map(|(name, _)| *name).zip(pad.buttons).collect();
                out(call.any(2, |button| button.choice("gamepad button", &buttons))?)
            })
        })
        .get("isVibrationSupported", |call| read(call, |pad| out(pad.can_vibrate)))
        .get("getVibration", |call| read(call, |pad| out(pad.vibration)))
        .act("setVibration", |call| {
            let (number, left) = (call.object::<Joystick>(1)?.0, call.float_or(2, 0.0)?);
            let (strengths, secs) =
                ([left, call.float_or(3, left)?], Some(call.float_or(4, -1.0)?).filter(|secs| *secs >= 0.0));
            out(call.host.devices.borrow_mut().joysticks.gamepads.vibrate(number, strengths, secs))
        });
}

fn read(call: &Call, answer: impl FnOnce(&Pad) -> Result<Out>) -> Result<Out> {
    answer(&call.host.devices.borrow().joysticks.gamepads.pads[call.object::<Joystick>(1)?.0])
}

/// Counts from 1; a number out of range is at rest.
fn numbered<T: Copy + Default>(values: &[T], number: &Arg) -> Result<T> {
    let index = usize::try_from(number.integer()?.saturating_sub(1)).ok();
    Ok(index.and_then(|index| values.get(index)).copied().unwrap_or_default())
}
