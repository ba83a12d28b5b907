-- What a hard ram costs, and what follows any wreck: a line in the feed, and the held item on the road.

local drop = define.pickup("drop", {
  name = "Dropped item",
  look = { shape = "box", size = 1, opacity = 0.2, glow = 0.7 },
  radius = 2,
  lifetime = 20,

  -- Unlike a box, a drop never replaces what a bike is holding.
  can_collect = function(bike, pickup)
    return pickup.item ~= nil and bike:has_room(pickup.item)
  end,
})

on.ram(function(bike, by, speed)
  local p = params("base:race")
  if speed > p.harmless_ram and bike.team ~= by.team then
    bike:hit({ damage = (speed - p.harmless_ram) * p.ram_damage, by = by, from = by.position, tags = { "ram" } })
  end
end)

on.wreck(function(bike, by)
  if by and by ~= bike then
    hud.feed(by.name .. " wrecked " .. bike.name, { color = by.color })
  else
    hud.feed(bike.name .. " crashed out")
  end

  local item = bike.armed
  if item then
    bike:take(item)
    world.drop(drop, { position = bike.position, item = item })
  end
end)
