--- Sends in the waves, one after another, for ever.
return function(waves, enemy, events, tuning)
  local Director = class "Director"

  --- ( -- ) Stands before the first wave of the first night.
  function Director:init()
    self.night, self.wave, self.clock, self.pending = 1, 0, 0, false
  end

  --- ( -- haste:number ) How much faster than on the first night the enemies are.
  function Director:haste()
    return 1 + (self.night - 1) * tuning.haste_per_night
  end

  --- ( enemies:table dt:number -- ) Adds to `enemies` those that are due.
  function Director:update(enemies, dt)
    if not self.pending and #enemies == 0 then
      self:next_wave()
    end
    local before = self.clock
    self.clock, self.pending = before + dt, false
    for _, squad in ipairs(waves[self.wave] or {}) do
      for nth = 0, (squad.count or 1) - 1 do
        local due = squad.at + nth * (squad.every or 0)
        if due >= self.clock then
          self.pending = true
        elseif due >= before then
          enemies[#enemies + 1] = enemy(squad.kind, squad.path, squad.x + nth * (squad.step or 0))
        end
      end
    end
  end

  --- ( -- ) Moves on to the next wave, or the next night.
  function Director:next_wave()
    self.wave, self.clock = self.wave + 1, 0
    if self.wave > #waves then
      self.night, self.wave = self.night + 1, 1
    end
    if waves[self.wave].headline then
      events.announce("headline", waves[self.wave].headline, self.night)
    end
  end

  return Director
end
