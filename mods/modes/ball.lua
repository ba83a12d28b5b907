-- Ball: push it into the other team's circle.
-- It shows a solid body with a mass. The engine does the pushing; this file only keeps the score.

local aim = require("@base/aim")
local match = require("match")

local COLOR = "#ffe14a"

local mode = define.mode("ball", {
  name = "Ball",
  description = "Push the ball into the other team's circle. Three goals win.",
  track = "ball_park",
  driver = "modes:striker",
  bikes = 4,
  teams = 2,
  laps = false,
  intermission = 2,
  params = {
    points_to_win = 3,
    time_limit = 180,
    goal_radius = 11,
    kick = 0.3, -- m/s for each point of damage
    dead_after = 8, -- seconds in one place, after which the ball goes back to the middle
  },
})
match.run(mode, "Goals")

---@return Vector
local function middle()
  local spot = track.length > 0 and track.at(track.length * 0.375).position or (match.base(1) + match.base(2)) / 2
  return spot + vec(0, 0, 6)
end

local ball = define.body("ball", {
  look = { shape = "sphere", color = COLOR, glow = 0.18, beam = true },
  solid = true,
  radius = 2.2,
  mass = 70,
  bounce = 0.55,
  friction = 0.14,
  gravity = 0.8,

  on_touch = function(self, bike)
    self.state.last = bike
  end,

  -- Shots and blasts move it too.
  on_hit = function(self, hit)
    local away = aim.direction(self.position - (hit.from or self.position), vec(0, 0, 1))
    self:set_velocity(self.velocity + away * math.min((hit.damage or 0) * params(mode).kick, 20))
    self.state.last = hit.by or self.state.last
  end,

  on_tick = function(self)
    local p, own = params(mode), self.state
    for team = 1, 2 do
      if race.phase == "running" and vector.magnitude(self.position - match.base(3 - team)) < p.goal_radius then
        match.score(team, own.last and own.last.team == team and own.last or nil)
        fx.blast({ position = self.position, radius = 8, color = match.TEAMS[team].color })
        race.end_round(team)
      end
    end
    if not own.spot or vector.magnitude(self.position - own.spot) > 6 then
      own.spot, own.since = self.position, world.time
    elseif world.time > own.since + p.dead_after then
      own.spot = nil
      self:set_position(middle())
      self:set_velocity(vector.zero)
    end
  end,
})

on.round_start(function()
  if race.mode == mode then
    state.ball = world.spawn(ball, { position = middle() })
  end
end)

-- It lines up behind the ball, and then drives through it.
define.driver("striker", {
  params = { run_up = 12, lead = 0.3 },

  drive = function(bike, input)
    if state.ball and state.ball.valid then
      local p = params("modes:striker")
      local at = state.ball.position + state.ball.velocity * p.lead
      local shot = aim.direction((match.base(3 - bike.team) - at) * vec(1, 1, 0), bike.forward)
      local squareness = vector.dot(aim.direction(at - bike.position, shot), shot)
      match.head_for(bike, input, at - shot * (squareness > 0.6 and 1.9 or p.run_up))
    end
  end,
})

on.draw(function(rider)
  if state.ball and state.ball.valid then
    match.point_at(rider, state.ball.position, COLOR)
  end
  for team, look in ipairs(match.TEAMS) do
    local base, size = match.base(team), math.clamp(params(mode).goal_radius * 2, 0, 100)
    local circle = { shape = "disc", size = size, color = look.color, opacity = 0.45, glow = 1 }
    draw.look({ look = circle, position = base + vec(0, 0, 0.05) })
    match.label(base + vec(0, 0, 6), team == rider.team and "DEFEND" or "SCORE HERE", look.color)
  end
end, { mode = mode })
