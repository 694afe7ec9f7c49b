--- Scenes are the only files that see both the world and the view.
-- luacheck: no unused args
return function(self, world, view, controls, switch) end
