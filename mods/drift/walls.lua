-- Walls cost speed: at once by how hard they are struck, and for a moment afterwards.

local scraped = define.effect("scraped", {
  duration = 0.4,
  stats = { top_speed = 0.7, thrust = 0.7 },
  params = {
    loss = 0.03, -- the share of its speed that a bike loses for each m/s that the wall turns aside
    most = 0.4,
  },
})

on.scrape(function(bike, speed)
  -- An arena is for fighting, and its walls for bouncing off.
  if track.length > 0 and bike.grounded then
    local p = params(scraped)
    bike:set_velocity(bike.velocity * (1 - math.min(speed / bike:stat("tempo") * p.loss, p.most)))
    bike:apply(scraped)
  end
end)
