-- Appended to a copy of a game's main.lua. It quits once the second frame is drawn.
do
  local draw, frames = love.draw, 0
  function love.draw()
    draw()
    frames = frames + 1
    if frames == 2 then love.event.quit() end
  end
end
