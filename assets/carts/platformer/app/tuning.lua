--- How the game feels. Lengths are in pixels (a tile is 16) and times in seconds.
return {
  run_speed = 96, -- top speed on foot
  grip = 900, -- how quickly the hero starts and stops on the ground
  air_grip = 620, -- the same, in the air
  gravity = 760, -- pulls everything down
  fall_speed = 260, -- nothing falls faster
  jump_height = 54, -- with the key held
  jump_cut = 2.4, -- gravity is this much stronger once the key is let go
  coyote_time = 0.09, -- a jump still works this long after leaving a ledge
  jump_buffer = 0.11, -- a jump pressed this long before landing still counts
  stomp_height = 30, -- the hop off a beetle's back
  mushroom_height = 100, -- the bounce off a mushroom
  beetle_speed = 22, -- a beetle's stroll
  camera_lag = 0.16, -- how long the view takes to catch up
}
