-- A view from the saddle, which C switches on and off for each rider.

define.action("view", {
  name = "Cockpit view",
  key = "C",
  while_frozen = true,
  on_press = function(bike)
    bike.state.is_outside = not bike.state.is_outside
  end,
})

local COWL = { shape = "cone", size = 1.3, glow = 0.1 }

on.draw(function(bike)
  if bike.state.is_outside or bike.wrecked or bike.finished then
    return
  end
  -- In `on.draw`, positions are where the eye sees them, between two ticks.
  local eye = bike.position + bike.up * 0.7
  local lean = bike.up + bike.right * bike.steer * 0.06
  camera.set({ position = eye, look_at = eye + bike.forward, up = lean, fov = math.min(68 + bike.speed / 3, 100) })
  hud.hide("bike")

  local cowl = table.clone(COWL)
  cowl.color = bike.color
  draw.look({ look = cowl, position = eye + bike.forward * 1.1 - bike.up * 0.85, forward = bike.forward, up = bike.up })
  hud.icon({ shape = "ring", anchor = "center", size = 26, color = "#8dffe0" })
end)
