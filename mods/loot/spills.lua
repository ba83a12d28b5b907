-- A wreck spills coins and parts, and whoever caused it vacuums them up once they have settled.

local burst = require("burst")

local sweep = define.timer("spill", {
  params = { coins = 4, coin_value = 5, rare_chance = 0.25, radius = 5, sweep_after = 0.8, sweep_radius = 35 },
  on_fire = function(bike)
    bike:vacuum(params("loot:spill").sweep_radius)
  end,
})

on.wreck(function(bike, by)
  local p = params(sweep)
  local lots = { { kind = "loot:alloy", count = math.random(3) }, { kind = "loot:rust", count = math.random(3) } }
  for _ = 1, p.coins do
    table.insert(lots, { kind = "loot:coin", count = p.coin_value })
  end
  if math.random() < p.rare_chance then
    table.insert(lots, { kind = "loot:cell" })
  end
  burst(bike.position, p.radius, lots)
  if by and by ~= bike then
    world.after(p.sweep_after, sweep, by)
  end
end)
