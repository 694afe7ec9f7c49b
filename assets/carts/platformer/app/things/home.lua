--- `h`: the hero's home, where the level ends.
local Body = import "../world/body"
local kinds = import "../world/kinds"

local Home = class("Home", Body)
kinds.h = Home

--- ( world -- ) Wins the game when the hero reaches the door.
function Home:update(world)
  if not world.won and self:overlaps(world.hero) then
    world.won = true
    world:sound("chime")
  end
end

--- ( sprites time -- ) Draws the house with its window lit.
function Home:draw(sprites, time)
  sprites.draw("home", time, self.x, self.y)
  sprites.glow(self.x, self.y - 9, 30, { 0.8, 0.5, 0.2 })
end

return Home
