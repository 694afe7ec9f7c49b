--- # Save a high score
--- [love.filesystem.write] goes to the game's own save folder, never into the project.
local FILE = "best.txt"

--- On the first run there is no file, and a player may have damaged it: fall back to a default for both.
local function load_best()
  return tonumber(filesystem.read(FILE) or "") or 0
end

local function record(score)
  if score > load_best() then
    assert(filesystem.write(FILE, tostring(score)))
  end
end

return {
  setup = function()
    print("best at first: " .. load_best())
    record(1200)
    record(800)
    print("best now: " .. load_best())
  end,
}
