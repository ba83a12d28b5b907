test("it follows the road past the field, and hits the leader alone", function(t)
  t:start({ track = "lagoon", bikes = 3 })
  for i, bike in ipairs(world.bikes) do
    local road = track.at((i - 1) * 250 + 10)
    bike:teleport(road.position + road.up * 1.2)
    t:input(bike, {})
  end
  local last, second, first = table.unpack(world.bikes)
  last:give("shell:shell")
  t:use(last)
  local shell = world.bodies_near(last.position, 5)[1]
  while shell.valid do
    assert(math.abs(track.project(shell.position).offset) < 4, "it left the road")
    t:run(0.1)
  end
  t:equal({ last.hull, second.hull, first.hull }, { 100, 100, 70 })
end)

test("it is kept in an arena", function(t)
  local bike = t:bike()
  bike:give("shell:shell")
  t:use(bike)
  t:equal(bike.held, "shell:shell")
end)
