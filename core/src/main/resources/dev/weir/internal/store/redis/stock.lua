-- The key is one integer, the units that are left. It has a TTL only if its owner gave it one.
-- As an algorithm, so that a rule can spend from it, what is in use is what is not in stock.
local exact, states = use('exact'), use('states')
local text = exact.text
local stock = { durable = true }

local MAX = 1e12 -- as in Bounds.java

local function read(key)
  local value = redis.call('GET', key)
  -- DECRBY refuses leading zeros, and would do so half way through a basket.
  return value and exact.stored(exact.expect(value == '0' and value or string.match(value, '^[1-9]%d*$')))
end

function stock.load(key, rate)
  local units = read(key)
  return { used = rate.permits - (units or 0), units = units }
end

function stock.timeUntil()
  return -1
end

function stock.timeUntilIdle()
  return 0
end

function stock.charge()
  -- `used` is all there is to it.
end

function stock.refund(state, _, cost)
  if state.units then
    state.used, state.changed = math.max(1, state.used - cost), true
  end
end

function stock.save(state, rate)
  redis.call('INCRBY', state.key, text(rate.permits - state.used - state.units))
end

-- The operations of RedisStockStore.java follow. A take has a key of its own beside the stock's, which
-- holds the units taken, or their negative once they have been given back.
local function current(key)
  states.flush(key)
  return read(key)
end

local function taken(key)
  local value = redis.call('GET', key)
  return value and tonumber(exact.expect(string.match(value, '^-?%d+$')))
end

-- A take must not outlive its stock, or it would count toward the next one of that key.
local function within(key, memory)
  local left = redis.call('PTTL', key)
  return left < 0 and memory or text(math.max(1, math.min(left, tonumber(memory))))
end

function stock.initialize(keys, units, ttl)
  if current(keys[1]) then
    return 'NO'
  elseif ttl == '0' then
    redis.call('SET', keys[1], units)
  else
    redis.call('SET', keys[1], units, 'PX', ttl)
  end
  return 'YES'
end

function stock.remaining(keys)
  local units = current(keys[1])
  if not units then
    return 'UNKNOWN', '0'
  end
  return 'YES', text(units)
end

function stock.add(keys, more)
  local units = current(keys[1])
  if not units then
    return 'UNKNOWN', '0'
  elseif units + more > MAX then
    return 'TOO_MANY'
  end
  return 'YES', text(redis.call('INCRBY', keys[1], more))
end

-- The keys are each item's stock and then its take. The arguments are the units of each item.
function stock.take(keys, memory, ...)
  local wanted, due, enough = { ... }, {}, true
  for i = 1, #wanted do
    local before, amount = taken(keys[2 * i]), tonumber(wanted[i])
    local units = current(keys[2 * i - 1])
    if before and math.abs(before) ~= amount then
      return 'OTHER_AMOUNT', text(i - 1)
    elseif not before and not units then
      return 'UNKNOWN', text(i - 1)
    end
    due[i] = not before
    enough = enough and (before and before > 0 or not before and units >= amount)
  end
  if not enough then
    return 'NO'
  end
  for i = 1, #wanted do
    if due[i] then
      redis.call('DECRBY', keys[2 * i - 1], wanted[i])
      redis.call('SET', keys[2 * i], wanted[i], 'PX', within(keys[2 * i - 1], memory))
    end
  end
  return 'YES'
end

function stock.giveBack(keys, memory)
  local amount = taken(keys[2])
  if not current(keys[1]) then
    return 'UNKNOWN', '0'
  elseif not amount or amount < 0 then
    return 'NO'
  end
  redis.call('INCRBY', keys[1], text(amount))
  redis.call('SET', keys[2], text(-amount), 'PX', within(keys[1], memory))
  return 'YES'
end

return stock
