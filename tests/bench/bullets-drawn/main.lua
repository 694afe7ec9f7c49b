-- Moves 300,000 bullets, tests them against 200 moving targets and draws all of them. ./time runs it.
local FRAMES = 600
local WIDTH, HEIGHT, COUNT, TARGETS, REACH = 1920, 1080, 300000, 200, 14
local pool, targets, hits, frame = love.bullets.newPool(COUNT), {}, 0, 0

function love.load()
  local dart = love.image.newImageData(6, 2)
  dart:mapPixel(function(x) return 1, 0.4 + x / 10, 0.3, 0.3 + x / 8 end)
  pool:setBounds(0, 0, WIDTH, HEIGHT)
  pool:setGroup("shots", { edges = "wrap" })
  pool:setSprite("shots", love.graphics.newImage(dart), { aligned = true })
  for i = 1, COUNT do pool:spawn("shots", i * 7.3 % WIDTH, i * 13.7 % HEIGHT, i % 240 - 120, i % 180 - 90) end
  for i = 1, TARGETS do targets[i] = { radius = REACH } end
end

function love.update()
  frame = frame + 1
  if frame == FRAMES then
    print(("%d bullets, %d hits, on %s"):format(pool:getCount(), hits, select(4, love.graphics.getRendererInfo())))
    love.event.quit()
  end
  for i, target in ipairs(targets) do
    target.x, target.y = (i * 97 + frame * 0.7) % WIDTH, (i * 61 + frame * 0.4) % HEIGHT
  end
  pool:update(1 / 60)
  hits = pool:touch("shots", targets)
end

function love.draw()
  love.graphics.setColor(1, 1, 1)
  pool:draw()
  love.graphics.setColor(0.2, 0.5, 1)
  for _, target in ipairs(targets) do love.graphics.circle("fill", target.x, target.y, REACH) end
  love.graphics.print(("%d bullets, %d hits"):format(pool:getCount(), hits), 8, 8, 0, 3)
end
