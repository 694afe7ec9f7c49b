-- Lists all that the globals and the files' locals lead to, each value by its shortest path.
local Trial = {}
rawset(_G, "TRIAL", Trial)

local readers, previous = {}, {}
local identities, identity_count = setmetatable({}, { __mode = "k" }), 0

function Trial.watch(path, reader)
  readers[#readers + 1] = { path = path, read = reader }
end

local function escape(character)
  return "<" .. character:byte() .. ">"
end

local function plain(value)
  local kind = type(value)
  if kind == "string" then return (value:gsub("[^%w_ ]", escape)) end
  if kind == "number" then return ("%.17g"):format(value) end
  if kind == "boolean" then return tostring(value) end
  return kind
end

-- A function is a new object after a refresh, but every reference follows it, that in `identities` too.
local function identified(value)
  local kind = type(value)
  if kind == "string" or kind == "number" or kind == "boolean" then return plain(value) end
  if not identities[value] then identity_count, identities[value] = identity_count + 1, identity_count + 1 end
  return kind .. identities[value]
end

local function list(describe)
  local values, waiting, seen = {}, { { "_G", _G } }, { [_G] = true, [Trial] = true }
  for _, reader in ipairs(readers) do waiting[#waiting + 1] = { reader.path, reader.read() } end
  for _, entry in ipairs(waiting) do
    local path, holder, slots = entry[1], entry[2], {}
    for key, value in next, holder do
      -- An object that is a key has no name that another boot would share.
      local is_named = describe(key) ~= type(key) or type(key) == "string"
      if is_named and key ~= "TRIAL" then slots[#slots + 1] = { path .. "." .. describe(key), value } end
    end
    slots[#slots + 1] = getmetatable(holder) and { path .. ".(metatable)", getmetatable(holder) }
    table.sort(slots, function(a, b) return a[1] < b[1] end)
    for _, slot in ipairs(slots) do
      values[slot[1]] = describe(slot[2])
      if type(slot[2]) == "table" and not seen[slot[2]] then waiting[#waiting + 1], seen[slot[2]] = slot, true end
    end
  end
  values.sounds = love.audio and tostring(love.audio.getActiveSourceCount())
  return values
end

function Trial.changes()
  local values, lines = list(Trial.rebuilds and plain or identified), {}
  for path, value in pairs(values) do
    if previous[path] ~= value then lines[#lines + 1] = ("%s|%s|%s"):format(path, previous[path], value) end
  end
  for path, value in pairs(previous) do
    if not values[path] then lines[#lines + 1] = ("%s|%s|nil"):format(path, value) end
  end
  previous = values
  table.sort(lines)
  return table.concat(lines, "\n")
end

function Trial.listing()
  local lines = {}
  for path, value in pairs(list(plain)) do
    if not path:find "^_G%.arg" then lines[#lines + 1] = path .. " = " .. value end
  end
  return table.concat(lines, "\n")
end
