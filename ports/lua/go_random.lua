-- Go's rand.New(rand.NewSource(seed)).Float64(). LuaJIT has no 64-bit integers, so each slot is kept as two numbers:
-- its low 32 bits, and the 31 above them. A draw never looks at the top bit.
local SEED_TABLE = require("seed_table")

local SLOTS = 607
local MODULUS = 2 ^ 31 - 1
-- Lua 5.4 has an operator for this, which LuaJIT cannot even parse.
local xor = bit and bit.bxor or load("return function(a, b, c) return a ~ b ~ c end")()

local function reduce(seed)
  local sign, digits = tostring(seed):match("^(-?)(%d+)")
  local rest = 0
  for digit in digits:gmatch(".") do rest = (rest * 10 + tonumber(digit)) % MODULUS end
  if rest == 0 then return 89482311 end
  return sign == "-" and MODULUS - rest or rest
end

-- Takes the seed as a whole number or as its digits, and gives a function that draws from [0, 1).
return function(seed)
  local x = reduce(seed)
  local function step()
    x = x * 48271 % MODULUS
    return x
  end
  for _ = 1, 20 do step() end
  local high, low = {}, {}
  for i, entry in ipairs(SEED_TABLE) do
    -- a << 40 ~ b << 20 ~ c ~ entry, a half at a time.
    local a, b, c = step(), step(), step()
    high[i] = xor(a % 2 ^ 23 * 2 ^ 8, math.floor(b / 2 ^ 12), entry[1]) % 2 ^ 31
    low[i] = xor(b % 2 ^ 12 * 2 ^ 20, c, entry[2]) % 2 ^ 32
  end

  local tap, feed = 1, 335
  local function draw()
    tap = tap > 1 and tap - 1 or SLOTS
    feed = feed > 1 and feed - 1 or SLOTS
    local sum = low[feed] + low[tap]
    local carry = sum >= 2 ^ 32 and 1 or 0
    low[feed] = sum - carry * 2 ^ 32
    high[feed] = (high[feed] + high[tap] + carry) % 2 ^ 31
    local value = (high[feed] * 2 ^ 32 + low[feed]) / 2 ^ 63
    return value < 1 and value or draw()
  end
  return draw
end
