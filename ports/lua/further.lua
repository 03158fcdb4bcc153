-- The adapter's part for a simulator that has outgrown the book.
--
-- List your further fields in the model, each with its default: model.fields = { max_attempts = 0, mode = "" }
-- Each is then a key of the config: a number, a string, or a boolean if its default is one. A list, an object or null
-- comes as its JSON text. Any further key of the summary is a result. For null, set model.null = {} and give that.
-- A nil in a list is a gap, which makes it an object.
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

-- Gives the JSON escape of one character in UTF-8. One beyond 16 bits becomes a surrogate pair.
local function escape_character(bytes)
  local code = bytes:byte()
  if #bytes > 1 then code = code % 2 ^ (7 - #bytes) end -- The high bits of the first byte hold the length.
  for i = 2, #bytes do code = code * 0x40 + bytes:byte(i) % 0x40 end
  if code < 0x10000 then return string.format("\\u%04x", code) end
  return string.format("\\u%04x\\u%04x", 0xd800 + math.floor((code - 0x10000) / 0x400), 0xdc00 + code % 0x400)
end

-- A JSON string in which all but printable ASCII is escaped, since Unicode has many spaces.
local function quote_text(text)
  return '"' .. text:gsub('[%c "\\]', escape_character):gsub("[\194-\244][\128-\191]+", escape_character) .. '"'
end

-- True if the keys of a table are just 1 to n. `#` and ipairs would miss the entries behind a gap.
local function is_list(values)
  local count = 0
  for _ in pairs(values) do count = count + 1 end
  for i = 1, count do
    if values[i] == nil then return false end
  end
  return true
end

-- JSON with no spaces. A boolean is 0 or 1. A table that is not a list is an object, as a Go map with those keys is.
local function write_json(value, null)
  if value == null then return "null" end
  if type(value) == "boolean" then return value and "1" or "0" end
  if type(value) == "string" then return quote_text(value) end
  if tonumber(value) then return string.format("%.17g", tonumber(value)) end -- LuaJIT's 64-bit integers too.
  if type(value) ~= "table" then error("it holds a " .. type(value), 0) end
  local items = {}
  if is_list(value) then
    for i, item in ipairs(value) do items[i] = write_json(item, null) end
    return "[" .. table.concat(items, ",") .. "]"
  end
  for key, item in pairs(value) do
    items[#items + 1] = quote_text(type(key) == "string" and key or write_json(key)) .. ":" .. write_json(item, null)
  end
  table.sort(items)
  return "{" .. table.concat(items, ",") .. "}"
end

-- Gives a word such as p90=4 for each key of a summary, but for the book's four.
function further.write_results(summary, null)
  local is_in_book, words = { p50 = true, p99 = true, max = true, mean = true }, {}
  for name, value in pairs(summary) do
    if not is_in_book[name] then
      local is_written, text = pcall(write_json, value, null)
      if not is_written then error("The result " .. name .. " cannot be written (" .. tostring(text) .. ").", 0) end
      words[#words + 1] = name .. "=" .. text
    end
  end
  table.sort(words)
  return words
end

-- Gives a word such as max_attempts=0 for each field. A default that JSON cannot hold is listed as null.
function further.write_fields(defaults)
  local words = {}
  for name, default in pairs(defaults) do
    local is_written, text = pcall(write_json, default)
    words[#words + 1] = name .. "=" .. (is_written and text or "null")
  end
  table.sort(words)
  return words
end

return further
