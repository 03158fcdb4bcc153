-- Head-of-line blocking: messages over a lossy link, on one ordered stream or many.
local go_random = require("go_random")

local model = {}

-- Every draw of simulate comes from here. The adapter shows them to holcheck.
function model.draws(seed)
  return go_random(seed)
end

function model.simulate(config, streams)
  local draw = model.draws(config.seed)
  local timeout = (config.rto_factor > 0 and config.rto_factor or 2) * config.rtt
  local last_delivery, delays = {}, {}
  for i = 0, config.count - 1 do
    local sent = i * config.interval
    local attempt = sent
    while draw() < config.loss_rate do attempt = attempt + timeout end
    local arrival = attempt + config.rtt / 2
    if config.jitter > 0 then arrival = arrival + draw() * config.jitter end
    local stream = i % math.max(streams, 1)
    local delivery = math.max(arrival, last_delivery[stream] or -math.huge)
    last_delivery[stream] = delivery
    delays[i + 1] = delivery - sent
  end
  return delays
end

-- On arm64, LuaJIT's compiler may fuse a multiplication into an addition. Without this line the port is then `close`.
if jit then jit.off(model.simulate) end

function model.percentile(samples, p)
  if #samples == 0 then return 0 end
  local sorted = {}
  for i, x in ipairs(samples) do sorted[i] = x end
  table.sort(sorted)
  local rank = math.ceil(p / 100 * #sorted)
  return sorted[math.min(math.max(rank, 1), #sorted)]
end

function model.mean(samples)
  local sum = 0.0
  for _, x in ipairs(samples) do sum = sum + x end
  return #samples == 0 and 0 or sum / #samples
end

function model.summarize(samples)
  return {
    p50 = model.percentile(samples, 50),
    p99 = model.percentile(samples, 99),
    max = model.percentile(samples, 100),
    mean = model.mean(samples),
  }
end

return model
