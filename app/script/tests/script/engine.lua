-- A tiny engine on the tape. What it is made to do shows as output, so a test sees any repeated side effect.
-- luacheck: globals game, read globals tape load_file
local emit, read = ...
local clock = 0

local function taped(name, kind, fn)
  local function entry(...)
    if tape.on then return tape.record(entry, ...) end
    return fn(...)
  end
  return tape.declare(name, kind, entry)
end

local function join(...)
  local parts = { ... }
  for index = 1, select("#", ...) do parts[index] = tostring(parts[index]) end
  return table.concat(parts, " ")
end

local say = taped("print", "say", emit)
function game.print(...) say(join(...)) end

local fields = debug.getfenv

local function constructor(name, methods)
  local prototype = newproxy(true)
  local class = getmetatable(prototype)
  class.__index = class
  for method, entry in pairs(methods) do class[method] = taped(name .. ":" .. method, entry[1], entry[2]) end
  return taped("love.new" .. name, "make", function(...) return debug.setfenv(newproxy(prototype), { ... }) end)
end

local function telling(verb)
  return { "act", function(object, ...) emit(join(verb, fields(object)[1], ...)) end }
end

local state, saved = { colour = "white" }, {}
local graphics = {
  newCanvas = constructor("Canvas", {
    getWidth = { "get", function(canvas) return fields(canvas)[1] end },
    getPaint = { "get", function(canvas) return fields(canvas).paint or "blank" end },
  }),
  newSpriteBatch = constructor("SpriteBatch", {
    add = { "act", function(batch, sprite) table.insert(fields(batch), sprite) end },
    getSprites = { "get", function(batch) return table.concat(fields(batch), ",") end },
  }),
  getColor = taped("love.graphics.getColor", "get", function() return state.colour end),
  getCanvas = taped("love.graphics.getCanvas", "get", function() return state.canvas end),
}
for name, fn in pairs {
  setCanvas = function(canvas) state.canvas = canvas end,
  setColor = function(colour) state.colour = colour end,
  clear = function() fields(state.canvas).paint = nil end,
  rectangle = function() fields(state.canvas).paint = (fields(state.canvas).paint or "") .. state.colour end,
  push = function() table.insert(saved, { colour = state.colour, canvas = state.canvas }) end,
  pop = function() state = table.remove(saved) end,
  reset = function() state = { colour = "white" } end,
} do
  graphics[name] = taped("love.graphics." .. name, "draw", fn)
end

game.graphics = graphics
game.love = {
  graphics = graphics,
  audio = {
    newSource = constructor("Source", { play = telling "play", stop = telling "stop", setVolume = telling "volume" }),
  },
  physics = { newBody = constructor("Body", { destroy = telling "destroy" }) },
  filesystem = { load = load_file, read = taped("love.filesystem.read", "get", read) },
  math = { random = game.math.random },
  timer = { getTime = taped("love.timer.getTime", "get", function() clock = clock + 1; return clock end) },
  system = { vibrate = taped("love.system.vibrate", "act", function(secs) emit("vibrate " .. secs) end) },
}
