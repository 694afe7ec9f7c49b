--- Nightbloom: declares the assets, grants the game what it may use, and names its scenes.
local Nightbloom = {
  title = "Nightbloom",
  assets = {
    sprites = { logo = "sprites/logo.png" },
    sounds = {
      shot = "sounds/shot.wav",
      pop = "sounds/pop.wav",
      blast = "sounds/blast.wav",
      graze = "sounds/graze.wav",
      pollen = "sounds/pollen.wav",
      flare = "sounds/flare.wav",
      hurt = "sounds/hurt.wav",
      chime = "sounds/chime.wav",
    },
    music = { theme = "sounds/theme.ogg" },
  },
}

-- These grants are all that the files under game/ can reach.
local game = mount("game", {
  assets = assets,
  audio = audio,
  bullets = bullets,
  graphics = graphics,
  keyboard = keyboard,
  switch = switch,
})
assert(game.world.arena, "Nightbloom cannot be played without `bullets`")

scene("title", game.scenes.title)
scene("play", game.scenes.play)
scene("game_over", game.scenes.game_over)

--- ( -- ) Starts the music, if there is audio.
function Nightbloom:setup()
  if game.sound then
    game.sound.start_music()
  end
end

return Nightbloom
