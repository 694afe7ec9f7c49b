--- # Animate a sprite
--- Put the frames side by side in one image, and cut it up with [love.graphics.newQuad].
local SIZE, FPS = 16, 10
local Cart = { assets = { sprites = { run = "cookbook/sprites/run.png" } } }
local frames, time = {}, 0

function Cart:setup()
  local sheet = assets.sprites.run
  for x = 0, sheet:getWidth() - SIZE, SIZE do
    table.insert(frames, graphics.newQuad(x, 0, SIZE, SIZE, sheet:getDimensions()))
  end
  print(#frames .. " frames")
end

--- Keep the time rather than a frame number: the frame follows from it, whatever `FPS` becomes.
function Cart:update(dt)
  time = time + dt
end

function Cart:render()
  graphics.clear(0.26, 0.19, 0.42)
  local frame = frames[math.floor(time * FPS) % #frames + 1]
  graphics.setColor(1, 1, 1)
  graphics.draw(assets.sprites.run, frame, 400, 230, 0, 16, 16, SIZE / 2, SIZE / 2)
  for i, quad in ipairs(frames) do
    graphics.setColor(1, 1, 1, quad == frame and 1 or 0.3)
    graphics.draw(assets.sprites.run, quad, 80 + i * 110, 430, 0, 5)
  end
end

return Cart
