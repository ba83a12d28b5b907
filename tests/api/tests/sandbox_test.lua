local at_load = { state = state, world = world, random = pcall(math.random) }

test("state, world and random numbers do not exist while a mod loads", function(t)
  t:equal(at_load, { random = false })
end)

test("there are no files, clocks, coroutines or loaded code", function(t)
  for _, name in ipairs({ "os", "io", "debug", "coroutine", "load", "loadstring", "getfenv", "setfenv", "dofile" }) do
    t:equal(_G[name], nil)
  end
  t:equal({ _G.collectgarbage, _G.define, _G.patch, _G.on }, {})
  t:equal(tostring({}) .. tostring(print), "tablefunction")
end)

test("world.tick advances inside a function that was loaded before", function(t)
  t:run(0.5)
  t:equal({ world.tick, world.time }, { 30, 0.5 })
end)

test("pairs, next and a bare table go in sorted order, handles by id", function(t)
  local a, b, c = t:bike(), t:bike({ position = vec(9, 0, 1.2) }), t:bike({ position = vec(18, 0, 1.2) })
  local set = { [c] = 1, zebra = 1, [10] = 1, [a] = 1, apple = 1, [2] = 1, [b] = 1, [true] = 1 }
  local want = { 2, 10, "apple", "zebra", true, a, b, c }
  local by_pairs, by_next, bare = {}, {}, {}
  for key in pairs(set) do
    table.insert(by_pairs, key)
  end
  local key = next(set)
  while key ~= nil do
    table.insert(by_next, key)
    key = next(set, key)
  end
  for each in set do -- a comment with in and do
    table.insert(bare, each)
  end
  t:equal({ by_pairs, by_next, bare }, { want, want, want })
  t:equal("for k in t do", table.concat({ "for", "k", "in", "t", "do" }, " "))
end)

test("entries can be removed during pairs, and a table as a key is refused", function(t)
  local set, seen = { a = 1, b = 2, c = 3 }, {}
  for key in pairs(set) do
    set[key], set.b = nil, nil
    table.insert(seen, key)
  end
  t:equal(seen, { "a", "c" })
  t:fails(function()
    pairs({ [{}] = 1 })
  end, "has a table as a key")
end)

test("math.random keeps to its range", function(t)
  local seen = {}
  for _ = 1, 200 do
    local x = math.random()
    assert(x >= 0 and x < 1)
    seen[math.random(3)], seen[math.random(-2, -1)] = true, true
  end
  t:equal(seen, { true, true, true, [-1] = true, [-2] = true })
end)

test("the wrapped builtins behave as Lua's own", function(t)
  local list = { 3, 1, 2 }
  table.sort(list)
  table.insert(list, 1, 0)
  table.insert(list, 4)
  t:equal({ table.remove(list, 2), table.remove(list), unpack(list) }, { 1, 4, 0, 2, 3 })
  t:equal({ ("a,b"):find(",") }, { 2, 2 })
  t:equal({ pcall(math.max, 1, 2) }, { true, 2 })
  t:near(2 ^ 0.3 + math.log(8, 2) + math.atan2(1, 1), 1.2311444133 + 3 + math.pi / 4, 1e-9)
end)
