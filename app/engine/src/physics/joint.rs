//! Makes joints, with LÖVE's defaults, and answers what all of them can.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use glam::Vec2;

use super::raw::{Pointer, Slot, call, methods};
use super::{Body, BodyType, Error, Result, World, require};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JointKind {
    Distance,
    Friction,
    Gear,
    Motor,
    Mouse,
    Prismatic,
    Pulley,
    Revolute,
    Rope,
    Weld,
    Wheel,
}

/// What a joint between two bodies needs besides its anchors. An angle left out is the one between them now.
#[derive(Clone, Copy, Debug)]
pub enum JointPlan {
    Distance,
    Friction,
    Motor { correction: f32 },
    Prismatic { axis: Vec2, angle: Option<f32> },
    Pulley { ground_anchors: [Vec2; 2], ratio: f32 },
    Revolute { angle: Option<f32> },
    Rope { max_length: f32 },
    Weld { angle: Option<f32> },
    Wheel { axis: Vec2 },
}

pub struct Joint {
    pub(super) slot: Slot,
    kind: JointKind,
    world: Weak<World>,
    /// The gear joints that point at this one, and so must go first.
    pub(super) gears: RefCell<Vec<Weak<Joint>>>,
}

/// The C interface's own function for gears leaves the bodies null, which Box2D then reads.
#[repr(C)]
struct GearDefinition {
    kind: i32,
    user_data: Pointer,
    bodies: [Pointer; 2],
    collide: bool,
    joints: [Pointer; 2],
    ratio: f32,
}

impl Joint {
    fn adopt(world: &Rc<World>, kind: JointKind, pointer: Pointer) -> Rc<Self> {
        let (slot, gears) = (Slot::new(pointer), RefCell::default());
        world.joints.insert(pointer, Self { slot, kind, world: Rc::downgrade(world), gears })
    }

    /// `anchors` are points of the world; `collide` lets the two bodies still hit each other.
    pub fn new(plan: JointPlan, bodies: [&Body; 2], anchors: [Vec2; 2], collide: bool) -> Result<Rc<Self>> {
        let (world, [first, second]) = (common_world(bodies)?, bodies);
        let (pointer, a, b) = (world.unlocked()?, first.pointer()?, second.pointer()?);
        let (frame, other_frame) = (first.placement()?, second.placement()?);
        let (on_a, on_b) = (frame.local_point(anchors[0]), other_frame.local_point(anchors[1]));
        let turn = second.angle()? - first.angle()?;
        macro_rules! create {
            ($kind:ident, $function:ident($($argument:expr => $type:ty),*)) => {
                // SAFETY: the world is unlocked, and the bodies are two live ones of it.
                Self::adopt(&world, JointKind::$kind, unsafe {
                    call!($function(pointer => Pointer, a => Pointer, b => Pointer, collide => bool, $($argument => $type),*) -> Pointer)
                })
            };
        }
        Ok(match plan {
            JointPlan::Distance => create!(Distance, World_create_distance_joint(
                on_a => Vec2, on_b => Vec2, anchors[0].distance(anchors[1]) => f32, 0.0 => f32, 0.0 => f32
            )),
            JointPlan::Friction => {
                create!(Friction, World_create_friction_joint(on_a => Vec2, on_b => Vec2, 0.0 => f32, 0.0 => f32))
            }
            JointPlan::Motor { correction } => create!(Motor, World_create_motor_joint(
                frame.local_point(other_frame.position) => Vec2, turn => f32, 1.0 => f32, 1.0 => f32, correction => f32
            )),
            JointPlan::Prismatic { axis, angle } => create!(Prismatic, World_create_prismatic_joint(
                on_a => Vec2, on_b => Vec2, frame.local_vector(axis) => Vec2, angle.unwrap_or(turn) => f32,
                true => bool, 0.0 => f32, 100.0 => f32, false => bool, 0.0 => f32, 0.0 => f32
            )),
            JointPlan::Pulley { ground_anchors: [over_a, over_b], ratio } => {
                require(ratio > f32::EPSILON, "The ratio of a pulley must be above zero.")?;
                create!(Pulley, World_create_pulley_joint(
                    over_a => Vec2, over_b => Vec2, on_a => Vec2, on_b => Vec2,
                    anchors[0].distance(over_a) => f32, anchors[1].distance(over_b) => f32, ratio => f32
                ))
            }
            JointPlan::Revolute { angle } => create!(Revolute, World_create_revolute_joint(
                on_a => Vec2, on_b => Vec2, angle.unwrap_or(turn) => f32,
                false => bool, 0.0 => f32, 0.0 => f32, false => bool, 0.0 => f32, 0.0 => f32
            )),
            JointPlan::Rope { max_length } => {
                create!(Rope, World_create_rope_joint(on_a => Vec2, on_b => Vec2, max_length => f32))
            }
            JointPlan::Weld { angle } => create!(Weld, World_create_weld_joint(
                on_a => Vec2, on_b => Vec2, angle.unwrap_or(turn) => f32, 0.0 => f32, 0.0 => f32
            )),
            JointPlan::Wheel { axis } => create!(Wheel, World_create_wheel_joint(
                on_a => Vec2, on_b => Vec2, frame.local_vector(axis) => Vec2,
                false => bool, 0.0 => f32, 0.0 => f32, 2.0 => f32, 0.7 => f32
            )),
        })
    }

