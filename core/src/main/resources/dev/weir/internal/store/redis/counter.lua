-- The key is one 64-bit integer. Lua's numbers cannot hold it, so it only ever passes as text.
-- Its members, and the result of each drain, have keys of their own beside it.
local exact = use('exact')
local counter = {}

-- Accepts just what INCRBY does, so that a drain never removes a value that it cannot hand over.
local function read(key)
  local value = redis.call('GET', key) or '0'
  local sign, digits = string.match(value, '^(-?)([1-9]%d*)$')
  local most = sign == '-' and '9223372036854775808' or '9223372036854775807'
  local fits = digits and (#digits < #most or (#digits == #most and digits <= most))
  return exact.expect((value == '0' or fits) and value)
end

-- A TTL runs from the first write. A counter that has none yet takes the time its members have left.
local function expire(key, ttl, sibling)
  if ttl ~= '0' and redis.call('PTTL', key) == -1 then
    local left = sibling and redis.call('PTTL', sibling) or -1
    redis.call('PEXPIRE', key, left > 0 and exact.text(left) or ttl)
  end
end

local function add(key, delta)
  read(key)
  local ok, problem = pcall(redis.call, 'INCRBY', key, delta)
  if not ok and not string.find(type(problem) == 'table' and problem.err or problem, 'overflow') then
    error(problem, 0)
  end
  return ok
end

counter.read = read

function counter.get(keys)
  return read(keys[1])
end

function counter.add(keys, delta, ttl)
  if not add(keys[1], delta) then
    return 'OVERFLOW'
  end
  expire(keys[1], ttl)
  return read(keys[1])
end

-- Counts a member in (delta 1) or out (delta -1), unless it already is.
function counter.once(keys, member, delta, ttl)
  local joining = delta == '1'
  if (redis.call('SISMEMBER', keys[2], member) == 1) == joining then
    return '0'
  elseif not add(keys[1], delta) then
    return 'OVERFLOW'
  end
  redis.call(joining and 'SADD' or 'SREM', keys[2], member)
  expire(keys[1], ttl, keys[2])
  expire(keys[2], ttl, keys[1])
  return '1'
end

function counter.drain(keys, memory)
  if not redis.call('GET', keys[2]) then
    redis.call('SET', keys[2], read(keys[1]), 'PX', memory)
    redis.call('UNLINK', keys[1])
  end
  return read(keys[2])
end

return counter
