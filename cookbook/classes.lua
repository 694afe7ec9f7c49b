--- # Build a class from parts
--- [class] makes a class. Calling it makes an instance and runs its `init`.
local Gun = class "Gun"

function Gun:init(ammo)
  self.ammo = ammo
end

local Flyer = class "Flyer"

function Flyer:move()
  return "flaps"
end

--- [Class:using] takes in another class's words, and [Class:make] gives each instance a part of its own.
local Bat = class "Bat"
Bat:using(Flyer)
Bat:make("gun", Gun, 3)

--- A second argument names a base class.
local Boss = class("Boss", Bat)

local bat, boss = Bat(), Boss()
bat.gun.ammo = 0
print("the boss " .. boss:move() .. " and has " .. boss.gun.ammo .. " shots")
print("it is a bat: " .. tostring(boss:is(Bat)))
