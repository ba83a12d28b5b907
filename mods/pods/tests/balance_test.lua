-- The balance contracts, and the tables in the README.

local gun = require("@guns/gun")

local TICK = 1 / 60
local CLASSES = { "guns:wasp", "guns:hornet", "guns:drone" }
local dummy = define.bike("test_dummy", { hull = 100000 })

-- With one endless burst, the AI's trigger finger is the published method: it lets go above 90 heat, and resumes at 10.
patch.action("guns:fire", { params = { ai_burst = 1000, ai_arena_pause = 0 } })

-- Puts a shooter and its target 15 m apart, on a line of their own.
local function pair(t, class, target_class, overdrive)
  local y = #world.bikes * 20 - 400
  local shooter = t:bike({ class = class, position = vec(0, y, 1.2) })
  if overdrive then
    shooter:apply("pods:overdrive", 1000)
  end
  t:autopilot(shooter, {})
  return shooter, t:bike({ class = target_class, position = vec(15, y, 1.2) })
end

local function dps(t, class, overdrive)
  local shooter = pair(t, class, dummy, overdrive)
  t:run(12)
  t:input(shooter, {})
  t:run(1)
  return shooter.damage_dealt / 12
end

local function time_to_kill(t, class, target_class, overdrive)
  local shooter, target = pair(t, class, target_class, overdrive)
  local start = world.time
  while not target.wrecked do
    t:run(TICK)
  end
  t:input(shooter, {})
  return ("%.2f"):format(world.time - start)
end

local PUBLISHED = { { "47.1", "73.8" }, { "66.7", "133.3" }, { "46.7", "93.3" } }
local TIMES = {
  "1.32 / 0.77 | 2.17 / 1.18 | 4.13 / 2.52",
  "1.12 / 0.67 | 1.72 / 0.97 | 2.92 / 1.57",
  "1.07 / 0.63 | 1.93 / 1.07 | 3.65 / 1.93",
}

for index, class in ipairs(CLASSES) do
  test(class .. " meets its published DPS, and Overdrive gains more than 1.5x and at most 2x", function(t)
    local plain, driven = dps(t, class, false), dps(t, class, true)
    t:equal({ ("%.1f"):format(plain), ("%.1f"):format(driven) }, PUBLISHED[index])
    assert(driven / plain > 1.5 and driven / plain <= 2)
  end)

  test(class .. " kills in the times that the README gives", function(t)
    local cells = {}
    for _, target in ipairs(CLASSES) do
      table.insert(cells, time_to_kill(t, class, target, false) .. " / " .. time_to_kill(t, class, target, true))
    end
    t:equal(table.concat(cells, " | "), TIMES[index])
  end)

  test("no volley of " .. class .. " kills a full hull", function(t)
    for _, target_class in ipairs(CLASSES) do
      local shooter, target = pair(t, class, target_class, true)
      t:run(TICK)
      t:input(shooter, {})
      t:run(1)
      t:equal(target.max_hull - target.hull, gun.of(shooter).damage * gun.of(shooter).barrels)
      t:equal(target.wrecked, false)
    end
  end)

  test("a repair does not undo a mine on " .. class, function(t)
    local bike = t:bike({ class = class })
    bike:give("base:mine")
    t:use(bike)
    t:run(1)
    local hurt = bike.hull
    world.drop("pods:repair", { position = bike.position })
    t:run(TICK)
    t:equal(math.round(100 * (bike.hull - hurt) / bike.max_hull), ({ 50, 29, 18 })[index])
    assert(bike.hull < bike.max_hull)
  end)
end

test("a bike that camps on one shield pod is safe only a third of the time", function(t)
  local bike, safe = t:bike(), 0
  world.drop("pods:shield", { position = bike.position, respawns = true })
  for _ = 1, 90 do
    t:run(1)
    safe = safe + (bike:hit({ damage = 0 }) and 0 or 1)
  end
  t:equal(safe, 30)
end)
