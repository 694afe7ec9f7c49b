--- # Fire patterns of bullets
--- For thousands of shots, use a pool: it moves, collides and draws them in bulk, with no table for each.
local FLOWER = { count = 36, speed = 150, rows = 3, speedStep = 22, angleStep = 0.04, turn = 0.35 }
local player = { x = 400, y = 470, radius = 16, hits = 0 }
local pool
local wait, spin = 0, 0
local Cart = {}

function Cart:setup()
  graphics.setNewFont(24)
  pool = bullets.newPool(20000)
  pool:setGroup("enemy", { radius = 4 })
end

--- [BulletPool:emit] adds a whole pattern, and [BulletPool:hit] removes and counts what touches its targets.
function Cart:update(dt)
  wait = wait - dt
  if wait <= 0 then
    wait, spin = wait + 0.35, spin + 0.4
    pool:emit("enemy", 400, 280, FLOWER, spin)
  end
  pool:update(dt)
  player.hits = player.hits + pool:hit("enemy", { player })
end

function Cart:mousemoved(x, y)
  player.x, player.y = x, y
end

function Cart:render()
  graphics.clear(0.07, 0.08, 0.15)
  graphics.setColor(1, 0.45, 0.65)
  pool:draw()
  graphics.setColor(0.36, 0.89, 0.72)
  graphics.circle("fill", player.x, player.y, player.radius)
  graphics.print(pool:getCount() .. " bullets, " .. player.hits .. " hits", 24, 24)
end

return Cart
