-- Lists the whole game API, for the test that holds it against its description.
local engine = ...
local names = {}
for name, value in pairs(engine.modules) do
  if type(value) == "function" then names[#names + 1] = "love." .. name end
  for member, fn in pairs(type(value) == "table" and value or {}) do
    if type(fn) == "function" then names[#names + 1] = ("love.%s.%s"):format(name, member) end
  end
end
for _, method in ipairs(engine.own_methods) do
  if not method:find "^file:" and not method:find ":__" then names[#names + 1] = method end
end
return names
