-- Each bike's money. Other mods get it with `require("@skirmish/wallet")`.

local wallet = {}

---@param bike Bike
---@return number
function wallet.balance(bike)
  return params("skirmish:buy").starting_money + (bike.state.earned or 0)
end

---@param bike Bike
---@param amount number Negative to charge it.
function wallet.pay(bike, amount)
  bike.state.earned = (bike.state.earned or 0) + amount
end

return wallet
