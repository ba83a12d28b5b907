-- Gate: a solid door that slides from side to side.

local machine = require("machine")

local door = define.body("gate_door", {
  look = { model = "models/door.glb", scale = 1, glow = 0 },
  solid = true,
  extent = vec(0.9, 6, 3),
  on_tick = machine.follow_frame,
})

local fields = machine.rhythm(5)
fields.travel = { default = 3, min = 0, max = 20, description = "Metres to each side. The door is 6 m wide." }

define.body("gate", {
  name = "Moving gate",
  description = "A solid door that slides across the road.",
  look = { model = "models/gate.glb", scale = 1, glow = 0 },
  fields = fields,

  on_tick = function(self, dt)
    local aside = vector.cross(self.forward, self.up) * machine.stroke(self) * self.fields.travel
    local position = self.position + self.up * 1.6 + aside
    local part = machine.move(self, { part = door, bare_model = "models/rail.glb" }, position, dt)
    part:set_facing(self.forward, self.up)
  end,
})
