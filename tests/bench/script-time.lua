-- Appended to a copy of a game's main.lua. It presses Return through the menus, prints the median time that a
-- frame spends in love.update and love.draw, in milliseconds, and quits. It holds the game to 60 frames a second, as
-- a screen would: without one LÖVE runs flat out, and so with warmer caches and less of the game in each frame.
do
  local MENU_FRAMES, TIMED_FRAMES = 160, 160
  local now, frame, spent, times = love.timer.getTime, 0, 0, {}

  local due = now()
  local function wait_for_the_screen()
    due = math.max(due + 1 / 60, now())
    love.timer.sleep(due - now())
  end
  love.window.setVSync(0)

  local function timed(callback, after)
    return function(...)
      local started = now()
      callback(...)
      spent = spent + now() - started
      if after then after() end
    end
  end

  love.update = timed(love.update)
  love.draw = timed(love.draw, function()
    frame = frame + 1
    if frame % 20 == 0 and frame <= 120 then love.event.push("keypressed", "return", "return", false) end
    if frame > MENU_FRAMES then times[#times + 1] = spent end
    spent = 0
    wait_for_the_screen()
    if #times == TIMED_FRAMES then
      table.sort(times)
      print(("script_ms %.3f"):format(times[TIMED_FRAMES / 2] * 1000))
      love.event.quit()
    end
  end)
end
