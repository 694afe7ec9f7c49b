--- # Switch between scenes
--- A [scene] is a table of hooks: `enter`, `update`, `render`, `leave` and the input hooks. The first one starts.
local Title = {}

function Title:enter()
  self.wait = 0.5
  print "title"
end

function Title:update(dt)
  self.wait = self.wait - dt
  if self.wait < 0 then
    switch "play"
  end
end

function Title:render()
  graphics.printf("Get ready", 0, 260, 800, "center")
end

--- [switch] takes effect before the next update, so the rest of the current one is safe.
local Play = {}

function Play:enter()
  print "play"
end

function Play:keypressed()
  switch "title"
end

function Play:render()
  graphics.clear(0.1, 0.3, 0.32)
  graphics.printf("Press any key", 0, 260, 800, "center")
end

scene("title", Title)
scene("play", Play)

--- The cart's own `render` comes after the scene's, which makes it the place for a HUD.
return {
  setup = function()
    graphics.setNewFont(36)
  end,
  render = function()
    graphics.print("Best: 1200", 24, 24)
  end,
}
