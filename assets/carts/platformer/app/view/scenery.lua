--- The sky, the ground and the sparks.
local Map = import "../world/map"
local Camera = import "camera"
local sprites = import "sprites"

local scenery = {}

--- The layers behind the level. One with a `depth` of 0 stands still; at 1 it would move with the ground.
local LAYERS = {
  { image = "sky", top = 0, depth = 0 },
  { image = "hills", top = 92, depth = 0.15 },
  { image = "trees", top = 112, depth = 0.4 },
}

--- ( camera -- ) Draws the layers, each repeated across the view.
function scenery.draw_backdrop(camera)
  graphics.setColor(1, 1, 1)
  for _, layer in ipairs(LAYERS) do
    local image = assets.sprites[layer.image]
    for x = -(camera.x * layer.depth % image:getWidth()), Camera.WIDTH, image:getWidth() do
      graphics.draw(image, Camera.snap(x), layer.top)
    end
  end
end

--- ( map column row -- frame:integer ) Picks one of 16 earth tiles by which of its sides are bare.
local function earth_frame(map, column, row)
  local function bare(right, down)
    return map:letter(column + right, math.min(row + down, #map.rows)) ~= "#" and 1 or 0
  end
  return bare(0, -1) + 2 * bare(1, 0) + 4 * bare(0, 1) + 8 * bare(-1, 0)
end

--- ( map camera -- ) Draws the tiles that are in view, with plants on the grass.
function scenery.draw_ground(map, camera)
  for row = Map.cell(camera.y), Map.cell(camera.y + Camera.HEIGHT) do
    for column = Map.cell(camera.x), Map.cell(camera.x + Camera.WIDTH) do
      local letter, x, y = map:letter(column, row), (column - 0.5) * Map.TILE, row * Map.TILE
      if letter == "#" then
        sprites.draw_frame("earth", earth_frame(map, column, row), x, y)
      elseif letter == "=" then
        sprites.draw_frame("plank", 0, x, y)
      elseif letter == "^" then
        sprites.draw_frame("thorns", 0, x, y)
      elseif map:letter(column, row + 1) == "#" then
        sprites.draw_frame("plants", (column * 5 + row) % 7, x, y)
      end
    end
  end
end

--- ( sparks:table -- ) Draws each spark, fading with its life.
function scenery.draw_sparks(sparks)
  for _, spark in ipairs(sparks) do
    graphics.setColor(spark.color[1], spark.color[2], spark.color[3], spark.life)
    graphics.rectangle("fill", spark.x - 1, spark.y - 1, 2, 2)
  end
end

return scenery
