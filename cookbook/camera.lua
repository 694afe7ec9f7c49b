--- # Follow with a camera
--- A camera is a point that eases towards its target. With `math.exp`, the lag is in seconds at any step size.
local LAG, ZOOM = 0.25, 1.5
local ship, camera = { x = 0, y = 0, time = 0 }, { x = 0, y = 0 }
local Cart = {}

function Cart:setup()
  graphics.setNewFont(24)
end

function Cart:update(dt)
  ship.time = ship.time + dt
  ship.x, ship.y = 400 * math.sin(ship.time), 200 * math.sin(2 * ship.time)
  local share = 1 - math.exp(-dt / LAG)
  camera.x = camera.x + (ship.x - camera.x) * share
  camera.y = camera.y + (ship.y - camera.y) * share
end

--- Draw the world between [love.graphics.push] and [love.graphics.pop], and the HUD after them.
function Cart:render()
  graphics.clear(0.07, 0.08, 0.15)
  graphics.push()
  graphics.translate(graphics.getWidth() / 2, graphics.getHeight() / 2)
  graphics.scale(ZOOM)
  graphics.translate(-camera.x, -camera.y)

  graphics.setColor(0.14, 0.16, 0.28)
  for row = -6, 6 do
    for column = -10 + row % 2, 10, 2 do
      graphics.rectangle("fill", column * 80, row * 80, 80, 80)
    end
  end
  graphics.setColor(0.36, 0.89, 0.72)
  graphics.circle("fill", ship.x, ship.y, 20)
  graphics.pop()

  graphics.print(("x %d, y %d"):format(ship.x, ship.y), 24, 24)
end

return Cart
