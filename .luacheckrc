std = "lua51"
max_line_length = 120
exclude_files = { "target", ".tools" }
self = false

-- The type checker knows these in detail, from types/pitlane.lua.
globals = { "state", "storage", "series" }
read_globals = {
  "define", "patch", "on", "world", "track", "race", "settings", "catalog", "fx", "hud", "draw", "camera",
  "params", "replaced", "vec", "vector", "bit32", "utf8", "typeof", "rawlen",
  math = { fields = { "clamp", "round", "sign", "lerp", "noise", "map" } },
  table = { fields = { "find", "clone", "clear", "unpack", "create", "move", "freeze", "isfrozen" } },
  string = { fields = { "split" } },
}

files["engine/script/tests"] = { read_globals = { string = { fields = { "pack" } } } }
files["**/tests"] = { read_globals = { "test" } }

-- Declarations set globals and use none of their arguments.
local declarations = { ignore = { "11", "12", "14", "21", "24", "4" }, max_line_length = false }
files["types"] = declarations
files["engine/script/src/tools/generate/luau.lua"] = declarations
files["engine/script/src/lua/prelude.lua"] = { globals = { "table" } }
