return function(graphics, ship)
  return { draw = function() graphics.circle("line", ship.x, 300, 80) end }
end
