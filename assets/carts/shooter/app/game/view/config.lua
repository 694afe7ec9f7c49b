--- The view's grants.
-- luacheck: no unused args
return function(self, graphics, assets, bullets, world, events, tuning) end
