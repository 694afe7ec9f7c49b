-- Prints one line for a probe: its name, then its values.
local function text(value)
  if type(value) == "table" then
    local parts = {}
    for index, item in ipairs(value) do parts[index] = text(item) end
    return "{ " .. table.concat(parts, " ") .. " }"
  end
  if type(value) == "number" then return ("%.10g"):format(value) end
  return type(value) == "userdata" and value:type() or (tostring(value):gsub("[%c\128-\255]", function(byte)
    return "\\" .. byte:byte()
  end))
end

return function(name, ...)
  local parts = { name .. ":" }
  for index = 1, select("#", ...) do parts[index + 1] = text((select(index, ...))) end
  print(table.concat(parts, " "))
end
