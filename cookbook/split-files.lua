--- # Split a game into files
--- [import] runs a file once and gives you what it returns. The path is relative to the file that asks.
local roster = import "parts/enemies/roster"

--- [requires] queues a file to run after this one. It suits files that only register themselves:
---
--- @include parts/enemies/bat.lua
requires "parts/enemies/bat"
print("while loading: " .. #roster .. " enemies")

--- [optional] gives nil for a file that is absent, so a library can be removed and the rest goes on.
local cheats = optional "parts/cheats"

return {
  setup = function()
    print("at setup: " .. roster[1].name .. (cheats and ", with cheats" or ", without cheats"))
  end,
}
