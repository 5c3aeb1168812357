-- The key is three big-endian doubles: when the current window began, the previous count and the
-- current one. As text they would cost a third of a decision. WeightedWindow.java explains the
-- arithmetic.
local exact, now = use('exact'), use('clock')
local call, pack, unpack, mulDiv = redis.call, struct.pack, struct.unpack, exact.mulDiv

local MAX_USED = 2e12 -- as in Bounds.java

local function load(key, quota)
  local period = quota.period
  local start, previous, current = 0, 0, 0
  local value = call('GET', key)
  if value then
    start, previous, current = unpack('>ddd', #value == 24 and value or exact.expect())
    local sum = start + previous + current
    if not (start >= 0 and previous >= 0 and current >= 0 and sum % 1 == 0 and sum < 2 ^ 53) then
      exact.expect()
    end
  end
  local steppedBack = now < start and use('tallies').hasOneClock()
  if steppedBack then
    start, previous, current = now, math.min(MAX_USED, previous + current), 0
  elseif now - start >= period then
    start, previous, current = start + period, now - start < 2 * period and current or 0, 0
  end
  if previous + current == 0 then
    start, steppedBack = now - now % period, false
  end
  local faded = previous > 0 and now > start and mulDiv(previous, now - start, period) or 0
  local used = previous - faded + current
  return {
    used = used,
    start = start,
    previous = previous,
    current = current,
    found = value,
    changed = steppedBack,
  }
end

local function timeUntil(tally, quota, target)
  local period = quota.period
  local left = tally.start + period - now
  if tally.current <= target then
    return left - mulDiv(target - tally.current, period, tally.previous)
  end
  return left + period - mulDiv(target, period, tally.current)
end

local function timeUntilIdle(tally, quota)
  return tally.start + (tally.current > 0 and 2 or 1) * quota.period - now
end

local function charge(tally, _, cost)
  tally.current = tally.current + cost
end

local function refund(tally, quota, cost, stamp)
  if stamp == tally.start + 2 * quota.period then
    tally.current, tally.changed = math.max(0, tally.current - cost), true
  elseif stamp == tally.start + quota.period then
    tally.previous, tally.changed = math.max(0, tally.previous - cost), true
  end
end

-- Windows are aligned, so the keys of one call mostly have one TTL.
local lastTtl, lastText

local function save(tally, quota)
  local ttl = timeUntilIdle(tally, quota)
  if ttl ~= lastTtl then
    lastTtl, lastText = ttl, exact.text(ttl)
  end
  call('SET', tally.key, pack('>ddd', tally.start, tally.previous, tally.current), 'PX', lastText)
end

return {
  load = load,
  timeUntil = timeUntil,
  timeUntilIdle = timeUntilIdle,
  charge = charge,
  refund = refund,
  save = save,
}
