-- Each file is one mode. The two team games share match.lua.

require("elimination")
require("flag")
require("ball")
require("boss")
