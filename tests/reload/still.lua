-- Goes before a game's first line, so that it loads the same way each time, and starts no scene or hook.
local function zero() return 0 end
math.randomseed(1)
love.math.setRandomSeed(1)
rawset(math, "randomseed", zero)
rawset(os, "time", zero)
rawset(os, "clock", zero)
love.math.setRandomSeed, love.timer.getTime = zero, zero
rawset(_G, "scene", rawget(_G, "scene") and function(_, hooks) return hooks end)
rawset(_G, "on_reload", zero)
