-- How things move: what games are tuned to.
local show, physics = require "show", love.physics

physics.setMeter(64)

local function scene()
  local world = physics.newWorld(0, 9.81 * 64)
  physics.newFixture(physics.newBody(world, 400, 550), physics.newRectangleShape(4000, 100))
  return world
end

local function add(world, x, y, shape)
  local body = physics.newBody(world, x, y, "dynamic")
  return body, physics.newFixture(body, shape or physics.newRectangleShape(32, 32))
end

local function run(world, steps, each)
  for step = 1, steps do
    world:update(1 / 60)
    if each then each(step) end
  end
end

local world = scene()
local hero, peak, landing = add(world, 100, 484), math.huge, nil
run(world, 60)
local rest = hero:getY()
hero:applyLinearImpulse(0, -100)
run(world, 120, function(step)
  peak = math.min(peak, hero:getY())
  landing = landing or step > 5 and hero:getY() > rest - 1 and step
end)
show("jump", rest, rest - peak, landing)

world = scene()
local puck = add(world, 100, 484)
puck:setLinearVelocity(300, 0)
run(world, 240)
show("slide", puck:getX() - 100, puck:isAwake())

world = scene()
local top
for level = 0, 9 do top = add(world, 400 + level % 2 * 2, 484 - level * 33) end
run(world, 600)
show("stack", top:getX(), top:getY(), top:isAwake())

world = scene()
local ball, skin = add(world, 400, 100, physics.newCircleShape(16))
skin:setRestitution(0.7)
local peaks, rising = {}, false
run(world, 400, function()
  local _, speed = ball:getLinearVelocity()
  if rising and speed >= 0 then peaks[#peaks + 1] = 484 - ball:getY() end
  rising = speed < 0
end)
show("bounce", peaks)

world = scene()
physics.newFixture(physics.newBody(world), physics.newChainShape(false, 0, 300, 200, 420, 400, 450, 700, 380))
local shard = add(world, 60, 200, physics.newPolygonShape(0, 0, 30, 5, 32, 7, 20, 30, -5, 20))
run(world, 120)
show("tumble", shard:getTransform())

local joints = {
  distance = function(a, b) return physics.newDistanceJoint(a, b, 100, 100, 205, 120) end,
  rope = function(a, b) return physics.newRopeJoint(a, b, 100, 100, 200, 120, 130) end,
  revolute = function(a, b) return physics.newRevoluteJoint(a, b, 150, 100) end,
  weld = function(a, b) return physics.newWeldJoint(a, b, 150, 100, 151, 100, true, 0.2) end,
  friction = function(a, b) return physics.newFrictionJoint(a, b, 200, 120) end,
  prismatic = function(a, b) return physics.newPrismaticJoint(a, b, 200, 120, 0.6, 0.8) end,
  wheel = function(a, b) return physics.newWheelJoint(a, b, 200, 120, 0, 1) end,
  pulley = function(a, b) return physics.newPulleyJoint(a, b, 100, 0, 180, 0, 100, 100, 200, 120, 2) end,
  motor = function(a, b) return physics.newMotorJoint(a, b) end,
  mouse = function(_, b) return physics.newMouseJoint(b, 205, 120) end,
  gear = function(a, b)
    local wheel = add(a:getWorld(), 300, 100)
    local axle = physics.newRevoluteJoint(a, wheel, 300, 100)
    return physics.newGearJoint(axle, physics.newRevoluteJoint(a, b, 180, 120), 2)
  end,
}
local settings = {
  { "Length", 90 }, { "MaxLength", 120 }, { "Frequency", 3 }, { "DampingRatio", 0.4 }, { "MaxForce", 150 },
  { "MaxTorque", 900 }, { "Ratio", 3 }, { "AngularOffset", 0.5 }, { "LinearOffset", 80, 10 },
  { "CorrectionFactor", 0.5 }, { "Target", 260, 90 }, { "MaxMotorForce", 50 }, { "MaxMotorTorque", 4000 },
  { "MotorSpeed", 2 }, { "Limits", -1, 40 }, { "LowerLimit", -0.5 }, { "UpperLimit", 30 }, { "SpringFrequency", 4 },
  { "SpringDampingRatio", 0.3 },
}
local readings = {
  "JointAngle", "JointTranslation", "JointSpeed", "MotorForce", "MotorTorque", "ReferenceAngle", "Axis",
  "GroundAnchors", "LengthA", "LengthB", "Joints", "Anchors", "ReactionForce", "ReactionTorque", "CollideConnected",
}
for kind in ("distance rope revolute weld friction prismatic wheel pulley motor mouse gear"):gmatch("%a+") do
  world = scene()
  local post, bob = physics.newBody(world, 100, 100), add(world, 200, 120)
  post:setAngle(0.1)
  local joint, values = joints[kind](post, bob), {}
  for _, setting in ipairs(settings) do
    local get, set = joint["get" .. setting[1]], joint["set" .. setting[1]]
    if set then
      values[#values + 1] = { get(joint) }
      set(joint, unpack(setting, 2))
    end
  end
  if joint.setMotorEnabled then joint:setMotorEnabled(true) end
  run(world, 30)
  for _, name in ipairs(readings) do
    if joint["get" .. name] then values[#values + 1] = { joint["get" .. name](joint, 60) } end
  end
  show(joint:getType(), joint:typeOf("Joint"), { bob:getTransform() }, { joint:getBodies() }, values)
end

world = scene()
local held = add(world, 200, 120)
local grip = physics.newMouseJoint(held, 200, 120)
grip:setMaxForce(math.huge)
grip:setTarget(300, 90)
local hinge = physics.newRevoluteJoint(held, add(world, 260, 120), 230, 120)
hinge:setLimits(-math.huge, math.huge)
hinge:setLimitsEnabled(true)
run(world, 20)
local found = 0
world:queryBoundingBox(-math.huge, -math.huge, math.huge, math.huge, function()
  found = found + 1
  return true
end)
show("unlimited", found, held:getTransform())

-- Impacts within a step, which Box2D finds one after another: bullets and plain bodies in a box, and on each other.
world = physics.newWorld(0, 300)
physics.newFixture(physics.newBody(world), physics.newChainShape(true, 0, 0, 300, 0, 300, 300, 0, 300))
local balls, impacts = {}, 0
for index = 1, 12 do
  balls[index], skin = add(world, 22 * index, 20 * index, physics.newCircleShape(8))
  balls[index]:setBullet(index % 3 == 0)
  balls[index]:setLinearVelocity(900 * (index - 6), 400 * (index % 5))
  skin:setRestitution(0.8)
end
world:setCallbacks(function() impacts = impacts + 1 end)
run(world, 12)
show("impacts", impacts, { balls[3]:getPosition() }, { balls[10]:getPosition() })
