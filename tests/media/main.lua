-- Prints what the API answers, in LÖVE and in Cartwright alike. love.txt is the output of `love tests/media` (11.4).
function love.load()
  for _, name in ipairs { "probe_math", "probe_data", "probe_image", "probe_audio", "probe_particles", "probe_physics",
    "probe_motion" } do
    require(name)
  end
  love.event.quit()
end
