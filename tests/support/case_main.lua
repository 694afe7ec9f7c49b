local game, played = require "game", false
function love.update()
  if game.play and not played then played = true; game.play() end
  print("= " .. table.concat({ game.show() }, " "))
end
