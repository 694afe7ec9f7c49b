--- A box that falls and bumps into the map. Its position is the middle of its feet.
local tuning = import "../tuning"
local Map = import "map"

local Body = class "Body"

Body.width = 10 -- unless a subclass says otherwise
Body.height = 12 -- likewise

--- ( x y -- ) Stands still at a point.
function Body:init(x, y)
  self.x, self.y, self.vx, self.vy = x, y, 0, 0
end

--- ( map letter:string x y -- found:boolean ) Whether it would overlap such a tile if it stood there.
function Body:meets(map, letter, x, y)
  return map:touches(letter, x - self.width / 2, y - self.height, x + self.width / 2, y)
end

--- ( other:Body -- touching:boolean ) Whether two boxes overlap.
function Body:overlaps(other)
  return math.abs(self.x - other.x) < (self.width + other.width) / 2
    and self.y > other.y - other.height
    and other.y > self.y - self.height
end

--- ( height:number -- ) Leaves the ground just fast enough to rise that many pixels.
function Body:leap(height)
  self.vy, self.grounded = -math.sqrt(2 * tuning.gravity * height), false
end

--- ( map dt weight? -- blocked:boolean ) Falls and moves, one axis at a time. Says if a wall stopped it.
function Body:move(map, dt, weight)
  local x = self.x + self.vx * dt
  local blocked = self:meets(map, "#", x, self.y)
  if blocked then
    self.vx = 0
  else
    self.x = x
  end

  self.vy = math.min(self.vy + tuning.gravity * (weight or 1) * dt, tuning.fall_speed)
  local y = self.y + self.vy * dt
  local floor = math.ceil(self.y / Map.TILE) * Map.TILE -- the next tile edge at or below the feet
  local left, right = self.x - self.width / 2, self.x + self.width / 2
  self.grounded = y > floor
    and (map:touches("#", left, floor, right, floor + 1) or map:touches("=", left, floor, right, floor + 1))
  if self.grounded then
    self.y, self.vy = floor, 0
  elseif self:meets(map, "#", self.x, y) then
    self.vy = 0
  else
    self.y = y
  end
  return blocked
end

return Body
