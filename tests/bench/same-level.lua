-- Put before a copy of a game's main.lua, so that the game cannot choose its own random seeds.
for library, name in pairs { [math] = "randomseed", [love.math] = "setRandomSeed" } do
  library[name](1)
  library[name] = function() end
end
