-- Capture the flag: bring the other team's flag to your base while your own is there.
-- It shows a body that a bike carries, `set_look`, and a driver with roles.

local match = require("match")

local RAISED = vec(0, 0, 1.8)

local mode = define.mode("flag", {
  name = "Capture the flag",
  description = "Bring their flag to your base while your own is there. Three captures win.",
  track = "twin_forts",
  driver = "modes:raider",
  bikes = 6,
  teams = 2,
  laps = false,
  revive_after = 4,
  params = {
    points_to_win = 3,
    time_limit = 240,
    return_after = 15, -- seconds that a dropped flag lies there
    carry_limit = 40, -- seconds that one can be carried, so that two carriers do not wait for ever
  },
})
match.run(mode, "Captures")

local burdened = define.effect("burdened", { name = "Carrying the flag", stats = { top_speed = 0.85 } })

---@param flag Body
local function send_home(flag)
  if flag.attached then
    flag.attached:clear(burdened)
  end
  flag:detach()
  flag:set_position(match.base(flag.state.team) + RAISED)
  flag:set_velocity(vector.zero)
  flag.state.until_time = nil
end

local flag = define.body("flag", {
  look = { shape = "crest", size = 2.4, glow = 0.7, beam = true },
  touch_radius = 4,
  gravity = 0,

  on_tick = function(self)
    local carrier = self.attached
    if carrier and carrier.wrecked then
      self:detach()
      self:set_velocity(vector.zero)
      self.state.until_time = world.time + params(mode).return_after
    elseif world.time > (self.state.until_time or math.huge) then
      send_home(self)
    end
    self:set_facing(vec(math.cos(world.time * 2), math.sin(world.time * 2), 0))
  end,

  on_touch = function(self, bike)
    local team = self.state.team
    local theirs = state.flags[3 - team]
    if self.attached then
      return
    elseif bike.team ~= team then
      self:attach(bike, vec(-0.6, 0, 2.4))
      self.state.until_time = world.time + params(mode).carry_limit
      bike:apply(burdened)
      hud.feed(bike.name .. " has the flag", { color = bike.color })
      fx.sound("alarm")
    elseif self.state.until_time then
      send_home(self)
      hud.feed(bike.name .. " returned the flag", { color = bike.color })
    elseif theirs.valid and theirs.attached == bike then
      send_home(theirs)
      match.score(team, bike)
    end
  end,
})

local function plant_flags()
  if race.mode == mode then
    state.flags = state.flags or {}
    for team, look in ipairs(match.TEAMS) do
      if not (state.flags[team] and state.flags[team].valid) then
        state.flags[team] = world.spawn(flag, { position = vector.zero })
      end
      state.flags[team].state.team = team
      state.flags[team]:set_look({ color = look.color })
      send_home(state.flags[team])
    end
  end
end

on.round_start(plant_flags)
on.track_reload(plant_flags)

-- A carrier goes home. When their own flag is away, all but the team's first bike go after it. The rest raid.
define.driver("raider", {
  drive = function(bike, input)
    local flags = state.flags or {}
    local ours, theirs = flags[bike.team], flags[3 - bike.team]
    if not (ours and theirs and ours.valid and theirs.valid) then
      return
    elseif theirs.attached == bike then
      match.head_for(bike, input, match.base(bike.team))
    elseif ours.state.until_time and (bike.id > 2 or theirs.attached) then
      match.head_for(bike, input, ours.position)
    else
      match.head_for(bike, input, theirs.attached and match.base(3 - bike.team) or theirs.position)
    end
  end,
})

on.draw(function(rider)
  for team, body in ipairs(state.flags or {}) do
    local color = match.TEAMS[team].color
    local pad = { shape = "disc", size = 9, color = color, opacity = 0.5, glow = 1 }
    draw.look({ look = pad, position = match.base(team) + RAISED / 30 })
    if body.valid and body.attached == rider then
      hud.banner("BRING IT TO YOUR BASE", { color = rider.color })
      match.point_at(rider, match.base(rider.team), rider.color)
    elseif body.valid then
      match.label(body.position + RAISED * 1.5, team == rider.team and "DEFEND" or "TAKE", color)
      if team ~= rider.team or body.state.until_time then
        match.point_at(rider, body.position, color)
      end
    end
  end
end, { mode = mode })
