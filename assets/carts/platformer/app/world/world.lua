--- One play-through: the map, the hero and the things.
local kinds = import "kinds"
local Hero = import "hero"
local Map = import "map"

local World = class "World"

--- ( -- ) Starts empty; see [World:lay_out].
function World:init()
  self.things, self.sparks, self.sounds = {}, {}, {}
  self.placed = {}
  self.time = 0
end

--- ( tiles:string -- ) Makes the world match a level. A thing whose letter has not moved stays as play left it.
function World:lay_out(tiles)
  local before = self.placed
  self.map, self.things, self.placed = Map(tiles), {}, {}
  for row, letters in ipairs(self.map.rows) do
    for column = 1, #letters do
      local letter, x, y = letters:sub(column, column), (column - 0.5) * Map.TILE, row * Map.TILE
      if letter == "@" then
        self.hero = self.hero or Hero(x, y)
      elseif kinds[letter] then
        local key = letter .. column .. ":" .. row
        self.placed[key] = before[key] or kinds[letter](x, y)
        table.insert(self.things, self.placed[key])
      end
    end
  end
  assert(self.hero, "the level needs an @, where the hero starts")
end

--- ( dt controls -- ) Steps everything. `controls` has the booleans `left`, `right` and `jump`.
function World:update(dt, controls)
  self.time = self.time + dt
  self.hero:update(self, self.won and {} or controls, dt)
  for _, thing in ipairs(self.things) do
    thing:update(self, dt)
  end
  for i = #self.sparks, 1, -1 do
    local spark = self.sparks[i]
    spark.x, spark.y, spark.life = spark.x + spark.vx * dt, spark.y + spark.vy * dt, spark.life - 2 * dt
    if spark.life <= 0 then
      table.remove(self.sparks, i)
    end
  end
end

--- ( -- gathered:integer total:integer ) Counts the fireflies.
function World:score()
  local gathered, total = 0, 0
  for _, thing in ipairs(self.things) do
    gathered, total = gathered + (thing.gathered and 1 or 0), total + (thing.worth or 0)
  end
  return gathered, total
end

--- ( x y color -- ) Throws a ring of sparks.
function World:burst(x, y, color)
  for i = 1, 12 do
    local angle, speed = i * math.pi / 6, 24 + i % 2 * 16
    local vx, vy = math.cos(angle) * speed, math.sin(angle) * speed
    table.insert(self.sparks, { x = x, y = y, vx = vx, vy = vy, life = 1, color = color })
  end
end

--- ( name:string -- ) Asks for a sound; see [World:take_sounds].
function World:sound(name)
  table.insert(self.sounds, name)
end

--- ( -- names:table ) The sounds asked for since the last call.
function World:take_sounds()
  local names = self.sounds
  self.sounds = {}
  return names
end

return World
