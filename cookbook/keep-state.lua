--- # Keep state across a save
--- There is nothing to do. A value that your edit did not touch keeps what play made of it: change `lives`
--- below and save, and `coins` goes on counting. Change `coins` itself, and it takes your new number.
local player = { coins = 0, lives = 3 }

--- For work that must be done again after every save, such as sorting or rebuilding a cache, use [on_reload].
--- It also runs once at the start, when every file has loaded.
local prices = { { name = "sword", cost = 40 }, { name = "apple", cost = 2 }, { name = "boots", cost = 15 } }
local cheapest

on_reload(function()
  cheapest = prices[1]
  for _, item in ipairs(prices) do
    cheapest = item.cost < cheapest.cost and item or cheapest
  end
  print(("%d coins; the cheapest thing is the %s"):format(player.coins, cheapest.name))
end)

--- For the opposite, a file whose top-level values all start afresh on each save, give it the line
--- `-- @reload reset`.
return {
  setup = function()
    graphics.setNewFont(48)
  end,
  update = function()
    player.coins = player.coins + 1
  end,
  render = function()
    graphics.clear(0.07, 0.08, 0.15)
    graphics.printf(player.coins .. " coins, " .. player.lives .. " lives", 0, 260, 800, "center")
  end,
}
