--- The order of attack. A wave starts when the last is gone, and after the last they start again, faster.
--- A squad is `count` of a `kind` from the bestiary, sent along a `path`: the first `at` that second and from `x`,
--- then one `every` so often, each a `step` further right.
return {
  {
    headline = "DUSK",
    { at = 1.5, kind = "midge", path = "swoop", x = 140, count = 8, every = 0.3 },
    { at = 4, kind = "midge", path = "swoop", x = 660, count = 8, every = 0.3 },
    { at = 7, kind = "moth", path = "weave", x = 300, count = 3, every = 0.6, step = 100 },
    { at = 8, kind = "lily", path = "visit", x = 400 },
  },
  {
    { at = 0, kind = "bud", path = "visit", x = 200, count = 3, every = 0.6, step = 200 },
    { at = 3, kind = "moth", path = "weave", x = 120, count = 8, every = 0.45, step = 80 },
    { at = 6, kind = "aster", path = "visit", x = 400 },
  },
  {
    headline = "MOONRISE",
    { at = 1.5, kind = "lily", path = "visit", x = 190, count = 2, step = 420 },
    { at = 3, kind = "moth", path = "swoop", x = 80, count = 8, every = 0.3 },
    { at = 6, kind = "bud", path = "weave", x = 300, count = 2, step = 200 },
    { at = 9, kind = "aster", path = "visit", x = 250, count = 2, step = 300 },
    { at = 11, kind = "moth", path = "swoop", x = 720, count = 8, every = 0.3 },
  },
  {
    headline = "MIDNIGHT",
    { at = 2, kind = "nightbloom", path = "reign", x = 400 },
  },
}
