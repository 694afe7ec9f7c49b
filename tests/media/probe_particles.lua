local show = require "show"

local image = love.graphics.newImage(love.image.newImageData(8, 6))
local system = love.graphics.newParticleSystem(image)
for _, name in ipairs {
  "BufferSize", "Colors", "Count", "Direction", "EmissionArea", "EmissionRate", "EmitterLifetime", "InsertMode",
  "LinearAcceleration", "LinearDamping", "Offset", "ParticleLifetime", "Position", "Quads", "RadialAcceleration",
  "Rotation", "SizeVariation", "Sizes", "Speed", "Spin", "SpinVariation", "Spread", "TangentialAcceleration", "Texture",
} do
  show("particle " .. name, system["get" .. name](system))
end
system:setQuads(love.graphics.newQuad(0, 0, 4, 2, 8, 6))
system:setColors(1, 0, 2, 1, 0, 1, 0, 0.5)
system:setSpeed(3)
system:setLinearAcceleration(1, 2)
system:setEmissionArea("ellipse", 1, 2, 3, true)
local copy = system:clone()
show("set", { copy:getOffset() }, { copy:getColors() }, { copy:getSpeed() }, { copy:getLinearAcceleration() },
  copy:getQuads(), copy:getTexture() == image, copy:getEmissionArea())

system:setParticleLifetime(0.5)
system:setEmissionRate(36.7)
system:setEmitterLifetime(1)
local counts = {}
for step = 1, 24 do
  system:update(1 / 16)
  counts[step] = system:getCount()
end
show("counts", counts, system:isActive(), system:isStopped())
system:emit(5)
show("stopped burst", system:getCount())
system:start()
system:setBufferSize(3)
system:emit(5)
system:update(0.1)
system:pause()
show("paused", system:getCount(), system:isPaused(), system:isStopped())

-- Systems draw from one sequence that starts the same in every run, so the picture itself can be compared.
local dot = love.image.newImageData(4, 4)
dot:mapPixel(function() return 1, 1, 1, 1 end)
local canvas = love.graphics.newCanvas(96, 96)
for _, area in ipairs { "none", "uniform", "normal", "ellipse", "borderellipse", "borderrectangle" } do
  local spray = love.graphics.newParticleSystem(love.graphics.newImage(dot), 12)
  spray:setEmissionArea(area, 15, 8, 0.4, area ~= "normal")
  spray:setParticleLifetime(0.5, 1)
  spray:setSpeed(5, 25)
  spray:setSpread(2)
  spray:setLinearAcceleration(-9, -9, 9, 9)
  spray:setRadialAcceleration(1, 9)
  spray:setTangentialAcceleration(-9, 9)
  spray:setLinearDamping(0, 1)
  spray:setSizes(1, 2.5)
  spray:setSizeVariation(0.5)
  spray:setSpin(1, 3)
  spray:setSpinVariation(1)
  spray:setRotation(0, 1)
  spray:update(0.5)
  spray:setEmissionRate(23)
  for step = 1, 10 do
    spray:moveTo(step, -step)
    spray:update(0.07)
  end
  canvas:renderTo(function()
    love.graphics.clear()
    love.graphics.draw(spray, 48, 48)
  end)
  local covered, sum_x, sum_y = 0, 0, 0
  canvas:newImageData():mapPixel(function(x, y, red)
    covered, sum_x, sum_y = covered + red, sum_x + x * red, sum_y + y * red
    return 0, 0, 0, 0
  end)
  local function rounded(value) return math.floor(value + 0.5) end
  show("spray " .. area, spray:getCount(), rounded(sum_x / covered), rounded(sum_y / covered), rounded(covered / 50))
end
