-- Skirmish: two teams fight rounds in an arena. The shop opens in any long countdown.

require("hunter")
require("rounds")
require("shop")
