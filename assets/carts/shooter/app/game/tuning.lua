--- The numbers that decide how the game feels, in pixels and seconds. Save, and the running game takes them.
return {
  field = { width = 800, height = 600 },

  ship = {
    speed = 300,
    focused_speed = 130,
    hit_radius = 2,
    graze_radius = 26,
    catch_radius = 70,
    lives = 3,
    flares = 3,
    shield_time = 2.5, -- after a hit or a flare
  },

  flare = { speed = 900, reach = 900, damage = 40 },

  score = {
    pollen = 10,
    graze = 2,
    graze_per_multiple = 150, -- for each step of the multiplier
    top_multiplier = 9,
  },

  -- Each time that the waves start again, enemies move and fire this much faster.
  haste_per_night = 0.2,

  glow = { strength = 0.9, threshold = 0.55 },
  shake = 9,
  volume = { effects = 0.6, music = 0.5 },
}
