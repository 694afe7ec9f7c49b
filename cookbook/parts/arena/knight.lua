return function(tuning, announce)
  local knight = { health = tuning.health }

  --- ( damage:number -- ) Takes a blow.
  function knight.hurt(damage)
    knight.health = math.max(0, knight.health - (damage - tuning.armour))
    announce(knight.health > 0 and knight.health .. " health left" or "the knight falls")
  end

  return knight
end
