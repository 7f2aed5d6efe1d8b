-- Walks the sessions twice, then starts over. Half are pushed on the first walk and popped on the second, and
-- half the other way round, so the mix is even at every moment and the depth never drifts.
-- Arguments: a file of session ids, one a line; the body of a push; and "keyed" for a new Idempotency-Key on each.
require("summary")

-- wrk asks for one request to inspect, and never sends it.
local requests, sent = {}, -1
local keyed

function init(args)
  keyed = args[3] == "keyed"
  local headers = keyed and { ["Idempotency-Key"] = "%036d" } or {} -- as long as a UUID
  for walk = 0, 1 do
    local turn = walk
    for id in io.lines(args[1]) do
      local command, body = "push", args[2]
      if turn % 2 == 1 then
        command, body = "back", "{}"
      end
      requests[#requests + 1] = wrk.format("POST", "/v1/sessions/" .. id .. "/" .. command, headers, body)
      turn = turn + 1
    end
  end
end

function request()
  sent = sent + 1
  local text = requests[(sent - 1) % #requests + 1]
  return keyed and text:format(sent) or text
end
