--- The score, the first hint and the last word.
local Camera = import "camera"
local sprites = import "sprites"

local hud = {}

local CREAM = { 1, 0.95, 0.82 } -- all of the text
local HINT_SECS = 6 -- how long the controls stay on screen

local fonts = {}

--- ( size:integer text:string x y align:string alpha? -- ) Writes a line across the screen, with a shadow.
local function write(size, text, x, y, align, alpha)
  fonts[size] = fonts[size] or graphics.newFont(size)
  graphics.setFont(fonts[size])
  graphics.setColor(0.05, 0.04, 0.12, alpha or 1)
  graphics.printf(text, x + 2, y + 2, graphics.getWidth(), align)
  graphics.setColor(CREAM[1], CREAM[2], CREAM[3], alpha or 1)
  graphics.printf(text, x, y, graphics.getWidth(), align)
end

--- ( world -- ) Draws over everything else, in screen pixels.
function hud.draw(world)
  local gathered, total = world:score()
  graphics.push()
  graphics.scale(Camera.ZOOM)
  sprites.draw("firefly", 0, 12, 19)
  graphics.pop()
  write(22, gathered .. " / " .. total, 60, 20, "left")

  if world.won then
    write(44, gathered == total and "Every light is home" or "Home at last", 0, 130, "center")
    write(18, "Enter to play again", 0, 196, "center")
  elseif world.time < HINT_SECS then
    write(18, "Arrow keys to run, Space to jump", 0, 84, "center", math.min(1, HINT_SECS - world.time))
  end
end

return hud
