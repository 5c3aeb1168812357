-- The key is "start:previous:current": when the current window began, and both counts.
-- WeightedWindow.java explains the arithmetic.
local exact, now = use('exact'), use('clock')
local mulDiv = exact.mulDiv
local window = {}

function window.load(key, quota)
  local period = quota.period
  local start, previous, current = 0, 0, 0
  local value = redis.call('GET', key)
  if value then
    start, previous, current = exact.expect(string.match(value, '^(%d+):(%d+):(%d+)$'))
    start, previous, current = exact.stored(start), exact.stored(previous), exact.stored(current)
  end
  if now - start >= period then
    previous = now - start < 2 * period and current or 0
    start, current = now - now % period, 0
  end
  local faded = previous > 0 and now > start and mulDiv(previous, now - start, period) or 0
  local used = previous - faded + current
  return { used = used, start = start, previous = previous, current = current, found = value }
end

function window.timeUntil(tally, quota, target)
  local period = quota.period
  local left = tally.start + period - now
  if tally.current <= target then
    return left - mulDiv(target - tally.current, period, tally.previous)
  end
  return left + period - mulDiv(target, period, tally.current)
end

function window.timeUntilIdle(tally, quota)
  return tally.start + (tally.current > 0 and 2 or 1) * quota.period - now
end

function window.charge(tally, _, cost)
  tally.current = tally.current + cost
end

function window.refund(tally, quota, cost, stamp)
  if stamp == tally.start + 2 * quota.period then
    tally.current, tally.changed = math.max(0, tally.current - cost), true
  elseif stamp == tally.start + quota.period then
    tally.previous, tally.changed = math.max(0, tally.previous - cost), true
  end
end

function window.save(tally, quota)
  local value = string.format('%.0f:%.0f:%.0f', tally.start, tally.previous, tally.current)
  redis.call('SET', tally.key, value, 'PX', exact.text(window.timeUntilIdle(tally, quota)))
end

return window
