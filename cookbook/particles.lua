--- # Make sparks
--- A particle system moves and draws many copies of one image. A soft dot, made here pixel by pixel, is enough.
local Cart = {}
local sparks

function Cart:setup()
  local dot = image.newImageData(32, 32)
  dot:mapPixel(function(x, y)
    return 1, 1, 1, math.max(0, 1 - math.sqrt((x - 15.5) ^ 2 + (y - 15.5) ^ 2) / 16)
  end)

  sparks = graphics.newParticleSystem(graphics.newImage(dot), 1000)
  sparks:setEmissionRate(500)
  sparks:setParticleLifetime(0.8, 1.6)
  sparks:setDirection(-math.pi / 2)
  sparks:setSpread(0.8)
  sparks:setSpeed(380, 720)
  sparks:setLinearAcceleration(0, 700)
  sparks:setSizes(1, 0.3)
  sparks:setColors(1, 0.9, 0.5, 1, 1, 0.35, 0.1, 0.9, 0.6, 0.1, 0.3, 0)
end

function Cart:update(dt)
  sparks:update(dt)
end

--- With the `"add"` blend mode, sparks that overlap grow brighter, as light does.
function Cart:render()
  graphics.clear(0.07, 0.08, 0.15)
  graphics.setBlendMode("add")
  graphics.draw(sparks, 400, 520)
  graphics.setBlendMode("alpha")
end

return Cart
