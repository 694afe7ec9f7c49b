--- `l`: a lantern. Once it is lit, a hurt hero comes back here.
local Body = import "../world/body"
local kinds = import "../world/kinds"

local Lantern = class("Lantern", Body)
kinds.l = Lantern

Lantern.height = 64 -- so that jumping over it lights it too
Lantern.LIGHT = { 1, 0.6, 0.25 } -- its glow and its sparks

--- ( world -- ) Lights up as the hero passes.
function Lantern:update(world)
  if not self.lit and self:overlaps(world.hero) then
    self.lit = true
    world.hero.checkpoint = { x = self.x, y = self.y }
    world:burst(self.x, self.y - 11, Lantern.LIGHT)
    world:sound("chime")
  end
end

--- ( sprites time -- ) Draws it dark, or flickering.
function Lantern:draw(sprites, time)
  if self.lit then
    sprites.glow(self.x, self.y - 11, 34 + 2 * math.sin(9 * time), Lantern.LIGHT)
  end
  sprites.draw(self.lit and "lantern_lit" or "lantern", time, self.x, self.y)
end

return Lantern
