--- # Share members between parts
--- A component often needs its owner's position. After [Class:via], the fields that you name read and write
--- through a reference, so there is one `x` and nothing to keep in step.
local Mover = class "Mover"
Mover:via("owner", "x", "speed")

function Mover:init(owner)
  self.owner = owner
end

function Mover:update(dt)
  self.x = self.x + self.speed * dt
end

local Ship = class "Ship"

function Ship:init(speed)
  self.x, self.speed = 0, speed
  self.mover = Mover(self)
end

local ship = Ship(50)
ship.mover:update(2)
print("the mover took its ship to " .. ship.x)

--- Point the reference elsewhere, and the same part moves something else.
local rock = { x = 500, speed = -10 }
ship.mover.owner = rock
ship.mover:update(2)
print("and then a rock to " .. rock.x)
