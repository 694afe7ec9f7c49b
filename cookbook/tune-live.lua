--- # Tune numbers while the game runs
--- Keep the numbers that set the feel in one table, with a comment each. The glossary lists them with their
--- values, and a save sends only the ones that you changed into the running game.
local tuning = {
  gravity = 1500, -- pixels a second, each second
  bounce = 0.82, -- the share of its speed that the ball keeps
  speed = 330, -- sideways, in pixels a second
}

--- Read them where they are used. A number that play has copied into an object, as in
--- `ball.speed = tuning.speed`, would change only for the next object made.
local ball, trail = { x = 40, y = 80, vy = 0 }, {}
local Cart = {}

function Cart:update(dt)
  ball.vy = ball.vy + tuning.gravity * dt
  ball.x, ball.y = ball.x + tuning.speed * dt, ball.y + ball.vy * dt
  if ball.y > 560 then
    ball.y, ball.vy = 560, -ball.vy * tuning.bounce
  end
  if ball.x > 800 then
    ball, trail = { x = 40, y = 80, vy = 0 }, {}
  end
  table.insert(trail, { x = ball.x, y = ball.y })
end

function Cart:render()
  graphics.clear(0.07, 0.08, 0.15)
  graphics.setColor(1, 0.8, 0.3)
  for _, dot in ipairs(trail) do
    graphics.circle("fill", dot.x, dot.y, 3)
  end
  graphics.circle("fill", ball.x, ball.y, 22)
end

return Cart
