-- The adapter's part for a simulator that has outgrown the book.
--
-- List your further fields in the model, each with its default: model.fields = { max_attempts = 0, mode = "" }
-- Each is then a key of the config: a number, a string, or a boolean if its default is one. A list, an object or null
-- comes as its JSON text. Any further key of the summary is a result. For null, set model.null = {} and give that.
local further = {}

-- maxBackoff, MaxBackoff and max_backoff are one name.
local function fold(name)
  return (name:gsub("_", ""):lower())
end

local function as_utf8(code)
  if code < 0x80 then return string.char(code) end
  local tail, lead, room = "", 0x80, 0x40
  repeat
    tail = string.char(0x80 + code % 0x40) .. tail
    code, lead, room = math.floor(code / 0x40), lead + room, room / 2
  until code < room
  return string.char(lead + code) .. tail
end

-- The text inside a JSON string. holcheck writes all but printable ASCII as escapes.
local function unquoted(json)
  local named, high = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }, nil
  return (json:sub(2, -2):gsub("\\(.)(%x?%x?%x?%x?)", function(letter, digits)
    if letter ~= "u" then return (named[letter] or letter) .. digits end
    local code = tonumber(digits, 16)
    if code < 0xd800 or code > 0xdfff then return as_utf8(code) end
    -- A surrogate pair comes as two escapes.
    if code < 0xdc00 then high = code; return "" end
    return as_utf8(0x10000 + (high - 0xd800) * 0x400 + code - 0xdc00)
  end))
end

-- Sets the listed fields of a config, from words such as maxAttempts=3.
function further.set(config, defaults, words)
  local given = {}
  for _, word in ipairs(words) do
    local name, text = word:match("^([^=]+)=(.*)$")
    if name then given[fold(name)] = text end
  end
  for name, default in pairs(defaults) do
    local text = given[fold(name)]
    if not text then config[name] = default
    elseif text:sub(1, 1) == '"' then config[name] = unquoted(text)
    elseif type(default) == "boolean" and (text == "0" or text == "1") then config[name] = text == "1"
    else config[name] = tonumber(text) and tonumber(text) + 0.0 or text end
  end
end

-- JSON with no spaces. A boolean is 0 or 1, and an empty table is a list.
local function as_json(value, null)
  if type(value) == "boolean" then return value and "1" or "0" end
  if type(value) == "number" then return string.format("%.17g", value) end
  if type(value) == "string" then
    return '"' .. value:gsub('[%c "\\]', function(c) return string.format("\\u%04x", c:byte()) end) .. '"'
  end
  if type(value) ~= "table" or value == null then return "null" end
  local items = {}
  if #value > 0 or next(value) == nil then
    for i, item in ipairs(value) do items[i] = as_json(item, null) end
    return "[" .. table.concat(items, ",") .. "]"
  end
  for key, item in pairs(value) do items[#items + 1] = as_json(tostring(key)) .. ":" .. as_json(item, null) end
  return "{" .. table.concat(items, ",") .. "}"
end

-- Words such as p90=4, for each key of a table but those in `except`.
function further.words(values, except, null)
  local words = {}
  for name, value in pairs(values) do
    if not except[name] then words[#words + 1] = name .. "=" .. as_json(value, null) end
  end
  table.sort(words)
  return words
end

return further
