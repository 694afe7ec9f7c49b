return {
  health = 10, -- at the start
  armour = 1, -- taken off every blow
}
