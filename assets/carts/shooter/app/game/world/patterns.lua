--- What guns fire. Each is a pattern for [BulletPool:emit], with a few fields of our own:
--- `group` is the kind of bullet, `every` the seconds between volleys, and `spin` the radians by which the gun turns
--- after each. An `aimed` gun points at the ship. After a `burst` of volleys, a gun takes a `rest`.
local UP = -math.pi / 2

return {
  -- The ship's
  wide = { group = "bolt", every = 0.08, count = 5, angle = UP, spread = 0.42, speed = 900, offset = 22 },
  narrow = { group = "bolt", every = 0.07, count = 5, angle = UP, spread = 0.09, speed = 1000, offset = 22 },

  -- The garden's
  sting = { group = "thorn", every = 1.6, aimed = true, rows = 3, speed = 150, speedStep = 22 },
  fan = { group = "seed", every = 0.22, burst = 3, rest = 1.5, aimed = true, count = 7, spread = 1.1, speed = 135 },
  ripple = { group = "dew", every = 1.1, count = 26, spin = 0.12, rows = 2, speed = 80, speedStep = 14 },
  pinwheel = { group = "petal", every = 0.09, burst = 28, rest = 0.9, count = 5, spin = 0.16, speed = 105 },

  -- The Nightbloom's
  spiral = { group = "petal", every = 0.07, count = 8, spin = 0.085, speed = 110, turn = 0.22, offset = 78 },
  counter = { group = "dew", every = 0.16, count = 8, spin = -0.13, speed = 80, turn = -0.16, offset = 78 },
  corona = { group = "seed", every = 1.5, count = 64, spin = 0.05, speed = 30, acceleration = 45, offset = 90 },
  curl = {
    group = "petal", every = 1.2, count = 14, spin = 0.2,
    rows = 8, speed = 75, speedStep = 8, angleStep = 0.035,
  },
  uncurl = {
    group = "dew", every = 1.2, count = 14, spin = 0.2,
    rows = 8, speed = 60, speedStep = 8, angleStep = -0.035,
  },
  lance = {
    group = "thorn", every = 2.2, aimed = true, count = 3, spread = 0.5,
    rows = 7, speed = 160, speedStep = 20,
  },
  moons = { group = "moon", every = 1.9, count = 12, spin = 0.26, speed = 70, offset = 90 },
}
