-- The key is "at:whole:part": a level that falls evenly, and when it was that high.
-- Bucket.java explains the arithmetic.
local exact, now = use('exact'), use('clock')
local mulDiv, floor = exact.mulDiv, math.floor

local LONGEST_DEBT = 2 ^ 42 -- as in Bounds.java

local function timeToFall(tally, quota, permits)
  if permits * quota.period / quota.rate >= LONGEST_DEBT then
    return LONGEST_DEBT
  end
  local quotient, remainder = mulDiv(permits, quota.period, quota.rate)
  return quotient - floor((tally.part - remainder) / quota.rate)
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
    if elapsed <= 0 then
      return tally
    elseif elapsed < timeToFall(tally, quota, tally.used) then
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
  return tally.at - now + timeToFall(tally, quota, tally.used - target)
end

local function timeUntilIdle(tally, quota)
  return timeUntil(tally, quota, 0)
end

local function charge()
  -- `used` is all there is to it.
end

local function undrained(quota, cost, millis)
  if millis * quota.rate / quota.period >= cost then
    return cost
  end
  local left, remainder = mulDiv(quota.rate, millis, quota.period)
  return remainder == 0 and left or left + 1
end

local function refund(tally, quota, cost, stamp)
  if now < stamp and (not quota.maxWait or now + timeUntilIdle(tally, quota) == stamp) then
    tally.used, tally.changed = math.max(0, tally.used - undrained(quota, cost, stamp - now)), true
  end
end

local function save(tally, quota)
  if tally.used == 0 then
    return redis.call('UNLINK', tally.key)
  end
  local value = string.format('%.0f:%.0f:%.0f', tally.at, tally.used, tally.part)
  redis.call('SET', tally.key, value, 'PX', exact.text(timeUntilIdle(tally, quota)))
end

return {
  prepare = prepare,
  load = load,
  timeUntil = timeUntil,
  timeUntilIdle = timeUntilIdle,
  charge = charge,
  refund = refund,
  save = save,
}
