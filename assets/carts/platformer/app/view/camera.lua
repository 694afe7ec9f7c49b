--- The part of the world that is on screen.
local tuning = import "../tuning"

local Camera = class "Camera"

Camera.ZOOM = 3 -- screen pixels to one pixel of art
Camera.WIDTH = 800 / Camera.ZOOM -- of the view, in pixels of art
Camera.HEIGHT = 600 / Camera.ZOOM -- likewise

--- ( -- ) Starts at the top left, from where it glides to the hero.
function Camera:init()
  self.x, self.y = 0, 0
end

--- ( target map dt -- ) Eases towards the target, and never looks past the edge of the map.
function Camera:follow(target, map, dt)
  local x = math.max(0, math.min(map.width - Camera.WIDTH, target.x - Camera.WIDTH / 2))
  local y = math.min(map.height - Camera.HEIGHT, target.y - Camera.HEIGHT * 0.58)
  local share = 1 - math.exp(-dt / tuning.camera_lag)
  self.x, self.y = self.x + (x - self.x) * share, self.y + (y - self.y) * share
end

--- ( pixels:number -- pixels:number ) Rounds to a whole screen pixel, so that no seam opens between tiles.
function Camera.snap(pixels)
  return math.floor(pixels * Camera.ZOOM + 0.5) / Camera.ZOOM
end

--- ( -- ) From here on, drawing is in the world's coordinates.
function Camera:apply()
  graphics.translate(-Camera.snap(self.x), -Camera.snap(self.y))
end

return Camera
