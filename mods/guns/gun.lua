-- The trigger, the fire timer and heat.

local bolt = require("bolt")
local has_own_gun = require("classes")

local gun = {}

-- Effects multiply this to add bolts, as Overdrive does.
local fire_rate = define.stat("fire_rate", { default = 1 })

local GLANCE = 0.25 -- seconds from one look for a target to the next

local trigger = define.action("fire", {
  name = "Gun",
  key = "Shift",
  button = "right_bumper",
  params = {
    -- The light gun, for every class without its own.
    interval = 0.25, -- seconds between volleys
    damage = 4, -- of each bolt
    barrels = 1,
    heat = 0, -- for each volley

    cooling = 125, -- a second, with the trigger up
    max_heat = 100,
    lockout = 2.9, -- seconds, on reaching max_heat

    ai_release_heat = 90,
    ai_resume_heat = 10,
    ai_burst = 0.4, -- a bot shoots for this many seconds...
    ai_race_pause = 25, -- ...and then races for this long, as it does from the start...
    ai_arena_pause = 2.2, -- ...or in an arena for this long
  },

  ai = function(bike)
    local p, own = params("guns:fire"), bike.state
    local heat = gun.heat(bike)
    own.resting = heat > p.ai_release_heat or (own.resting and heat > p.ai_resume_heat)
    -- The id spreads the bots' chances out, so that they do not all open fire together.
    local pause = (track.length > 0 and p.ai_race_pause or p.ai_arena_pause) * (1 + bike.id % 5 / 10)
    local since = world.time - (own.burst_at or -p.ai_burst)
    if since >= p.ai_burst + pause and bolt.target(bike) then
      own.burst_at, since = world.time, 0
    elseif since >= p.ai_burst then
      bike:ai_wait(math.clamp(p.ai_burst + pause - since, GLANCE, 1))
    end
    return since < p.ai_burst and not own.resting
  end,
})

---@param bike Bike
---@return number
function gun.heat(bike)
  return bike.state.heat or 0
end

---The numbers of a bike's gun: interval, damage, barrels and heat.
---@param bike Bike
---@return table<string, number>
function gun.of(bike)
  return params(has_own_gun[bike.class] and bike.class or trigger)
end

---@param bike Bike
---@return boolean
local function is_locked(bike)
  return world.time < (bike.state.locked_until or 0)
end

---The timer keeps its remainder, so that the rate of fire is not rounded to whole ticks.
---@param bike Bike
---@param dt number
---@return boolean is_busy Whether its gun is firing, reloading or cooling.
local function update(bike, dt)
  local own, is_held = bike.state, bike:holds(trigger)
  local timer, heat = own.timer or 0, own.heat or 0
  if timer > 0 then
    timer = timer - dt
  elseif heat == 0 and not is_held then
    return false
  end
  local p = params(trigger)
  if not is_held or is_locked(bike) then
    heat = math.max(heat - p.cooling * dt, 0)
  elseif timer <= 0 and bike:stat(fire_rate) > 0 then
    local numbers = gun.of(bike)
    bolt.volley(bike, numbers.damage, numbers.barrels)
    timer, heat = timer + numbers.interval / bike:stat(fire_rate), math.min(heat + numbers.heat, p.max_heat)
    if heat >= p.max_heat then
      own.locked_until = world.time + p.lockout
    end
  end
  own.timer, own.heat = timer, heat
  return true
end

on.tick(function()
  state.is_busy = true
end, { action = trigger })

on.tick(function(dt)
  local is_busy = nil
  for _, bike in ipairs(world.bikes) do
    is_busy = update(bike, dt) or is_busy
  end
  state.is_busy = is_busy
end, { state = "is_busy" })

---It shows only when it has something to say: while the gun fires, or has a rival in its sights.
---@param bike Bike
local function crosshair(bike)
  local target = race.phase == "running" and not bike.wrecked and bolt.target(bike)
  if target then
    hud.icon({ shape = "ring", over = target.position, size = 40, color = "#ff9a3c" })
  elseif bike:holds(trigger) then
    hud.icon({ shape = "ring", over = bike.position + bike.forward * 45, size = 22 })
  end
end

on.draw(function(bike)
  crosshair(bike)
  if is_locked(bike) then
    local left = bike.state.locked_until - world.time
    hud.gauge({ label = "OVERHEATED", value = 1, text = ("%.1f s"):format(left), color = "#ff4854" })
  elseif gun.of(bike).heat > 0 then
    hud.gauge({ label = "HEAT", value = gun.heat(bike) / params(trigger).max_heat, color = "#ff9a3c" })
  end
end)

return gun
