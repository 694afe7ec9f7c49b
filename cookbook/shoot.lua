--- # Shoot
--- A gun is a cooldown and a list. For a few hundred shots, plain tables are all that you need.
local COOLDOWN, SPEED = 0.07, 520
local gun = { x = 400, y = 540, angle = 0, wait = 0 }
local shots, time = {}, 0
local Cart = {}

function Cart:update(dt)
  time = time + dt
  gun.angle = -math.pi / 2 + 0.5 * math.sin(time * 5)
  gun.wait = gun.wait - dt
  if gun.wait <= 0 then
    gun.wait = gun.wait + COOLDOWN
    table.insert(shots, { x = gun.x, y = gun.y, vx = math.cos(gun.angle) * SPEED, vy = math.sin(gun.angle) * SPEED })
  end

  -- Walk backwards, so that removing a shot does not skip the next.
  for i = #shots, 1, -1 do
    local shot = shots[i]
    shot.x, shot.y = shot.x + shot.vx * dt, shot.y + shot.vy * dt
    if shot.y < 0 then
      table.remove(shots, i)
    end
  end
end

function Cart:render()
  graphics.clear(0.07, 0.08, 0.15)
  graphics.setColor(1, 0.8, 0.3)
  for _, shot in ipairs(shots) do
    graphics.circle("fill", shot.x, shot.y, 8)
  end
  graphics.setColor(0.36, 0.89, 0.72)
  graphics.translate(gun.x, gun.y)
  graphics.rotate(gun.angle)
  graphics.polygon("fill", 40, 0, -20, 26, -20, -26)
end

return Cart
