--- The kinds of enemy. `phases` lists the patterns that one fires, moving on as it loses health.
--- When one that `pollinates` dies, the bullets within that many pixels turn into pollen. `lives` are given back.
return {
  midge = { sprite = "moth", radius = 16, health = 2, worth = 50, pollen = 3, phases = { {} } },
  moth = { sprite = "moth", radius = 16, health = 4, worth = 100, pollen = 3, phases = { { "sting" } } },
  bud = { sprite = "bud", radius = 20, health = 45, worth = 400, pollen = 10, phases = { { "fan" } } },
  lily = {
    sprite = "lily", radius = 30, health = 130, worth = 1500, pollen = 24, pollinates = 220,
    phases = { { "ripple" } },
  },
  aster = {
    sprite = "aster", radius = 30, health = 170, worth = 2000, pollen = 24, pollinates = 260,
    phases = { { "pinwheel" } },
  },
  nightbloom = {
    name = "THE NIGHTBLOOM",
    sprite = "nightbloom", radius = 58, health = 2000, worth = 25000, pollen = 160, pollinates = 1000, lives = 2,
    phases = { { "spiral", "counter", "corona" }, { "curl", "uncurl", "lance" }, { "spiral", "moons", "ripple" } },
  },
}
