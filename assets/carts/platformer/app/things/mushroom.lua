--- `m`: a mushroom that throws the hero high.
local tuning = import "../tuning"
local Body = import "../world/body"
local kinds = import "../world/kinds"

local Mushroom = class("Mushroom", Body)
kinds.m = Mushroom

Mushroom.height = 9 -- to the top of its cap
Mushroom.pressed_until = 0 -- the time at which it springs back

--- ( world -- ) Bounces a hero who lands on it.
function Mushroom:update(world)
  if world.hero.vy > 0 and self:overlaps(world.hero) then
    world.hero:bounce(tuning.mushroom_height)
    world:sound("bounce")
    self.pressed_until = world.time + 0.15
  end
end

--- ( sprites time -- ) Draws it, squashed for a moment after a bounce.
function Mushroom:draw(sprites, time)
  sprites.glow(self.x, self.y - 7, 16, { 0.7, 0.25, 0.5 })
  sprites.draw(time < self.pressed_until and "mushroom_pressed" or "mushroom", time, self.x, self.y)
end

return Mushroom
