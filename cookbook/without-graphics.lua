--- # Run without graphics
--- A server or a test wants the rules and no screen. `cartwright run --without graphics` makes `graphics` nil
--- and skips `render`. In a module, a file that needs it is left out:
---
--- @include parts/server/radar.lua
---
--- A parameter that starts with `maybe_` is nil instead, and the file stays in:
---
--- @include parts/server/ship.lua
---
--- A game would grant `graphics = graphics`. To show what a server sees, this recipe grants a file that is absent.
local world = mount("parts/server", { graphics = optional "no-graphics" })

world.ship.update(2)
print("the ship is at " .. world.ship.x)
print("the radar is " .. (world.radar and "in" or "left out"))

--- `cartwright graph --without graphics` lists what would be left out, without running anything.
