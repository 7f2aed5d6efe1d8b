-- Takes every session through the first step, then every session through the next, and starts over after the last.
-- Arguments: a file of session ids, one a line; then the body of each `send`, or none for a GET.
require("summary")

-- wrk asks for one request to inspect, and never sends it.
local requests, sent = {}, -1

function init(args)
  for step = 2, math.max(#args, 2) do
    local body = args[step]
    for id in io.lines(args[1]) do
      local path = "/v1/sessions/" .. id
      requests[#requests + 1] = body and wrk.format("POST", path .. "/send", {}, body) or wrk.format("GET", path, {})
    end
  end
end

function request()
  sent = sent + 1
  return requests[(sent - 1) % #requests + 1]
end
