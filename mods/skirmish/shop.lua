-- The shop: every item that has a price, sold only during a freeze.

local wallet = require("wallet")

for id, price in pairs({ ["base:boost"] = 100, ["base:mine"] = 200, ["base:missile"] = 250, ["base:shield"] = 400 }) do
  patch.item(id, { price = price })
end

---@return ItemInfo[] items The dearest first.
local function stock()
  local items = {}
  for _, item in ipairs(catalog.items()) do
    if item.price then
      table.insert(items, item)
    end
  end
  table.sort(items, function(a, b)
    return a.price > b.price or (a.price == b.price and a.id < b.id)
  end)
  return items
end

---@param bike Bike
---@param item ItemInfo
---@return string? reason Why the bike cannot buy it now.
local function refusal(bike, item)
  if race.phase ~= "freeze" then
    return "Next round"
  elseif not bike:has_room(item.id) then
    return bike:slot(item.slot) and not item.instant and "Slot " .. item.slot .. " is full" or "Already have it"
  elseif wallet.balance(bike) < item.price then
    return "Not enough money"
  end
  return nil
end

---Buys the first of `items` that the bike can.
---@param bike Bike
---@param items ItemInfo[]
---@return boolean bought
local function buy_first(bike, items)
  for _, item in ipairs(items) do
    if item.price and not refusal(bike, item) and bike:give(item.id) then
      wallet.pay(bike, -item.price)
      fx.sound("pickup", { to = bike })
      return true
    end
  end
  return false
end

local buy = define.action("buy", {
  name = "Quick buy",
  key = "B",
  button = "west",
  while_frozen = true,
  params = { starting_money = 800 },

  -- A button names its item. The key alone buys the dearest thing that it can.
  on_press = function(bike, id)
    buy_first(bike, id and { catalog.item(id) } or stock())
  end,
})

-- Bots shop only for a fight, so that a race does not open with a barrage.
on.round_start(function()
  for _, bike in ipairs(race.mode == "skirmish:skirmish" and world.bikes or {}) do
    if not bike.is_player then
      local items = stock()
      while #items > 0 do
        buy_first(bike, { table.remove(items, math.random(#items)) })
      end
    end
  end
end)

local in_races = define.setting("shop_in_races", {
  name = "Shop in races",
  description = "Opens the shop on a race's grid too, with a longer countdown.",
  default = false,
})

on.round_start(function()
  if settings.get(in_races) and race.phase == "freeze" then
    race.set_countdown(math.max(race.countdown, 10))
  end
  state.has_time = race.countdown > 5
end)

local ROWS, WIDTH, PITCH, TOP, EDGE = 6, 214, 48, 112, 26

---@param bike Bike
local function show(bike)
  local items = stock()
  local width = math.ceil(#items / ROWS) * (WIDTH + 12) + 16
  local left = -EDGE - width + 14
  hud.panel({ anchor = "top_right", x = -EDGE, y = TOP, width = width, height = 50 + math.min(#items, ROWS) * PITCH })
  hud.text({ anchor = "top_right", align = "left", x = left, y = TOP + 23, size = 20, text = "SHOP" })
  local money = ("$%d"):format(wallet.balance(bike))
  hud.text({ anchor = "top_right", align = "right", x = -EDGE - 14, y = TOP + 23, text = money, color = "#7dffb0" })
  for index, item in ipairs(items) do
    local reason = refusal(bike, item)
    hud.button({
      anchor = "top_right",
      align = "top_left",
      x = left + math.floor((index - 1) / ROWS) * (WIDTH + 12),
      y = TOP + 44 + (index - 1) % ROWS * PITCH,
      width = WIDTH,
      height = PITCH - 6,
      text = ("%s  $%d"):format(item.name, item.price),
      detail = reason,
      description = item.description,
      enabled = reason == nil,
      icon = item.icon,
      color = item.color,
      action = buy,
      value = item.id,
    })
  end
end

on.draw(show, { phase = "intermission" })
-- A short countdown leaves no time to read it.
on.draw(show, { phase = "freeze", state = "has_time" })
