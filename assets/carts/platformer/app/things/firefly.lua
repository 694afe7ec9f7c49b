--- `*`: a firefly to gather.
local Body = import "../world/body"
local kinds = import "../world/kinds"

local Firefly = class("Firefly", Body)
kinds["*"] = Firefly

Firefly.worth = 1 -- towards the level's total
Firefly.LIGHT = { 1, 0.85, 0.35 } -- its glow and its sparks

--- ( world -- ) Is gathered at a touch.
function Firefly:update(world)
  if not self.gathered and self:overlaps(world.hero) then
    self.gathered = true
    world:burst(self.x, self.y - 8, Firefly.LIGHT)
    world:sound("gather")
  end
end

--- ( sprites time -- ) Bobs, each to its own beat.
function Firefly:draw(sprites, time)
  if not self.gathered then
    local y = self.y + 2 * math.sin(3 * time + self.x)
    sprites.glow(self.x, y - 7, 18, Firefly.LIGHT)
    sprites.draw("firefly", time, self.x, y)
  end
end

return Firefly
