-- Bully: a bot that follows the racing line, and swerves at a rival who is beside it.

local bully = define.driver("bully", {
  cornering = 0.9, -- the share of a corner's possible speed that it dares
  pace = 0.96, -- the most throttle that it uses
  params = { reach = 7, swerve = 0.5 },

  -- `input` is what the engine would do. Change what you like.
  drive = function(bike, input)
    local p = params("{id}:bully")
    for _, other in ipairs(world.bikes_near(bike.position, p.reach)) do
      local offset = other.position - bike.position
      if other.team ~= bike.team and math.abs(vector.dot(offset, bike.forward)) < 2 then
        input.steer = input.steer + math.sign(vector.dot(offset, bike.right)) * p.swerve
        return
      end
    end
  end,
})

on.join(function(bike)
  -- Other modes have drivers that know their rules.
  if race.mode == "base:race" then
    bike:set_driver(bully)
  end
end)
