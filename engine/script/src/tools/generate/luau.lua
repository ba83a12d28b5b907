---A native vector of three 32-bit numbers. It is a value: it cannot be changed, and equal vectors are `==`.
---@class Vector
---@field x number
---@field y number
---@field z number
---@operator add(Vector): Vector
---@operator sub(Vector): Vector
---@operator mul(number|Vector): Vector
---@operator div(number|Vector): Vector
---@operator unm: Vector

---A list of names, or a set of them.
---@alias Tags table<string|integer, string|boolean>

---@class VectorLibrary
---@field zero Vector
---@field one Vector
---@field create fun(x: number, y: number, z: number): Vector
---@field magnitude fun(v: Vector): number
---@field normalize fun(v: Vector): Vector
---@field dot fun(a: Vector, b: Vector): number
---@field cross fun(a: Vector, b: Vector): Vector
---@field angle fun(a: Vector, b: Vector, axis?: Vector): number
---@field lerp fun(a: Vector, b: Vector, t: number): Vector
---@field floor fun(v: Vector): Vector
---@field ceil fun(v: Vector): Vector
---@field abs fun(v: Vector): Vector
---@field sign fun(v: Vector): Vector
---@field clamp fun(v: Vector, low: Vector, high: Vector): Vector
---@field min fun(...: Vector): Vector
---@field max fun(...: Vector): Vector
vector = {}

---@type table<string, fun(...: integer): integer>
bit32 = {}

---@type table<string, any>
utf8 = {}

---@param x number
---@param low number
---@param high number
---@return number
function math.clamp(x, low, high) end

---@param x number
---@return integer
function math.round(x) end

---@param x number
---@return integer
function math.sign(x) end

---@param a number
---@param b number
---@param t number
---@return number
function math.lerp(a, b, t) end

---@generic T
---@param list T[]
---@param value T
---@return integer?
function table.find(list, value) end

---@generic T: table
---@param t T
---@return T
function table.clone(t) end

---@param t table
function table.clear(t) end

---@generic T
---@param list T[]
---@return T ...
function table.unpack(list) end

---@param text string
---@param separator string
---@return string[]
function string.split(text, separator) end

---@param value any
---@return string
function typeof(value) end

---@param x number
---@param y? number
---@param z? number
---@return number
function math.noise(x, y, z) end

---@param x number
---@param from_low number
---@param from_high number
---@param to_low number
---@param to_high number
---@return number
function math.map(x, from_low, from_high, to_low, to_high) end

---@param x number
---@return boolean
function math.isnan(x) end

---@param x number
---@return boolean
function math.isinf(x) end

---@param x number
---@return boolean
function math.isfinite(x) end

---@param count integer
---@param value? any
---@return any[]
function table.create(count, value) end

---@param from table
---@param first integer
---@param last integer
---@param at integer
---@param to? table
---@return table
function table.move(from, first, last, at, to) end

---@param ... any
---@return table
function table.pack(...) end

---@param t table
---@return boolean
function table.isfrozen(t) end

---@param format string
---@param ... any
---@return string
function string.pack(format, ...) end

---@param format string
---@return integer
function string.packsize(format) end

---@param format string
---@param text string
---@param at? integer
---@return any ...
function string.unpack(format, text, at) end

---@param value table|string
---@return integer
function rawlen(value) end

---@generic T: table
---@param t T
---@return T
function table.freeze(t) end

math.e = 0.0
math.nan = 0.0
math.phi = 0.0
math.sqrt2 = 0.0
math.tau = 0.0
