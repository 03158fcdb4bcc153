-- The holcheck protocol: one request a line in, one answer a line out. For Lua 5.4 and LuaJIT.
package.path = (arg[0]:match("^.*[/\\]") or "") .. "?.lua;" .. package.path
local model = require("model")

-- Lua 5.4 reads "60" as an integer, and integers wrap where floats do not. Adding 0.0 makes every number a float.
local function numbers(fields, from)
  local values = {}
  for i = from, #fields do values[#values + 1] = tonumber(fields[i]) + 0.0 end
  return values
end

-- Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
local function echoed(values, samples)
  for _, x in ipairs(samples) do values[#values + 1] = x end
  return values
end

local function answer(fields)
  local name = fields[1]
  -- The seed stays text, since no LuaJIT number holds all of an int64.
  local seed = fields[2]
  if name == "simulate" then
    local x = numbers(fields, 3)
    local config = { seed = seed, loss_rate = x[1], rtt = x[2], jitter = x[3], rto_factor = x[4], count = x[5], interval = x[6] }
    return model.simulate(config, x[7])
  elseif name == "percentile" then
    local samples = numbers(fields, 3)
    return echoed({ (model.percentile(samples, tonumber(fields[2]) + 0.0)) }, samples)
  elseif name == "mean" then
    local samples = numbers(fields, 2)
    return echoed({ (model.mean(samples)) }, samples)
  elseif name == "summarize" then
    local samples = numbers(fields, 2)
    local summary = model.summarize(samples)
    return echoed({ summary.p50, summary.p99, summary.max, summary.mean }, samples)
  elseif name == "random" and model.draws then
    local draw, values = model.draws(seed), {}
    for i = 1, tonumber(fields[3]) do values[i] = draw() end
    return values
  end
end

for line in io.lines() do
  local fields = {}
  for field in line:gmatch("%S+") do fields[#fields + 1] = field end
  local values = answer(fields)
  local words = { values and "ok" or "unsupported" }
  -- tostring keeps only 14 digits.
  for i, value in ipairs(values or {}) do words[i + 1] = string.format("%.17g", value) end
  io.write(table.concat(words, " "), "\n")
  io.flush()
end
