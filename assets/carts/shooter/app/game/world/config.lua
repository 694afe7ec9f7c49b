--- The world's grants. There is no `graphics` among them, so no rule can come to depend on the screen.
-- luacheck: no unused args
return function(self, bullets, events, tuning) end
