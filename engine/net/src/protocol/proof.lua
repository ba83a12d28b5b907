-- The race of the handshake: bikes that ram, shells that bounce, a box, and the arithmetic that differs between CPUs.

define.mode("proof", { bikes = 18, freeze = 0 })
define.bike("proof", {})
define.driver("proof", {})

local shell = define.body("shell", {
  radius = 0.3,
  touch_radius = 1.5,
  bounce = 0.6,
  lifetime = 2,
  on_touch = function(self, bike)
    bike:hit({ damage = 3, by = self.owner })
    bike:set_spin(math.random() * 4 - 2)
    self:remove()
  end,
})

local coin = define.pickup("coin", { mode = "magnet", radius = 4 })

on.tick(function()
  local x, bike = math.random() * 9 + 0.1, world.bikes[world.tick % 6 + 1]
  local bent = vector.normalize(vector.cross(bike.forward, vec(x, 1 / x, 0.3))) * (x % 0.7)
  local text = ("%.9f"):format(x)
  state[world.tick] = { math.sin(x), math.exp(x), math.log(x), x ^ 1.37, math.noise(x, x / 3), bent, text }
  if world.tick % 13 == 0 then
    world.spawn(shell, { position = bike.eye + bike.forward * 3, velocity = bike.forward * 20 + bent, owner = bike })
    world.drop(coin, { position = bike.position + bike.forward * 6 })
  end
end)
