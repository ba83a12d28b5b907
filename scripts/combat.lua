-- The reaction that mines and missiles share. Other mods get it with `require("@base/combat")`.

local combat = {}

local stun = define.effect("stun", {
  name = "Stunned",
  look = { shape = "star", color = "#ffe14a", glow = 1 },
  duration = 1,
  params = {
    slow = 0.55, -- the share of its velocity that a struck bike keeps
    spin = 12, -- rad/s
  },

  -- Fire is left alone, so a stunned rider can still use an item.
  on_input = function(_, input)
    input.throttle, input.steer, input.brake, input.pitch = 0, 0, 0, 0
  end,
})

---Hits a bike and, if the hit lands, slows, spins and stuns it.
---@param bike Bike
---@param hit Hit
---@return boolean landed
function combat.strike(bike, hit)
  if not bike:hit(hit) then
    return false
  end
  local p = params(stun)
  bike:set_velocity(bike.velocity * p.slow)
  bike:set_spin(math.random() < 0.5 and p.spin or -p.spin)
  bike:apply(stun)
  return true
end

---Shows and sounds an explosion. It hurts no bike. With a `hit`, every body in reach that can be hit takes that.
---@param position Vector
---@param radius number
---@param hit Hit?
function combat.explosion(position, radius, hit)
  fx.blast({ position = position, radius = radius })
  fx.sound("blast", { position = position })
  if hit then
    for _, body in ipairs(world.targets_near(position, radius)) do
      -- An earlier one may have taken this one with it.
      if body.valid then
        body:hit(hit)
      end
    end
  end
end

return combat
