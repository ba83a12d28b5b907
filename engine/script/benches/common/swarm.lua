-- Bodies that steer in Lua in each tick.

local COUNT = 5000
local SPEED, TURN_RATE, ABOVE = 30, 3, vec(0, 0, 15)
local COS, SIN = math.cos(TURN_RATE / 60), math.sin(TURN_RATE / 60)

local chaser = define.body("chaser", {
  look = { shape = "rocket", size = 1 },
  gravity = 0,
  on_tick = function(self)
    local velocity = self.velocity
    local heading = velocity / (vector.magnitude(velocity) + 1e-6)
    local wanted = vector.normalize(self.state.target.position + ABOVE - self.position)
    local along = vector.dot(heading, wanted)
    if along < COS then
      local aside = wanted - heading * along
      wanted = heading * COS + aside * (SIN / (vector.magnitude(aside) + 1e-6))
    end
    self:set_velocity(wanted * SPEED)
  end,
})

on.tick(function()
  for index = world.tick * 100 - 99, math.min(world.tick * 100, COUNT) do
    local target = world.bikes[index % #world.bikes + 1]
    local offset = vec(math.random() * 40 - 20, math.random() * 40 - 20, math.random() * 20 + 10)
    world.spawn(chaser, { position = target.position + offset, velocity = offset }).state.target = target
  end
end)
