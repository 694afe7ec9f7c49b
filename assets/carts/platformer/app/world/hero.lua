--- The hero: running, and a jump that forgives a late or an early press.
local tuning = import "../tuning"
local Body = import "body"
local Map = import "map"

local Hero = class("Hero", Body)

--- ( value target step -- value ) Moves a number towards another, by at most `step`.
local function approach(value, target, step)
  return value + math.max(-step, math.min(step, target - value))
end

--- ( x y -- ) Starts at a point, which is also the first checkpoint.
function Hero:init(x, y)
  Body.init(self, x, y)
  self.checkpoint = { x = x, y = y }
  self.facing = 1
  self.airborne_secs, self.wish_secs = 0, 0
end

--- ( world controls dt -- ) Runs, jumps and falls for one step.
function Hero:update(world, controls, dt)
  local direction = (controls.right and 1 or 0) - (controls.left and 1 or 0)
  local grip = self.grounded and tuning.grip or tuning.air_grip
  self.vx = approach(self.vx, direction * tuning.run_speed, grip * dt)
  self.facing = direction ~= 0 and direction or self.facing

  --- @recipe A forgiving jump
  --- Players press a little late, or a little early. Two timers let both count: one runs from the moment
  --- the feet left the ground, the other from the moment the key went down. [Body:leap] does the rest.
  self.airborne_secs = self.grounded and 0 or self.airborne_secs + dt
  self.wish_secs = (controls.jump and not self.held) and tuning.jump_buffer or self.wish_secs - dt
  self.held = controls.jump
  if self.wish_secs > 0 and self.airborne_secs <= tuning.coyote_time then
    self:leap(tuning.jump_height)
    self.wish_secs, self.airborne_secs, self.jumping = 0, math.huge, true
    world:sound("jump")
  end
  --- @end

  self.jumping = self.jumping and self.vy < 0
  self:move(world.map, dt, self.jumping and not controls.jump and tuning.jump_cut or 1)
  if self.y > world.map.height + Map.TILE or world.map:at(self.x, self.y - 6) == "^" then
    self:hurt(world)
  end
end

--- ( height:number -- ) Is thrown upwards, whether or not the jump key is held.
function Hero:bounce(height)
  self:leap(height)
  self.jumping, self.airborne_secs = false, math.huge
end

--- ( world -- ) Goes back to the last checkpoint.
function Hero:hurt(world)
  world:burst(self.x, self.y - 6, { 1, 0.45, 0.4 })
  world:sound("hurt")
  Body.init(self, self.checkpoint.x, self.checkpoint.y)
end

--- ( map -- ) Rises out of any earth that an edit of the level has put around the hero.
function Hero:climb_out(map)
  self.x = math.min(self.x, map.width - self.width)
  while self.y > 0 and self:meets(map, "#", self.x, self.y) do
    self.y = (math.ceil(self.y / Map.TILE) - 1) * Map.TILE
  end
end

--- ( sprites time -- ) Draws the pose that fits what the hero is doing.
function Hero:draw(sprites, time)
  local pose = "idle"
  if not self.grounded then
    pose = self.vy < 0 and "jump" or "fall"
  elseif self.vx ~= 0 then
    pose = "run"
  end
  sprites.draw(pose, time, self.x, self.y, self.facing)
end

return Hero
