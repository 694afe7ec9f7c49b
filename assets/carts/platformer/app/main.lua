--- Firefly Hollow: ties the world to the keyboard and the screen.
local level = import "../data/level"
local World = import "world/world"
local Camera = import "view/camera"
local scenery = import "view/scenery"
local hud = import "view/hud"
local sprites = import "view/sprites"

-- Each of these registers a letter of the level. Nothing here needs them yet, so they can wait their turn.
requires "things/firefly"
requires "things/beetle"
requires "things/mushroom"
requires "things/lantern"
requires "things/home"

local Game = {
  title = "Firefly Hollow",
  assets = {
    sprites = {
      sheet = "sprites/sheet.png",
      sky = "sprites/sky.png",
      hills = "sprites/hills.png",
      trees = "sprites/trees.png",
      glow = "sprites/glow.png",
    },
    sounds = {
      jump = "sounds/jump.wav",
      gather = "sounds/gather.wav",
      bounce = "sounds/bounce.wav",
      hurt = "sounds/hurt.wav",
      chime = "sounds/chime.wav",
    },
  },
}

local world = World()
local camera = Camera()

-- Both hooks run once every file has, at the start and after each save: the heavier one first.
on_reload(function() world:lay_out(level.tiles) end, 1)
on_reload(function() world.hero:climb_out(world.map) end)

--- ( -- controls ) What the player is asking for.
local function read_controls()
  return {
    left = keyboard.isDown("left", "a"),
    right = keyboard.isDown("right", "d"),
    jump = keyboard.isDown("space", "up", "w"),
  }
end

--- ( name:string -- ) Plays a sound from its start, if there is audio.
local function play(name)
  if audio then
    assets.sounds[name]:stop()
    assets.sounds[name]:play()
  end
end

--- ( dt:number -- ) Steps the world and plays what it sounded like.
function Game:update(dt)
  world:update(dt, read_controls())
  camera:follow(world.hero, world.map, dt)
  for _, name in ipairs(world:take_sounds()) do
    play(name)
  end
end

--- ( key:string -- ) Enter starts again, once the hero is home.
function Game:keypressed(key)
  if key == "return" and world.won then
    world = World()
    world:lay_out(level.tiles)
  end
end

--- ( -- ) Draws the hollow from back to front.
function Game:render()
  graphics.push()
  graphics.scale(Camera.ZOOM)
  scenery.draw_backdrop(camera)
  camera:apply()
  scenery.draw_ground(world.map, camera)
  for _, thing in ipairs(world.things) do
    thing:draw(sprites, world.time)
  end
  world.hero:draw(sprites, world.time)
  scenery.draw_sparks(world.sparks)
  graphics.pop()
  hud.draw(world)
end

return Game
