--- Steer with the arrow keys and gather the stars.
--- Change anything while it plays, and save: the game goes on with it.
local Game = { title = "Starter" }

local WIDTH, HEIGHT = 800, 600 -- the playfield, in pixels
local SPEED = 260 -- pixels a second
local RADIUS = 18 -- of the player, in pixels
local STARS = 5 -- how many are out at the start

local SKY = { 0.07, 0.08, 0.15 } -- red, green and blue, from 0 to 1
local MINT = { 0.36, 0.89, 0.72 } -- the player
local GOLD = { 1.00, 0.80, 0.30 } -- the stars

local player = { x = WIDTH / 2, y = HEIGHT / 2, score = 0 }
local stars = {}

--- ( less more -- direction ) Reads two keys as -1, 0 or 1.
local function axis(less, more)
  return (keyboard.isDown(more) and 1 or 0) - (keyboard.isDown(less) and 1 or 0)
end

--- ( value low high -- value ) Keeps a number within bounds.
local function clamp(value, low, high)
  return math.max(low, math.min(high, value))
end

--- ( -- star ) Makes a star at a random place.
local function new_star()
  return {
    x = love.math.random(40, WIDTH - 40),
    y = love.math.random(90, HEIGHT - 60),
    angle = love.math.random(),
  }
end

--- ( star -- ) Draws a star as two thin diamonds.
local function draw_star(star)
  graphics.push()
  graphics.translate(star.x, star.y)
  graphics.rotate(star.angle)
  graphics.polygon("fill", -14, 0, 0, -5, 14, 0, 0, 5)
  graphics.polygon("fill", 0, -14, 5, 0, 0, 14, -5, 0)
  graphics.pop()
end

--- ( -- ) Runs once, when the game starts.
function Game:setup()
  for i = 1, STARS do
    stars[i] = new_star()
  end
  self.font = graphics.newFont(20)
end

--- ( dt:number -- ) Runs 60 times a second; `dt` is in seconds.
function Game:update(dt)
  local x = player.x + axis("left", "right") * SPEED * dt
  local y = player.y + axis("up", "down") * SPEED * dt
  player.x = clamp(x, RADIUS, WIDTH - RADIUS)
  player.y = clamp(y, RADIUS, HEIGHT - RADIUS)

  for i, star in ipairs(stars) do
    star.angle = star.angle + dt
    local dx, dy = star.x - player.x, star.y - player.y
    if math.sqrt(dx * dx + dy * dy) < RADIUS + 10 then
      player.score = player.score + 1
      stars[i] = new_star()
    end
  end
end

--- ( -- ) Draws each frame, from back to front.
function Game:render()
  graphics.clear(SKY)

  graphics.setColor(GOLD)
  for _, star in ipairs(stars) do
    draw_star(star)
  end

  graphics.setColor(MINT)
  graphics.circle("fill", player.x, player.y, RADIUS)
  graphics.setColor(SKY)
  local eye = RADIUS / 6
  graphics.circle("fill", player.x - 2 * eye, player.y - eye, eye)
  graphics.circle("fill", player.x + 2 * eye, player.y - eye, eye)

  graphics.setFont(self.font)
  graphics.setColor(1, 1, 1)
  graphics.print("Stars: " .. player.score, 24, 20)
  graphics.setColor(1, 1, 1, 0.45)
  graphics.printf("Arrow keys to move", 0, HEIGHT - 44, WIDTH, "center")
end

return Game
