-- Writes a made-up game for `commands`: luajit commands.lua SHAPE SIZE FOLDER. Size 1 is a small game.
local shape, size, root = arg[1], tonumber(arg[2]), arg[3]
local count = 20 * size

local folders = {}
local function write(path, ...)
  local folder = (root .. "/" .. path):match "(.*)/"
  folders[folder] = folders[folder] or os.execute(("mkdir -p '%s'"):format(folder))
  local file = assert(io.open(root .. "/" .. path, "w"))
  file:write(table.concat({ ... }, "\n"), "\n")
  file:close()
end

--- The lines that `line` gives for 1 to `last`.
local function each(last, line)
  local lines = {}
  for n = 1, last do
    lines[n] = line(n)
  end
  return table.concat(lines, "\n")
end

--- Some other number from 1 to `count`, the same each time.
local function other(n, nth)
  return (n * 37 + nth * nth * 101) % count + 1
end

--- Five documented methods of `owner`, each of which calls the same method of what `callee` gives.
local function methods(owner, callee)
  return each(5, function(m)
    return ("--- ( x -- y ) Takes step %d. See [step1].\nfunction %s:step%d(x)\n  self.x = %s:step%d(x) + 1\n"
      .. "  love.graphics.print(self.x)\n  return self.x\nend"):format(m, owner, m, callee(m), m)
  end)
end

local shapes = {}

--- Small modules in folders of ten, each of which requires three earlier ones.
function shapes.files()
  local function name(n) return ("parts/p%d/q%d/file%d"):format(n / 100, n / 10, n) end
  for n = 1, count do
    local loads = each(3, function(k)
      return ("local used%d = %s"):format(k, n == 1 and "{}" or ("require %q"):format(name(other(n, k) % (n - 1) + 1)))
    end)
    local body = methods("Part", function(m) return "used" .. m % 3 + 1 end)
    write(name(n) .. ".lua", loads, "local Part = {}", body, "return Part")
  end
  write("main.lua", each(count, function(n) return ("require %q"):format(name(n)) end))
end

--- One long file of classes, one of constants, and one of data.
function shapes.huge()
  write("classes.lua", "local All = {}", each(count, function(n)
    return ("All.C%d = {}\n"):format(n) .. methods("All.C" .. n, function(m) return "All.C" .. other(n, m) end)
  end), "return All")
  write("tuning.lua", "return {", each(count * 5, function(n) return ("speed%d = %d, -- pixels"):format(n, n) end), "}")
  write("map.lua", "return {", each(count * 5, function(n) return ("  { x = %d, kind = 'wall' },"):format(n) end), "}")
  write("main.lua", "require 'classes' require 'map' local tuning = require 'tuning'", each(count, function(n)
    return ("function speed%d() return tuning.speed%d end"):format(n, n)
  end))
end

--- Each file imports the one before it, and derives its class from that one's.
function shapes.chain()
  for n = 1, count do
    local base = n == 1 and "class 'Root'" or ("import 'link%d'"):format(n - 1)
    local class = ("local Base = %s\nlocal Link = class('Link%d', Base)"):format(base, n)
    write(("app/links/link%d.lua"):format(n), class, methods("Link", function() return "self.next" end), "return Link")
  end
  write("app/main.lua", ("import 'links/link%d'"):format(count))
end

--- One flat folder of global classes that use each other, and leak the same few variables.
function shapes.globals()
  for n = 1, count do
    write(("thing%d.lua"):format(n), ("Thing%d, LIMIT%d = {}, %d"):format(n, n, n),
      methods("Thing" .. n, function(m) return "Thing" .. other(n, m) end),
      ("function Thing%d:update(dt) i, last = LIMIT%d, self; self.owner:update(dt) end"):format(n, other(n, 6)))
  end
  write("main.lua", each(count, function(n) return ("require 'thing%d'"):format(n) end))
end

--- Every file uses one, which uses them all.
function shapes.hub()
  for n = 1, count do
    local body = methods("Spoke", function() return "Hub" end)
    write(("spokes/spoke%d.lua"):format(n), "local Spoke = {}", body, ("Hub.spoke%d = Spoke"):format(n))
  end
  write("hub.lua", "Hub = {}", methods("Hub", function() return "self" end), each(count, function(n)
    return ("function Hub:call%d() return self.spoke%d:step1(0) end"):format(n, n)
  end))
  write("main.lua", "require 'hub'", each(count, function(n) return ("require 'spokes.spoke%d'"):format(n) end))
end

--- One mounted folder of factories, wired by hand, and as many small folders that are mounted one by one.
function shapes.module()
  for n = 1, count do
    write(("app/world/slot%d.lua"):format(n),
      ("return function(love, slot%d, maybe_sound)"):format(n % count + 1), "local Part = class 'Part'",
      methods("Part", function() return "slot" .. n % count + 1 end), "return Part", "end")
    write(("app/kits/kit%d/tool.lua"):format(n), "return function(part) return { part } end")
  end
  write("app/world/config.lua", "return function(self, love)", each(count, function(n)
    return ("  self.slot%d(love)"):format(n)
  end), "end")
  write("app/main.lua", "local world = mount('world', { love = love })", each(count, function(n)
    return ("mount('kits/kit%d', { part = world.slot%d })"):format(n, n)
  end))
end

--- Notes and recipes that link to each other and to words, and many assets.
function shapes.prose()
  for n = 1, count do
    write(("docs/note%d.md"):format(n), "# Note " .. n, each(5, function(k)
      return ("\n## Part %d\n\nSee [word%d] and [this](note%d.md#part-1)."):format(k, other(n, k), other(n, k))
    end))
    write(("data/text%d.txt"):format(n), "text")
  end
  write("app/main.lua", each(count, function(n)
    return ("--- @recipe Word %d\n--- It reads a text.\n\n--- ( -- text ) Like [word%d].\n"
      .. "function word%d() return filesystem.read 'data/text%d.txt' end\n--- @end"):format(n, other(n, 1), n, n)
  end))
end

assert(shapes[shape], "there is no such shape")()
