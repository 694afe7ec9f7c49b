--- # Wire a module
--- [mount] turns a folder into a module, and each file into a slot of that name. A file returns plain data:
---
--- @include parts/arena/tuning.lua
---
--- Or it returns a factory. Its parameters are all that it can reach, and each is filled by name: from a
--- sibling (`tuning`), or from what the folder was granted (`announce`).
---
--- @include parts/arena/knight.lua
---
--- The grants are the second argument. Misspell one, and `cartwright check` names the nearest.
local arena = mount("parts/arena", { announce = print })

arena.knight.hurt(4)
arena.knight.hurt(9)
