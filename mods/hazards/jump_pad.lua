-- Jump pad: throws a bike into the air.

define.body("jump_pad", {
  name = "Jump pad",
  description = "Throws bikes up. At the default, one at top speed flies about 25 m.",
  look = { model = "models/jump_pad.glb", scale = 1, glow = 0 },
  touch_radius = 3,
  fields = {
    lift = { default = 12, min = 2, max = 40, description = "The upward speed that it gives, in m/s." },
    push = { default = 0, min = 0, max = 30, description = "The speed that it adds along its arrow, in m/s." },
  },

  on_touch = function(self, bike)
    local fields, rise = self.fields, vector.dot(bike.velocity, self.up)
    local lift, push = fields.lift * bike:stat("tempo"), fields.push * bike:stat("tempo")
    if bike.grounded and rise < lift / 2 then
      bike:set_velocity(bike.velocity + self.up * (lift - rise) + self.forward * push)
      fx.sound("whoosh", { position = self.position, pitch = 1.3 })
      fx.burst({ position = self.position, color = "#40ff80", count = 24, speed = 10 })
    end
  end,
})
