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
