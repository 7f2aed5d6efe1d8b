-- Walks the sessions twice, then starts over. Half are pushed on the first walk and popped on the second, and
-- half the other way round, so the mix is even at every moment and the depth never drifts.
-- Arguments: a file of session ids, one a line, and the body of a push.
require("summary")

local requests, sent = {}, 0

function init(args)
  for walk = 0, 1 do
    local turn = walk
    for id in io.lines(args[1]) do
      local command, body = "push", args[2]
      if turn % 2 == 1 then
        command, body = "back", "{}"
      end
      requests[#requests + 1] = wrk.format("POST", "/v1/sessions/" .. id .. "/" .. command, nil, body)
      turn = turn + 1
    end
  end
end

function request()
  sent = sent + 1
  return requests[(sent - 1) % #requests + 1]
end
