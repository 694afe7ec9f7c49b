--- Parts may fire into the pool and know the size of the field, and nothing else.
-- luacheck: no unused args
return function(self, shots, tuning) end
