-- Boss: a race, until something huge drops onto the road. Whoever hurts it most wins.
-- It shows `world.add_bike`, a bike without a place, and `race.finish` with an order.

local aim = require("@base/aim")
local combat = require("@base/combat")

local mode = define.mode("boss", {
  name = "Boss hunt",
  description = "A boss is coming. Wreck it before the last lap ends: most damage wins.",
  track = "lagoon",
  driver = "modes:hunter",
  params = {
    arrives = 12, -- seconds into the race
    lead = 35, -- metres that it tries to stay ahead of the leader
    mine_every = 4, -- seconds
  },
})

local class = define.bike("boss", {
  name = "Juggernaut",
  look = { shape = "heavy_bike" },
  selectable = false,
  hull = 900,
  scale = 2.4,
  hover_height = 0.8,
  mass = 2000,
  top_speed = 31,
  thrust = 30,
})

---@return Bike[] bikes Those that have a place, by place.
local function hunters()
  local bikes = {}
  for _, bike in ipairs(world.bikes) do
    if bike.ranked then
      bikes[bike.place] = bike
    end
  end
  return bikes
end

-- In a race the bots spare their guns. With the boss in their sights, these do not.
define.driver("hunter", {
  pace = 0.96,
  params = { burst = 1, pause = 3 },

  drive = function(bike, input)
    local p, sights = params("modes:hunter"), params("guns:bolt")
    local is_due = (world.time + bike.id) % (p.burst + p.pause) < p.burst
    if state.boss and is_due and aim.rival_ahead(bike, sights.assist_range, sights.assist_dot) == state.boss then
      input.actions = { ["guns:fire"] = true }
    end
  end,
})

-- It waits for the field, so that there is always something to shoot at.
local driver = define.driver("boss", {
  drive = function(bike, input)
    local p, leader = params(mode), hunters()[1]
    local gap = leader and bike.distance - leader.distance or 0
    input.throttle = (input.throttle or 0) * math.clamp(1.6 - 0.8 * gap / p.lead, 0.3, 1)
    input.actions = {}
  end,
})

local function arrive()
  local leader = hunters()[1]
  local distance = (leader and leader.distance or 0) + params(mode).lead
  local road = track.length > 0 and track.at(distance) or { position = vector.zero, forward = vec(1, 0, 0) }
  local position, yaw = road.position + vec(0, 0, 5), math.atan2(road.forward.y, road.forward.x)
  local name = "Juggernaut"
  local boss = world.add_bike({ position = position, class = class, driver = driver, name = name, ranked = false })
  boss:teleport(position, yaw, distance)
  boss:set_velocity(road.forward * 25)
  boss:set_look({ color = "#8a1020", glow = 0.3, beam = true })
  state.boss = boss
  hud.banner("THE JUGGERNAUT IS HERE", { color = "#ff4854" })
  fx.sound("alarm")
end

on.tick(function()
  local p, boss = params(mode), state.boss
  if race.phase ~= "running" then
    return
  elseif not boss and #world.bikes >= 64 then
    hud.banner("NO ROOM FOR THE BOSS: RACE WITH FEWER BIKES")
  elseif not boss and race.time >= p.arrives then
    arrive()
  elseif boss and not boss.wrecked and race.time >= (state.mined_at or p.arrives) + p.mine_every then
    state.mined_at = race.time
    world.spawn("base:mine", { position = boss.position - boss.forward * 6, owner = boss })
  end
end, { mode = mode })

on.hit(function(bike, hit)
  if bike == state.boss and hit.by and hit.by ~= bike then
    hit.by.state.hurt = (hit.by.state.hurt or 0) + (hit.damage or 0)
  end
end)

---@return Bike[] bikes By the damage that they have done to the boss.
local function by_damage()
  local bikes = hunters()
  table.sort(bikes, function(a, b)
    local lead = (a.state.hurt or 0) - (b.state.hurt or 0)
    return lead > 0 or (lead == 0 and a.place < b.place)
  end)
  return bikes
end

on.wreck(function(bike)
  if bike == state.boss then
    combat.explosion(bike.position, 14)
    bike:remove()
    race.finish(by_damage())
  end
end)

on.finish(function()
  if race.mode == mode then
    race.finish(by_damage())
  end
end)

on.draw(function()
  local boss, rows = state.boss, {}
  if boss and boss.valid then
    hud.panel({ anchor = "top", y = 22, width = 380, height = 56 })
    hud.text({ anchor = "top", y = 27, size = 16, text = "JUGGERNAUT", color = "#ff4854" })
    hud.bar({ anchor = "top", y = 52, width = 350, height = 14, value = boss.hull / boss.max_hull, color = "#ff4854" })
  end
  for place, bike in ipairs(by_damage()) do
    rows[place] = { bike = bike, cells = { math.round(bike.state.hurt or 0), bike.wrecks } }
  end
  local title = boss and not boss.valid and "The Juggernaut is down" or "It got away"
  hud.results({ title = title, columns = { "To the boss", "Wrecked" }, rows = rows })
end, { mode = mode })
