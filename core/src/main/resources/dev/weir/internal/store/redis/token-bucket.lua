-- The key is "at:whole:part": a level that falls evenly, and when it was that high. It expires when
-- the rate of its last charge has drained it. Bucket.java explains the arithmetic.
local exact = use('exact')
local mulDiv, text, floor, min, max = exact.mulDiv, exact.text, math.floor, math.min, math.max

local LONGEST_DEBT = 2 ^ 42 -- as in Bounds.java
local MIN_LIFETIME = 2 -- as in Bucket.java

local function timeToFall(rate, permits, part)
  if permits * rate.period / rate.refill >= LONGEST_DEBT then
    return LONGEST_DEBT
  end
  local quotient, remainder = mulDiv(permits, rate.period, rate.refill)
  return quotient - floor((part - remainder) / rate.refill)
end

local function timeToFallTo(state, rate, target)
  return state.at - now + timeToFall(rate, state.used - target, state.part)
end

-- The time until the key is gone. It lives through the millisecond in which its TTL is 0.
local function lifetime(key, state)
  if not state.lifetime then
    local ttl = redis.call('PTTL', key)
    state.lifetime, state.found = ttl < 0 and math.huge or ttl + 1, ttl < 0
  end
  return state.lifetime
end

local function expireIn(state, idle)
  state.idle, state.lifetime = idle, max(MIN_LIFETIME, idle)
end

local function prepare(rate)
  local refill, maxWait = string.match(rate.more, '(%d+) (%S+)')
  rate.refill, rate.maxWait = tonumber(refill), maxWait ~= '-1' and tonumber(maxWait)
end

local function load(key, rate)
  local value = redis.call('GET', key)
  if value then
    local at, whole, part = exact.expect(string.match(value, '^(%d+):(%d+):(%d+)$'))
    local stored = exact.stored
    local state = { at = stored(at), used = stored(whole), part = stored(part), found = true }
    local elapsed = now - state.at
    if elapsed < 0 and hasOneClock then
      -- The clock has stepped back, and has taken the key's end further away.
      state.lifetime = max(MIN_LIFETIME, min(LONGEST_DEBT, lifetime(key, state) + elapsed))
      state.at, state.changed = now, true
    end
    if elapsed <= 0 then
      return state
    elseif elapsed < timeToFall(rate, state.used, state.part) then
      local fallen, remainder = mulDiv(rate.refill, elapsed, rate.period)
      part = state.part + remainder
      state.used = state.used - fallen - floor(part / rate.period)
      state.at, state.part = now, part % rate.period
      return state
    end
  end
  return { at = now, used = 0, part = 0, found = value }
end

local function timeUntil(state, rate, target)
  return min(timeToFallTo(state, rate, target), lifetime(state.key, state))
end

local function timeUntilIdle(state, rate)
  return state.idle or timeUntil(state, rate, 0)
end

local function timeUntilWithinMaxWait(state, rate)
  local wait = timeToFallTo(state, rate, 0) - rate.maxWait
  return wait > 0 and min(wait, lifetime(state.key, state)) or 0
end

local function charge(state, rate, cost)
  local idle = timeToFallTo(state, rate, -cost)
  if state.used > rate.permits then
    idle = min(idle, lifetime(state.key, state) + timeToFall(rate, cost, 0))
  end
  expireIn(state, idle)
end

local function undrained(rate, cost, millis)
  if millis * rate.refill / rate.period >= cost then
    return cost
  end
  local left, remainder = mulDiv(rate.refill, millis, rate.period)
  return remainder == 0 and left or left + 1
end

local function refund(state, rate, cost, stamp)
  if now < stamp and (not rate.maxWait or now + timeToFallTo(state, rate, 0) == stamp) then
    state.used, state.changed = max(0, state.used - undrained(rate, cost, stamp - now)), true
    expireIn(state, timeUntil(state, rate, 0))
  end
end

local function save(state)
  if state.used == 0 then
    return redis.call('UNLINK', state.key)
  end
  local value = text(state.at) .. ':' .. text(state.used) .. ':' .. text(state.part)
  redis.call('SET', state.key, value, 'PX', text(state.lifetime - 1))
end

return {
  prepare = prepare,
  load = load,
  timeUntil = timeUntil,
  timeUntilIdle = timeUntilIdle,
  timeUntilWithinMaxWait = timeUntilWithinMaxWait,
  charge = charge,
  refund = refund,
  save = save,
}
