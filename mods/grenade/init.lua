-- Grenade: thrown from the rider's eye, it bounces until its fuse runs out.

require("armour")

local combat = require("@base/combat")

---Hurts everyone in range that the blast can see, except the thrower's team-mates.
---@param self Body
local function detonate(self)
  local p, centre, thrower = params("grenade:grenade"), self.position, self.owner
  combat.explosion(centre, p.radius * 0.7, { damage = p.damage, by = thrower, from = centre, tags = { "grenade" } })
  for _, bike in ipairs(world.bikes_near(centre, p.radius)) do
    local is_friend = thrower and bike ~= thrower and bike.team == thrower.team
    local damage = p.damage * (1 - vector.magnitude(bike.position - centre) / p.radius)
    if damage > 0 and not is_friend and world.visible(centre, bike.eye) then
      bike:hit({ damage = damage, by = thrower, from = centre, tags = { "grenade", "piercing" } })
    end
  end
end

local grenade = define.body("grenade", {
  look = { shape = "canister", color = "#35e0a0", size = 0.9, glow = 0.5, trail = "#c8ffe6", warn = 0.5 },
  radius = 0.3,
  bounce = 0.4,
  friction = 0.5,
  lifetime = 1.6, -- the fuse
  params = {
    speed = 18, -- on top of the bike's own velocity
    angle = 8, -- degrees upwards
    damage = 100, -- at the centre...
    radius = 9, -- ...falling to none at this distance
    ai_lead = 1.6, -- seconds ahead that the AI looks
    ai_reach = 15, -- how far ahead of its thrower it goes off, on level ground
    ai_miss = 4.5, -- the AI throws when a rival will be this near the blast
  },

  on_bounce = function(self)
    fx.sound("clink", { position = self.position })
  end,

  on_expire = detonate,
})

define.item("grenade", {
  name = "Grenade",
  description = "Thrown ahead, it bounces until its fuse runs out.",
  look = { shape = "canister", color = "#35e0a0" },
  slot = 4,
  price = 300,
  pools = { ["base:box"] = 1 },

  on_use = function(bike)
    local p = params(grenade)
    local angle = math.rad(p.angle)
    local throw = (bike.forward * math.cos(angle) + bike.up * math.sin(angle)) * p.speed
    world.spawn(grenade, { position = bike.eye, velocity = bike.velocity + throw, owner = bike })
    fx.sound("whoosh", { position = bike.position, volume = 0.5, pitch = 2.5 })
  end,

  -- It needs a clear run, since a grenade that meets a wall slows down and lies in its thrower's way.
  ai = function(bike)
    local p = params(grenade)
    local blast = bike.position + bike.velocity * p.ai_lead + bike.forward * p.ai_reach
    local nearest, team = math.huge, bike.team
    for _, other in ipairs(world.bikes_near(bike.position, p.ai_reach * 4)) do
      if other.team ~= team then
        nearest = math.min(nearest, vector.magnitude(other.position + other.velocity * p.ai_lead - blast))
      end
    end
    -- The further off the best chance is, the longer before it is worth another look.
    bike:ai_wait(math.clamp((nearest - p.ai_miss) / 40, 0, 0.3))
    return nearest < p.ai_miss and world.visible(bike.position, blast)
  end,
})
