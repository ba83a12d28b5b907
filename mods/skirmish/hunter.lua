-- The bots' driver: it closes on the nearest rival and keeps it in its sights. Items and guns do their own firing.

---@param bike Bike
---@return Bike?
local function nearest_rival(bike)
  for _, other in ipairs(world.bikes_near(bike.position, 1e6)) do
    if other.team ~= bike.team then
      return other
    end
  end
  return nil
end

define.driver("hunter", {
  params = {
    lead = 0.3, -- seconds ahead of its prey that it steers
    stand_off = 22, -- with the prey in sight and this near, it slows down to shoot...
    stalk = 0.4, -- ...to this throttle
    aim = 3, -- steering for each radian that it points wide
    point_blank = 9, -- this near, it only turns
    ambush_every = 7, -- with the prey near and out of sight, it waits once in this many seconds...
    ambush = 2.5, -- ...for this long, so that two bikes do not circle one crate for ever
  },

  -- With no rival left, the engine's own input sends it round the boxes.
  drive = function(bike, input)
    local p, prey = params("skirmish:hunter"), nearest_rival(bike)
    if not prey then
      return
    end
    local chase = bike:route_to(prey.position + prey.velocity * p.lead)
    input.throttle, input.steer, input.brake = chase.throttle, chase.steer, chase.brake
    local range = vector.magnitude(prey.position - bike.position)
    if range > p.stand_off then
      return
    elseif world.visible(bike.position, prey.position) then
      input.steer = -p.aim * vector.angle(bike.forward, prey.position - bike.position, bike.up)
      -- Turning on the spot beats circling.
      local pivots = range < p.point_blank or math.abs(input.steer) > 1
      input.throttle = pivots and 0 or math.min(chase.throttle, p.stalk)
    elseif (world.time + bike.id * p.ambush) % p.ambush_every < p.ambush then
      input.throttle = 0
    end
  end,
})
