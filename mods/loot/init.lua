-- Loot: the engine moves and grants the drops. What they are, who has room and who deserves them is all here.

require("drops")
require("abilities")
require("party")
require("spills")
require("vault")
require("display")
