-- Calls every function of these modules with random arguments, sensible and absurd. Each call must work or be an
-- ordinary error. Returns how many did each.
local generator = love.math.newRandomGenerator()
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
local SHAPES = { "CircleShape", "PolygonShape", "ChainShape" }
local pools, classes, worked, refused, depth = {}, {}, 0, 0, 0

local function remember(value)
  if type(value) ~= "userdata" then return end
  local class = value:type()
  if not pools[class] then pools[class], classes[#classes + 1] = {}, class end
  pools[class][math.min(#pools[class] + 1, generator:random(8))] = value
end

local function any_of(class) return pools[class] and pick(pools[class]) end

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

local moves = {
  function() call_function(pick { love.math, love.image, love.sound, love.audio, love.physics }) end,
  function() call_function(love.data, pick(WORDS), pick(WORDS)) end,
  function() call_function(love.physics, any_of "Body", any_of "Body") end,
  function() attempt(love.physics.newGearJoint, any_of "RevoluteJoint", any_of "PrismaticJoint") end,
  function() attempt(love.physics.newBody, any_of "World", argument(), argument(), "dynamic") end,
  function() attempt(love.physics.newFixture, any_of "Body", any_of(pick(SHAPES))) end,
  function() attempt(any_of("World").update, any_of "World", 1 / 60, 8, 3) end,
}

function misuse()
  if generator:random(2) == 1 then return pick(moves)() end
  local object = any_of(pick(classes))
  call_function(getmetatable(object), object)
end

return function(seed, rounds)
  generator:setSeed(seed)
  for _ = 1, rounds do
    love.physics.setMeter(30)
    local world = love.physics.newWorld(0, 100)
    world:setCallbacks(callback, callback, callback, callback)
    pools.World, pools.Body, classes[1] = { world }, { love.physics.newBody(world) }, "World"
    remember(love.physics.newChainShape(true, 0, 0, 50, 0, 50, 50))
    remember(love.graphics.newParticleSystem(love.graphics.newImage(love.image.newImageData(2, 2)), 50))
    remember(love.audio.newSource("sounds/tone.mp3", "stream"))
    for _ = 1, 500 do misuse() end
  end
  return worked, refused
end