    /// Pulls the point of `body` that is at `target` now toward wherever the target goes.
    pub fn mouse(body: &Body, target: Vec2) -> Result<Rc<Self>> {
        require(body.kind()? != BodyType::Kinematic, "Cannot attach a MouseJoint to a kinematic body")?;
        let (world, max_force) = (body.world()?, 1000.0 * body.mass_data()?.mass);
        // SAFETY: the world is unlocked, and both bodies are live ones of it.
        let pointer = unsafe {
            call!(World_create_mouse_joint(
                world.unlocked()? => Pointer, world.ground => Pointer, body.pointer()? => Pointer, false => bool,
                target => Vec2, max_force => f32, 5.0 => f32, 0.7 => f32
            ) -> Pointer)
        };
        Ok(Self::adopt(&world, JointKind::Mouse, pointer))
    }

    pub fn gear(joints: [&Self; 2], ratio: f32, collide: bool) -> Result<Rc<Self>> {
        const GEAR: i32 = 6;
        let can_drive = |joint: &&Self| matches!(joint.kind, JointKind::Revolute | JointKind::Prismatic);
        require(joints.iter().all(can_drive), "A GearJoint joins revolute or prismatic joints.")?;
        let bodies = [joints[0].bodies()?.pop(), joints[1].bodies()?.pop()];
        let [Some(first), Some(second)] = bodies else { return Err(Error::Destroyed("body")) };
        let world = common_world([&first, &second])?;
        let definition = GearDefinition {
            kind: GEAR,
            user_data: std::ptr::null_mut(),
            bodies: [first.pointer()?, second.pointer()?],
            collide,
            joints: [joints[0].pointer()?, joints[1].pointer()?],
            ratio,
        };
        // SAFETY: the world is unlocked, and the definition holds live parts of it.
        let pointer = unsafe {
            call!(World_create_joint(world.unlocked()? => Pointer, &definition => &GearDefinition) -> Pointer)
        };
        let gear = Self::adopt(&world, JointKind::Gear, pointer);
        for joint in joints {
            joint.gears.borrow_mut().retain(|gear| gear.strong_count() > 0);
            joint.gears.borrow_mut().push(Rc::downgrade(&gear));
        }
        Ok(gear)
    }

    pub(super) fn pointer(&self) -> Result<Pointer> {
        self.slot.get("joint")
    }

    methods! {
        pub fn first_anchor() -> Vec2 = Joint_get_anchor_a_virtual.vector();
        pub fn second_anchor() -> Vec2 = Joint_get_anchor_b_virtual.vector();
        pub fn reaction_force(steps_per_sec: f32) -> Vec2 = Joint_get_reaction_force_virtual.vector();
        pub fn reaction_torque(steps_per_sec: f32) -> f32 = Joint_get_reaction_torque_virtual;
        pub fn collides_connected() -> bool = Joint_get_collide_connected;
        fn first_body() -> Pointer = Joint_get_body_a;
        fn second_body() -> Pointer = Joint_get_body_b;
    }

    pub fn kind(&self) -> JointKind {
        self.kind
    }

    pub fn is_destroyed(&self) -> bool {
        self.pointer().is_err()
    }

    pub fn world(&self) -> Result<Rc<World>> {
        self.pointer().and(self.world.upgrade().ok_or(Error::Destroyed("joint")))
    }

    /// Two, or a mouse joint's one.
    pub fn bodies(&self) -> Result<Vec<Rc<Body>>> {
        let world = self.world()?;
        Ok([self.first_body()?, self.second_body()?].into_iter().filter_map(|body| world.bodies.get(body)).collect())
    }
}

fn common_world([first, second]: [&Body; 2]) -> Result<Rc<World>> {
    let world = first.world()?;
    require(Rc::ptr_eq(&world, &second.world()?), "A joint's bodies must be in the same world.")?;
    require(!std::ptr::eq(first, second), "A joint needs two different bodies.")?;
    Ok(world)
}
