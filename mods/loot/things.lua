-- Everything that can drop, and its rarity. Add a line here and it has a pickup, a bag slot and a label.

---@class Rarity
---@field rank integer
---@field color string

---@class Thing
---@field id string The id of its pickup.
---@field name string
---@field shape Shape
---@field rarity Rarity
---@field stack integer? How many share a bag slot. Without this it takes none.
---@field value integer What one adds to the score.
---@field mode PickupMode?
---@field currency boolean?
---@field color string?

---@type table<string, Rarity>
local RARITY = {
  junk = { rank = 0, color = "#a09888" },
  common = { rank = 1, color = "#aebcd4" },
  rare = { rank = 2, color = "#38a0ff" },
  epic = { rank = 3, color = "#d050ff" },
  quest = { rank = 4, color = "#40ff90" },
}

---@type Thing[]
local LIST = {
  { id = "loot:coin", name = "Coins", shape = "coin", rarity = RARITY.common, value = 1, currency = true,
    color = "#ffc420" },
  { id = "loot:rust", name = "Rust", shape = "capsule", rarity = RARITY.junk, stack = 10, value = 0 },
  { id = "loot:alloy", name = "Alloy", shape = "cog", rarity = RARITY.common, stack = 10, value = 2 },
  { id = "loot:dust", name = "Stardust", shape = "star", rarity = RARITY.common, stack = 10, value = 5,
    mode = "vacuum", color = "#7df5e6" },
  { id = "loot:cell", name = "Power cell", shape = "cylinder", rarity = RARITY.rare, stack = 5, value = 10 },
  { id = "loot:turbine", name = "Turbine", shape = "cone", rarity = RARITY.rare, stack = 1, value = 20 },
  { id = "loot:core", name = "Reactor core", shape = "gem", rarity = RARITY.epic, stack = 1, value = 50,
    mode = "deferred" },
  { id = "loot:seal", name = "Vault seal", shape = "disc", rarity = RARITY.quest, value = 10 },
}

---@type table<string, Thing>
local BY_ID = {}
for _, thing in ipairs(LIST) do
  thing.color = thing.color or thing.rarity.color
  BY_ID[thing.id] = thing
end

return { RARITY = RARITY, LIST = LIST, BY_ID = BY_ID }
