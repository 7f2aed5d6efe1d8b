-- Picks sessions at random. Half begin with a push and half with a back, and a session's next command undoes its
-- last, so the mix is even and none reaches its root.
-- Arguments: a file of session ids, one a line; the body of a push; and a file that carries the numbers of the
-- sessions that are away from their first depth to the next round.
require("summary")

local ids, width, count, push, loader
away = {} -- Global, like away_file, so that done() can fetch it from the thread.

function setup(thread)
  loader = thread
end

function init(args)
  -- One string: a million small ones would keep Lua's collector busy during the round.
  ids = assert(io.open(args[1])):read("*a")
  width = ids:find("\n")
  count, push, away_file = #ids / width, args[2], args[3]
  for number in io.lines(away_file) do
    away[tonumber(number)] = true
  end
  math.randomseed(os.time())
end

function request()
  local number = math.random(count)
  local path = "/v1/sessions/" .. ids:sub((number - 1) * width + 1, number * width - 1)
  local returning = away[number] == true
  away[number] = not returning or nil
  if (number % 2 == 0) ~= returning then
    return wrk.format("POST", path .. "/push", nil, push)
  end
  return wrk.format("POST", path .. "/back", nil, "{}")
end

local summarize = done

function done(summary, latency)
  local file = assert(io.open(loader:get("away_file"), "w"))
  for number in pairs(loader:get("away")) do
    file:write(number, "\n")
  end
  file:close()
  summarize(summary, latency)
end
