-- The holcheck protocol: one request a line in, one answer a line out. For Lua 5.4 and LuaJIT.
package.path = (arg[0]:match("^.*[/\\]") or "") .. "?.lua;" .. package.path
local further = require("further")
local model = require("model")

-- The samples that may mark a dropped message. Lua 5.4's tonumber does not read them.
local NOT_FINITE = { ["Infinity"] = math.huge, ["-Infinity"] = -math.huge, ["NaN"] = 0 / 0 }

-- Lua 5.4 reads "60" as an integer, and integers wrap where floats do not. Adding 0.0 makes every number a float.
local function numbers(fields, from, to)
  local values = {}
  for i = from, to or #fields do values[#values + 1] = NOT_FINITE[fields[i]] or tonumber(fields[i]) + 0.0 end
  return values
end

local function joined(values, more)
  for _, x in ipairs(more) do values[#values + 1] = x end
  return values
end

-- Raises an error if a list has a numbered entry that ipairs does not reach, which would be left out of the answer.
local function require_no_gaps(delays)
  local reached = 0
  for i in ipairs(delays) do reached = i end
  for key in pairs(delays) do
    if type(key) == "number" and (key < 1 or key > reached) then
      error("The delays have an entry at " .. key .. "; number them from 1, with no gap.", 0)
    end
  end
end

-- Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
local function answer(fields)
  local name = fields[1]
  -- The seed stays text, since no LuaJIT number holds all of an int64.
  local seed = fields[2]
  if name == "simulate" then
    local x = numbers(fields, 3, 9)
    local config = { seed = seed, loss_rate = x[1], rtt = x[2], jitter = x[3], rto_factor = x[4], count = x[5], interval = x[6] }
    further.set(config, model.fields or {}, fields)
    local delays = model.simulate(config, x[7])
    if delays then require_no_gaps(delays) end
    return delays
  elseif name == "percentile" then
    local samples = numbers(fields, 3)
    return joined({ (model.percentile(samples, tonumber(fields[2]) + 0.0)) }, samples)
  elseif name == "mean" then
    local samples = numbers(fields, 2)
    return joined({ (model.mean(samples)) }, samples)
  elseif name == "summarize" then
    local samples = numbers(fields, 2)
    local summary = model.summarize(samples)
    local results = further.write_results(summary, model.null)
    return joined(joined({ summary.p50, summary.p99, summary.max, summary.mean }, results), samples)
  elseif name == "fields" then
    return further.write_fields(model.fields or {})
  elseif name == "random" and model.draws then
    local draw, values = model.draws(seed), {}
    for i = 1, tonumber(fields[3]) do values[i] = draw() end
    return values
  end
end

local function reply(line)
  local fields = {}
  for field in line:gmatch("%S+") do fields[#fields + 1] = field end
  local values = answer(fields)
  local words = { values and "ok" or "unsupported" }
  -- tostring keeps only 14 digits.
  for i, value in ipairs(values or {}) do words[i + 1] = type(value) == "string" and value or string.format("%.17g", value) end
  return table.concat(words, " ")
end

for line in io.lines() do
  -- An error refuses the request.
  local is_answered, text = pcall(reply, line)
  io.write(is_answered and text or "error " .. tostring(text):gsub("%s+", " "), "\n")
  io.flush()
end
