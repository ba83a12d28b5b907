local coin = define.pickup("coin", { mode = "magnet", radius = 4, lifetime = 9 })
local haste = define.effect("haste", { duration = 1.5, stats = { top_speed = 1.6, thrust = 1.6, scale = 1.2 } })
local ball = define.body("ball", {
  bounce = 0.6,
  lifetime = 4,
  touch_radius = 2,
  on_touch = function(self, bike)
    if bike ~= self.owner then
      bike:hit({ damage = vector.magnitude(self.velocity - bike.velocity), by = self.owner })
      bike:set_spin(math.random() * 12 - 6)
      self:remove()
    end
  end,
})

local function always()
  return true
end

define.item("haste", {
  pools = { ["base:box"] = 1 },
  ai = always,
  on_use = function(bike)
    bike:apply(haste)
  end,
})

define.item("ball", {
  pools = { ["base:box"] = 2 },
  ai = always,
  on_use = function(bike)
    world.spawn(ball, { position = bike.eye, velocity = bike.velocity + bike.forward * 12 + bike.up * 4, owner = bike })
  end,
})

on.tick(function()
  local bike = world.bikes[world.tick % 8 + 1]
  if world.tick % 23 == 0 then
    bike:give(world.roll("base:box", bike))
  end
  local below = world.raycast(bike.position, bike.position - bike.up * 9)
  state.route = (state.route or 0) + bike:route_to(vec(0, 0, 0)).steer + (below and below.distance or 0)
end)

on.wreck(function(bike)
  for index = 1, 4 do
    world.drop(coin, { position = bike.position + bike.forward * index * 3, from = bike.position })
  end
end)
