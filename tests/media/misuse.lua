-- Calls every function of these modules with random arguments, sensible and absurd. Each call must work or be an
-- ordinary error. Returns how many did each.
local physics, generator = love.physics, love.math.newRandomGenerator()
local function pick(list) return list[generator:random(#list)] end

local function sorted_functions(owner)
  local names = {}
  for name, value in pairs(owner) do
    if type(value) == "function" and not name:find "^__" then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

local ODD = { 0, -1, 0.5, 1e-30, 1e30, -1e30, 3e38, 2 ^ 31, 2 ^ 63, 0 / 0, math.huge, true, false, "", "x", {}, { 1 } }
local WORDS = {
  "dynamic", "kinematic", "static", "stream", "string", "data", "lz4", "zlib", "hex", "base64", "png", "r32f",
  "ellipse", "random", "samples", "<i3s1z", "sounds/tone.ogg", "sounds/tone.wav", "main.lua",
  { 0, 0, 40, 0, 40, 40 },
}
local SHAPES = { "CircleShape", "PolygonShape", "ChainShape", "EdgeShape" }
local JOINTS = {
  "DistanceJoint", "FrictionJoint", "GearJoint", "MotorJoint", "MouseJoint", "PrismaticJoint", "PulleyJoint",
  "RevoluteJoint", "RopeJoint", "WeldJoint", "WheelJoint",
}
local pools, classes, worked, refused, depth = {}, {}, 0, 0, 0

local function remember(value)
  if type(value) ~= "userdata" then return end
  local class = value:type()
  if not pools[class] then pools[class], classes[#classes + 1] = {}, class end
  pools[class][math.min(#pools[class] + 1, generator:random(8))] = value
end

local function any_of(class) return pools[class] and pools[class][1] and pick(pools[class]) end

local misuse
local function callback(...)
  for _, value in ipairs { ... } do remember(value) end
  if depth < 2 then misuse() end
  return 1
end

local function argument()
  local roll = generator:random(100)
  if roll <= 70 then return generator:random(40) end
  if roll <= 80 then return pick(ODD) end
  if roll <= 88 then return pick(WORDS) end
  return roll <= 91 and callback or any_of(pick(classes))
end

local function attempt(fn, ...)
  local arguments = { ... }
  for _ = 1, generator:random(0, pick { 2, 4, 10 }) do arguments[#arguments + 1] = argument() end
  depth = depth + 1
  local ok, result = pcall(fn, unpack(arguments))
  depth = depth - 1
  assert(ok or not tostring(result):find "inside Cartwright", result)
  if ok then worked = worked + 1 else refused = refused + 1 end
  remember(result)
end

local function call_function(module, ...) attempt(module[pick(sorted_functions(module))], ...) end

local function extreme() return generator:random(4) == 1 and pick(ODD) or generator:random(-40, 40) end

local function call_method(class)
  local object = any_of(class)
  if not object then return end
  local name = pick(sorted_functions(getmetatable(object)))
  if name == "release" or name == "destroy" and class == "World" then
    if generator:random(10) > 1 then return end
  end
  local roll = generator:random(4)
  if roll == 1 then return attempt(object[name], object, pick { true, false, "dynamic", "static", "kinematic" }) end
  if roll == 2 then return attempt(object[name], object, extreme(), extreme(), extreme(), extreme(), callback) end
  attempt(object[name], object)
end

local function join()
  local name = "new" .. pick(JOINTS)
  attempt(physics[name], any_of "Body", any_of "Body", extreme(), extreme(), argument(), argument())
end

local PHYSICS_MOVES = {
  join,
  function() call_function(physics) end,
  function() call_function(physics, any_of "Fixture", any_of "Fixture") end,
  function() attempt(physics.newMouseJoint, any_of "Body") end,
  function() attempt(physics.newGearJoint, any_of "RevoluteJoint", any_of "PrismaticJoint") end,
  function() attempt(physics.newBody, any_of "World", extreme(), extreme(), "dynamic") end,
  function() attempt(physics.newFixture, any_of "Body", any_of(pick(SHAPES))) end,
  function() attempt(any_of("World").update, any_of "World", 1 / 60, 8, 3) end,
  function() call_method(pick(JOINTS)) end,
  function() call_method(pick(SHAPES)) end,
  function() call_method(pick { "Body", "Body", "World" }) end,
  function() call_method(pick { "Body", "Fixture" }) end,
  function() call_method(pick { "Fixture", "Contact" }) end,
}

local OTHER_MOVES = {
  function() call_function(pick { love.math, love.image, love.sound, love.audio }) end,
  function() call_function(love.data, pick(WORDS), pick(WORDS)) end,
  function() call_method(pick(classes)) end,
  function() call_method(pick(classes)) end,
}

local moves
function misuse() pick(moves)() end

--- A world whose bodies already touch, so that callbacks come at once.
local function crowd()
  physics.setMeter(30)
  local world = physics.newWorld(0, 100)
  world:setCallbacks(callback, callback, callback, callback)
  for _, class in ipairs { "World", "Body", "Fixture" } do pools[class] = pools[class] and {} end
  remember(world)
  for index, shape in ipairs {
    physics.newChainShape(true, -50, -50, 50, -50, 50, 20, -50, 20), physics.newEdgeShape(-30, 0, 30, 9),
    physics.newCircleShape(12), physics.newRectangleShape(20, 20), physics.newPolygonShape(0, 0, 30, 5, 10, 25),
  } do
    local body = physics.newBody(world, index * 3, 0, index > 2 and "dynamic" or "static")
    for _, object in ipairs { shape, body, physics.newFixture(body, shape) } do remember(object) end
  end
end

return function(seed, rounds, is_physics)
  generator:setSeed(seed)
  moves = is_physics and PHYSICS_MOVES or OTHER_MOVES
  for _ = 1, rounds do
    crowd()
    remember(love.graphics.newParticleSystem(love.graphics.newImage(love.image.newImageData(2, 2)), 50))
    remember(love.audio.newSource("sounds/tone.mp3", "stream"))
    for _ = 1, 500 do misuse() end
  end
  return worked, refused
end
