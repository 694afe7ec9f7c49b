--- # Play a sound
--- Declare short effects under `sounds`, and long tracks under `music`, which are streamed.
local Cart = { assets = { sounds = { chime = "cookbook/sounds/chime.wav" } } }

--- A source plays once at a time, so [Source:clone] it to let sounds overlap. A slightly different pitch
--- each time keeps a repeated sound from tiring the ear.
local function play(sound)
  local voice = sound:clone()
  voice:setPitch(0.9 + 0.2 * love.math.random())
  voice:play()
end

function Cart:setup()
  print(("the chime lasts %.1f seconds; press a key to hear it again"):format(assets.sounds.chime:getDuration()))
  play(assets.sounds.chime)
end

function Cart:keypressed()
  play(assets.sounds.chime)
end

return Cart
