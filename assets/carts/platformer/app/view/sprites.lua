--- Names for the pictures in the sprite sheet.
local Camera = import "camera"

local sprites = {}

local CELL = 16 -- the sheet's grid, in pixels

--- Where each picture starts, in cells from 0. Its other frames follow to the right.
local SHEET = {
  idle = { column = 0, row = 0, frames = 2, fps = 2 },
  run = { column = 2, row = 0, frames = 4, fps = 11 },
  jump = { column = 6, row = 0 },
  fall = { column = 7, row = 0 },
  beetle = { column = 8, row = 0, frames = 2, fps = 6 },
  beetle_flipped = { column = 10, row = 0, frames = 2, fps = 4 },
  firefly = { column = 12, row = 0, frames = 2, fps = 10 },
  earth = { column = 0, row = 1 },
  mushroom = { column = 0, row = 2 },
  mushroom_pressed = { column = 1, row = 2 },
  lantern = { column = 2, row = 2 },
  lantern_lit = { column = 3, row = 2 },
  thorns = { column = 4, row = 2 },
  plank = { column = 5, row = 2 },
  plants = { column = 6, row = 2 },
  home = { column = 13, row = 2, size = 3 },
}

local quad -- made at the first draw and aimed anew for each, since a cart may run without graphics

--- ( name:string frame:integer x y facing? -- ) Draws one frame, from 0, standing on a point.
function sprites.draw_frame(name, frame, x, y, facing)
  local picture, sheet = SHEET[name], assets.sprites.sheet
  local size = (picture.size or 1) * CELL
  quad = quad or graphics.newQuad(0, 0, CELL, CELL, sheet:getDimensions())
  quad:setViewport(picture.column * CELL + frame * size, picture.row * CELL, size, size)
  graphics.setColor(1, 1, 1)
  graphics.draw(sheet, quad, Camera.snap(x), Camera.snap(y), 0, facing or 1, 1, size / 2, size)
end

--- ( name:string time x y facing? -- ) Draws the frame that an animation has reached. A `facing` of -1 mirrors it.
function sprites.draw(name, time, x, y, facing)
  local picture = SHEET[name]
  sprites.draw_frame(name, math.floor(time * (picture.fps or 0)) % (picture.frames or 1), x, y, facing)
end

--- ( x y radius color -- ) Adds a pool of light.
function sprites.glow(x, y, radius, color)
  local image = assets.sprites.glow
  local half = image:getWidth() / 2
  graphics.setBlendMode("add")
  graphics.setColor(color)
  graphics.draw(image, x, y, 0, radius / half, radius / half, half, half)
  graphics.setBlendMode("alpha")
end

return sprites
