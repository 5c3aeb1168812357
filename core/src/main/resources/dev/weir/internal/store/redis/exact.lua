-- Whole numbers in a language that has only doubles, which are exact up to 2^53.
local format = string.format

-- The quotient and remainder of a * b / c, for a and c below 2^42. A product that is too large
-- is divided in steps, ten bits of b at a time.
local function mulDiv(a, b, c)
  local carried, dividend = 0, a * b
  if dividend >= 2 ^ 53 then
    local digit = b % 1024
    local quotient, remainder = mulDiv(a, (b - digit) / 1024, c)
    carried, dividend = quotient * 1024, remainder * 1024 + a * digit
  end
  local remainder = dividend % c
  return carried + (dividend - remainder) / c, remainder
end

-- Lua's own conversion keeps 14 digits, and some versions of Redis write round numbers as 1e+8.
-- '%d' is several times as fast as '%.0f', but has only 32 bits on some machines.
local function text(number)
  if number >= 1e9 then
    local low = number % 1e9
    return format('%d%09d', (number - low) / 1e9, low)
  end
  return format(number > -1e9 and '%d' or '%.0f', number)
end

-- Passes on the captures of a pattern that was matched against a stored value.
local function expect(first, ...)
  if not first then
    error('FOREIGN the key holds a value that Weir did not write', 0)
  end
  return first, ...
end

-- Reads a stored number. Weir writes none that is too large to be exact.
local function stored(digits)
  local number = tonumber(digits)
  return expect(number < 2 ^ 53 and number)
end

return { mulDiv = mulDiv, text = text, expect = expect, stored = stored }
