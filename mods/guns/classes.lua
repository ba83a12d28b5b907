-- The classes. Each one's params describe its gun; gun.lua says what they mean.

local wasp = define.bike("wasp", {
  name = "Wasp",
  description = "Quick and frail, with a gun that overheats.",
  look = { shape = "light_bike" },
  hull = 70,
  top_speed = 28.3,
  thrust = 24,
  mass = 140,
  params = { interval = 0.085, damage = 5, barrels = 1, heat = 3.6 },
})

local hornet = define.bike("hornet", {
  name = "Hornet",
  description = "Sturdy, with twin guns.",
  look = { shape = "twin_bike" },
  hull = 120,
  top_speed = 27.9,
  mass = 220,
  params = { interval = 0.30, damage = 10, barrels = 2, heat = 0 },
})

local drone = define.bike("drone", {
  name = "Drone",
  description = "Heavy, and it mends itself.",
  look = { shape = "heavy_bike" },
  hull = 200,
  top_speed = 27.6,
  thrust = 20,
  mass = 340,
  params = {
    interval = 0.86,
    damage = 20,
    barrels = 2,
    heat = 0,
    repair_rate = 9, -- hull a second
    repair_delay = 6.5, -- seconds without being hit
  },
})

local choice = define.setting("class", {
  name = "Your bike",
  description = "The class of a player who has not picked one.",
  default = "stock",
  choices = { "stock", "wasp", "hornet", "drone" },
  featured = true,
})

local STOCK = "base:stock"
local BOT_CLASSES = { wasp, hornet, drone, STOCK }

on.join(function(bike)
  -- A class that its rider or another mod has chosen stays.
  local seat = bike.seat
  if bike.class ~= STOCK or (seat and seat.class) then
    return
  elseif seat then
    local name = settings.get(choice)
    bike:set_class(name == "stock" and STOCK or "guns:" .. name)
  else
    -- Counting within the team gives both sides of a team game the same mix.
    local rank = bike.team == bike.id and bike.id - 2 or math.floor((bike.id - 1) / 2)
    bike:set_class(BOT_CLASSES[rank % #BOT_CLASSES + 1])
  end
end)

-- Refused hits are never heard here, so they do not hold up the repair.
on.hit(function(bike)
  bike.state.hit_at = world.time
end)

local REPAIR_INTERVAL = 6 -- ticks

on.tick(function(dt)
  if world.tick % REPAIR_INTERVAL ~= 0 then
    return
  end
  local p = params(drone)
  for _, bike in ipairs(world.bikes) do
    local mending = bike.class == drone and world.time - (bike.state.hit_at or 0) - p.repair_delay or 0
    if mending > 0 then
      bike:heal(p.repair_rate * math.min(mending, dt * REPAIR_INTERVAL))
    end
  end
end)

-- The classes that have a gun of their own.
return { [wasp] = true, [hornet] = true, [drone] = true }
