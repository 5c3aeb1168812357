-- The key is "at:whole:part": a level that falls evenly, and when it was that high. It expires when
-- the rate of its last charge has drained it. Bucket.java explains the arithmetic.
local exact, now = use('exact'), use('clock')
local mulDiv, floor, min, max = exact.mulDiv, math.floor, math.min, math.max

local LONGEST_DEBT = 2 ^ 42 -- as in Bounds.java
local MIN_LIFETIME = 2 -- as in Bucket.java

local function timeToFall(quota, permits, part)
  if permits * quota.period / quota.rate >= LONGEST_DEBT then
    return LONGEST_DEBT
  end
  local quotient, remainder = mulDiv(permits, quota.period, quota.rate)
  return quotient - floor((part - remainder) / quota.rate)
end

local function timeToFallTo(tally, quota, target)
  return tally.at - now + timeToFall(quota, tally.used - target, tally.part)
end

-- The time until the key is gone. It lives through the millisecond in which its TTL is 0.
local function lifetime(key, tally)
  if not tally.lifetime then
    local ttl = redis.call('PTTL', key)
    tally.lifetime, tally.found = ttl < 0 and math.huge or ttl + 1, ttl < 0
  end
  return tally.lifetime
end

local function expireIn(tally, idle)
  tally.idle, tally.lifetime = idle, max(MIN_LIFETIME, idle)
end

local function prepare(quota)
  local rate, maxWait = string.match(quota.more, '(%d+) (%S+)')
  quota.rate, quota.maxWait = tonumber(rate), maxWait ~= '-1' and tonumber(maxWait)
end

local function load(key, quota)
  local value = redis.call('GET', key)
  if value then
    local at, whole, part = exact.expect(string.match(value, '^(%d+):(%d+):(%d+)$'))
    local stored = exact.stored
    local tally = { at = stored(at), used = stored(whole), part = stored(part), found = true }
    local elapsed = now - tally.at
    if elapsed < 0 and use('tallies').hasOneClock() then
      -- The clock has stepped back, and has taken the key's end further away.
      tally.lifetime = max(MIN_LIFETIME, min(LONGEST_DEBT, lifetime(key, tally) + elapsed))
      tally.at, tally.changed = now, true
    end
    if elapsed <= 0 then
      return tally
    elseif elapsed < timeToFall(quota, tally.used, tally.part) then
      local fallen, remainder = mulDiv(quota.rate, elapsed, quota.period)
      part = tally.part + remainder
      tally.used = tally.used - fallen - floor(part / quota.period)
      tally.at, tally.part = now, part % quota.period
      return tally
    end
  end
  return { at = now, used = 0, part = 0, found = value }
end

local function timeUntil(tally, quota, target)
  return min(timeToFallTo(tally, quota, target), lifetime(tally.key, tally))
end

local function timeUntilIdle(tally, quota)
  return tally.idle or timeUntil(tally, quota, 0)
end

local function timeUntilWithinMaxWait(tally, quota)
  local wait = timeToFallTo(tally, quota, 0) - quota.maxWait
  return wait > 0 and min(wait, lifetime(tally.key, tally)) or 0
end

local function charge(tally, quota, cost)
  local idle = timeToFallTo(tally, quota, -cost)
  if tally.used > quota.permits then
    idle = min(idle, lifetime(tally.key, tally) + timeToFall(quota, cost, 0))
  end
  expireIn(tally, idle)
end

local function undrained(quota, cost, millis)
  if millis * quota.rate / quota.period >= cost then
    return cost
  end
  local left, remainder = mulDiv(quota.rate, millis, quota.period)
  return remainder == 0 and left or left + 1
end

local function refund(tally, quota, cost, stamp)
  if now < stamp and (not quota.maxWait or now + timeToFallTo(tally, quota, 0) == stamp) then
    tally.used, tally.changed = max(0, tally.used - undrained(quota, cost, stamp - now)), true
    expireIn(tally, timeUntil(tally, quota, 0))
  end
end

local function save(tally)
  if tally.used == 0 then
    return redis.call('UNLINK', tally.key)
  end
  local value = string.format('%.0f:%.0f:%.0f', tally.at, tally.used, tally.part)
  redis.call('SET', tally.key, value, 'PX', exact.text(tally.lifetime - 1))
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
