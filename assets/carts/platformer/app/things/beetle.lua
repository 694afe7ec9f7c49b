--- `b`: a beetle that paces its ledge. Land on it, or keep away.
local tuning = import "../tuning"
local Body = import "../world/body"
local kinds = import "../world/kinds"

local Beetle = class("Beetle", Body)
kinds.b = Beetle

Beetle.height = 8 -- low enough to jump over
Beetle.facing = -1 -- until it first turns

--- ( world dt -- ) Walks, turns at walls and edges, and meets the hero.
function Beetle:update(world, dt)
  if self.flipped then
    return
  end
  self.vx = self.facing * tuning.beetle_speed
  local blocked = self:move(world.map, dt)
  local ahead = world.map:at(self.x + self.facing * self.width / 2, self.y + 1)
  if blocked or self.grounded and ahead ~= "#" and ahead ~= "=" then
    self.facing = -self.facing
  end

  local hero = world.hero
  if self:overlaps(hero) and hero.vy > 0 then
    self.flipped = true
    hero:bounce(tuning.stomp_height)
    world:sound("bounce")
  elseif self:overlaps(hero) then
    hero:hurt(world)
  end
end

--- ( sprites time -- ) Draws it walking, or on its back.
function Beetle:draw(sprites, time)
  sprites.draw(self.flipped and "beetle_flipped" or "beetle", time, self.x, self.y, self.facing)
end

return Beetle
