love.window.setTitle "Probe"
love.window.setMode(320, 240, { resizable = true })

local BUTTONS = { "No", "Yes", enterbutton = 2 }

function love.resize(width, height) print(("resize %d %d"):format(width, height)) end
function love.mousepressed(x, y) print(("click %d %d"):format(x, y)) end
function love.draw() love.graphics.clear(1, 0, 0) end

function love.keypressed(key)
  print("key " .. key)
  if key == "m" then print("answer " .. love.window.showMessageBox("Probe", "Go on?", BUTTONS)) end
  if key == "escape" then love.event.quit() end
end
