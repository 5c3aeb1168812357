-- The key is the last id given out, a 64-bit integer that only ever passes as text.
local exact = use('exact')
local sequence = {}

local function read(key)
  return exact.expect(string.match(use('counter').read(key), '^%d+$'))
end

local function below(a, b)
  return #a < #b or (#a == #b and a < b)
end

function sequence.raise(keys, floor)
  if below(read(keys[1]), floor) then
    redis.call('SET', keys[1], floor)
  end
end

-- Gives the last id of a new segment. `ceiling` is the highest id after which one still fits.
function sequence.reserve(keys, size, seen, floor, ceiling)
  local last = read(keys[1])
  if below(last, seen) then
    return 'BEHIND', last
  elseif below(ceiling, last) then
    return 'EXHAUSTED'
  end
  sequence.raise(keys, floor)
  redis.call('INCRBY', keys[1], size)
  return read(keys[1])
end

return sequence
