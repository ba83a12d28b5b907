-- Mine: dropped behind the bike. Once it is armed it goes off under anyone, its owner too.

local combat = require("combat")

local mine = define.body("mine", {
  look = { shape = "spikes", color = "#ff3040", size = 1.4, glow = 0.6 },
  radius = 0.6,
  touch_radius = 2.4,
  friction = 10,
  lifetime = 60,
  params = {
    damage = 45,
    behind = 2.2, -- metres behind the bike that it is dropped
    arm_time = 0.6,
    ai_chaser_range = 12,
    ai_chaser_dot = -0.4, -- how squarely behind a chaser must be
    ai_steer = 0.4, -- the AI also mines corners sharper than this
  },

  on_touch = function(self, bike)
    local p = params("base:mine")
    if self.age >= p.arm_time then
      local position = self.position
      local hit = { damage = p.damage, by = self.owner, from = position, tags = { "mine" } }
      self:remove()
      combat.explosion(position, 3.5, hit)
      combat.strike(bike, hit)
    end
  end,
})

---@param bike Bike
---@return boolean
local function is_chased(bike)
  local p = params(mine)
  for _, other in ipairs(world.bikes_near(bike.position, p.ai_chaser_range)) do
    local towards = vector.normalize(other.position - bike.position)
    if other ~= bike and vector.dot(bike.forward, towards) < p.ai_chaser_dot then
      return true
    end
  end
  return false
end

define.item("mine", {
  name = "Mine",
  description = "Dropped behind you. It goes off under anyone, you too.",
  look = { shape = "spikes", color = "#ff3040" },
  pools = { ["base:box"] = 1 },

  on_use = function(bike)
    world.spawn(mine, { position = bike.position - bike.forward * params(mine).behind, owner = bike })
    fx.sound("clink", { position = bike.position, pitch = 0.5 })
  end,

  ai = function(bike)
    return math.abs(bike.steer) > params(mine).ai_steer or is_chased(bike)
  end,
})
